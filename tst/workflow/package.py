"""Trained weights and the shared artefacts that they need, to one self-contained model folder."""

import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any

from tst.methods.interface import TRAINED
from tst.methods.registry import find_method
from tst.storage.model_folder import read_model, write_model


def package(
    trained: Path, artefacts: dict[str, Path], transfer_settings: dict[str, Any], out: Path
) -> None:
    manifest = read_model(trained)
    parts = {needed: artefacts[needed] for needed in find_method(manifest.kind).transfers_with}
    settings = {"train": manifest.settings, "transfer": transfer_settings}
    with write_model(out, replace(manifest, settings=settings)) as folder:
        for name, part in (parts | {TRAINED: trained}).items():
            shutil.copytree(part, folder / name, copy_function=shutil.copyfile)
