"""The editor, as the registry knows it."""

from tst.methods.editor.train_settings import EditorTraining
from tst.methods.editor.transfer_settings import Editing
from tst.methods.interface import Method

_WIDE = [{"below": 0, "fresh": 3, "further": 3, "beams": 4, "checked": 6}] * 3
EDITOR = Method(
    train="tst.methods.editor.training:train_editor",
    load="tst.methods.editor.rewriting:Editor",
    train_settings=EditorTraining,
    transfer_settings=Editing,
    trains_on=("classifier", "contents"),
    transfers_with=("classifier", "language-model"),
    stronger=tuple({"efforts": _WIDE, "boldness": boldness} for boldness in (2.0, 6.0)),
)
