"""Declares the editor to the registry, with the settings that it rewrites by."""

from pydantic import Field, PositiveFloat

from tst.config import Settings
from tst.methods.editor.settings import EditorTraining, Effort, Ranking
from tst.methods.interface import Method

# The efforts of the stronger settings.
_WIDE = [{"below": 0, "fresh": 3, "further": 3, "beams": 4, "checked": 6}] * 3


class Proofreading(Settings):
    """The weights of the language model's verdicts in a rewrite's score."""

    fluency_weight: float = Field(ge=0)
    # In nats for each word, or shorter rewrites would always read better.
    word_allowance: float = Field(ge=0)
    clash_weight: float = Field(ge=0)


class SpanEditing(Settings):
    """How a trained editor scores rewrites, and how hard it searches."""

    ranking: Ranking
    proofreading: Proofreading
    # Each effort goes on where the last stopped.
    efforts: list[Effort] = Field(min_length=1)
    boldness: PositiveFloat
    # Has no effect. Params files and model folders hold it.
    eight_bit: bool = False


EDITOR = Method(
    train="tst.methods.editor.training:train_editor",
    load="tst.methods.editor.decoding:Editor",
    train_settings=EditorTraining,
    transfer_settings=SpanEditing,
    trains_on=("classifier", "contents"),
    transfers_with=("classifier", "language-model"),
    stronger=tuple({"efforts": _WIDE, "boldness": boldness} for boldness in (2.0, 6.0)),
    word_level=True,
)
