"""The chosen head, and the markers if they are to be used, to a deleter."""

from pathlib import Path

from tst.attributes.salience import SalienceDeleter
from tst.attributes.settings import DeleteSettings
from tst.storage.files import read_json
from tst.storage.model_folder import Manifest, read_model, write_model


def make_deleter(head: Path, markers: Path, settings: DeleteSettings, out: Path) -> None:
    gamma = settings.gamma if settings.rule == "gamma" else None
    chosen = {"deleter": settings.deleter, **read_json(head), "gamma": gamma}
    with write_model(out, Manifest("deleter", read_model(markers).styles, chosen)) as folder:
        if settings.deleter == "salience":
            SalienceDeleter.load(markers).save(folder)
