"""What a method declares about itself, and what a loaded one offers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

from tst.config import Settings
from tst.text.tokens import Words

if TYPE_CHECKING:
    from torch import Tensor

# The folder, inside a packaged model, that holds what the method's own training saved.
TRAINED = "trained"


class Rewriter(Protocol):
    def transfer(self, sentences: Sequence[Words], source: str | None, target: str) -> list[Words]:
        """One rewrite per sentence, in order. The source style may be unknown."""


@runtime_checkable
class Configurable(Protocol):
    """A rewriter with transfer settings."""

    def configure(self, settings: Any) -> None:
        """Change them without loading anything again."""


@runtime_checkable
class EmbedsStyles(Protocol):
    """A rewriter whose words and styles are vectors in one space."""

    def embeddings(self) -> tuple[dict[str, "Tensor"], dict[str, "Tensor"]]:
        """The words' vectors, commonest first, and the styles'."""


@runtime_checkable
class EditsLatents(Protocol):
    """A rewriter that moves one vector per sentence."""

    def latents(self, sentences: Sequence[Words], target: str) -> tuple["Tensor", "Tensor"]:
        """(sentence, width), before and after the edit. An over-long sentence gives no row."""


@dataclass(frozen=True)
class Method:
    """Functions are given as `module:name`, so that a declaration imports no heavy library."""

    train: str  # (TrainingJob) -> None
    load: str  # (packaged folder, transfer settings) -> Rewriter
    train_settings: type[Settings] = Settings
    transfer_settings: type[Settings] = Settings
    # Shared artefacts: classifier, language-model, markers, deleter, contents, index.
    trains_on: tuple[str, ...] = ()
    transfers_with: tuple[str, ...] = ()
    # Changes to the transfer settings, ever bolder, for sentences that the last left unmoved.
    stronger: tuple[dict[str, Any], ...] = ()
    # A baseline's outputs are corpus text: cheap to remake, and kept out of git.
    is_baseline: bool = False
