"""Opens whichever deleter a folder holds."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from tst.attributes.attention import AttentionDeleter
from tst.attributes.classifier import StyleClassifier
from tst.attributes.deletion import Deletion
from tst.attributes.salience import SalienceDeleter
from tst.storage.model_folder import read_model
from tst.text.tokens import Words


class Deleter(Protocol):
    def delete(self, sentences: Sequence[Words], style: str | None) -> list[Deletion]:
        """Divide sentences of `style`, which may be unknown."""


def load_deleter(folder: Path, classifier: StyleClassifier) -> Deleter:
    settings = read_model(folder, "deleter").settings
    if settings["deleter"] == "salience":
        return SalienceDeleter.load(folder)
    return AttentionDeleter(classifier, settings["layer"], settings["head"], settings["gamma"])
