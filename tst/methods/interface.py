"""What a method declares about itself, and what a loaded one offers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from tst.config import Settings
from tst.text.tokens import Words

# The folder, inside a packaged model, that holds what the method's own training saved.
TRAINED = "trained"


class Rewriter(Protocol):
    def transfer(self, sentences: Sequence[Words], source: str | None, target: str) -> list[Words]:
        """One rewrite per sentence, in order. The source style may be unknown."""


@dataclass(frozen=True)
class Method:
    """Functions are given as `module:name`, so that a declaration imports no heavy library."""

    train: str  # (TrainingJob) -> None
    load: str  # (packaged folder, transfer settings) -> Rewriter
    train_settings: type[Settings] = Settings
    transfer_settings: type[Settings] = Settings
    # Shared artefacts: classifier, markers, deleter, contents, index.
    trains_on: tuple[str, ...] = ()
    transfers_with: tuple[str, ...] = ()
    # A baseline's outputs are corpus text: cheap to remake, and kept out of git.
    is_baseline: bool = False
