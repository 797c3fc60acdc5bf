"""Trained weights and the shared artefacts that they need, to one self-contained model folder."""

import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any

from tst.methods.interface import TRAINED
from tst.methods.registry import find_method
from tst.storage.model_folder import read_model, write_model

# What every method needs in order to rewrite text as typed.
FOR_TYPED_TEXT = ("classifier", "lexicon")


def package(
    trained: Path,
    artefacts: dict[str, Path],
    transfer_settings: dict[str, Any],
    out: Path,
    scores: dict[str, float] | None = None,
    extras: tuple[str, ...] = FOR_TYPED_TEXT,
) -> None:
    manifest = read_model(trained)
    parts = {
        name: artefacts[name] for name in (*find_method(manifest.kind).transfers_with, *extras)
    }
    settings = {"train": manifest.settings, "transfer": transfer_settings}
    whole = replace(manifest, settings=settings, scores=scores or manifest.scores)
    with write_model(out, whole) as folder:
        for name, part in (parts | {TRAINED: trained}).items():
            shutil.copytree(part, folder / name, copy_function=shutil.copyfile)
