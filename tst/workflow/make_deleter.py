"""The chosen head or the markers to a deleter, which holds only the one that it uses."""

from pathlib import Path
from typing import Any

from tst.attributes.salience import SalienceDeleter
from tst.attributes.settings import DeleteSettings
from tst.storage.files import read_json
from tst.storage.model_folder import Manifest, read_model, write_model


def make_deleter(head: Path, markers: Path, settings: DeleteSettings, out: Path) -> None:
    chosen: dict[str, Any] = {"deleter": settings.deleter}
    if settings.deleter == "transformer":
        chosen |= read_json(head) | {"gamma": settings.gamma if settings.rule == "gamma" else None}
    with write_model(out, Manifest("deleter", read_model(markers).styles, chosen)) as folder:
        if settings.deleter == "salience":
            SalienceDeleter.load(markers).save(folder)
