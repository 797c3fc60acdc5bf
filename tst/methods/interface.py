"""Defines what a method declares, what its training is given, and what a loaded one offers."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol, runtime_checkable

from tst.config import Settings
from tst.storage.files import read_json
from tst.storage.model_folder import Manifest

if TYPE_CHECKING:
    from torch import Tensor

# The folder, inside a whole model's, that holds what the method's own training saved.
TRAINED = "trained"


@dataclass(frozen=True, kw_only=True)
class Method:
    """What a method is made of, and what it needs. docs/adding-a-method.md explains each field.

    Functions are given as `module:name`, so that a declaration imports no heavy library.
    """

    load: str  # (model folder, transfer settings) -> Rewriter
    train: str | None = None  # (TrainingJob) -> None
    train_settings: type[Settings] = Settings
    transfer_settings: type[Settings] = Settings
    # Names from the table in tst.workflow.artefacts, such as text, pairs and classifier.
    trains_on: tuple[str, ...] = ()
    transfers_with: tuple[str, ...] = ()
    # True for a WordRewriter. Its edits are put back into the typed text, if a classifier agrees.
    word_level: bool = False
    # Changes to the transfer settings, ever bolder, for a strength above 0.5.
    stronger: tuple[dict[str, Any], ...] = ()
    # A baseline's outputs are corpus text: cheap to remake, and kept out of git.
    is_baseline: bool = False

    @property
    def inputs(self) -> tuple[str, ...]:
        """The artefacts that training reads. The first is the corpus, which names the styles."""
        return tuple(dict.fromkeys(["tokens" if self.word_level else "text", *self.trains_on]))

    @property
    def parts(self) -> tuple[str, ...]:
        """The artefacts that are copied into a model's folder."""
        for_typed_text = ("classifier", "lexicon") if self.word_level else ()
        return tuple(dict.fromkeys([*self.transfers_with, *for_typed_text]))

    def settings_up_to(self, strength: float) -> list[dict[str, Any]]:
        """Return the changes of settings that `strength` allows, from none to the boldest."""
        count = max(0, math.ceil((2 * strength - 1) * len(self.stronger)))
        return [{}, *self.stronger[:count]] if strength > 0 else []


@dataclass(frozen=True)
class TrainingJob:
    """What a method's `train` function is given."""

    # An instance of the method's `train_settings`, with `steps` already resolved.
    settings: Any
    seed: int
    # The folder of each artefact that the method declared.
    inputs: dict[str, Path]
    # An empty folder, in which the method saves itself.
    out: Path
    # A folder that outlasts an interruption.
    checkpoints: Path
    # Arrives with the method's name and styles. The method may add scores and details.
    manifest: Manifest

    def texts(self, split: str = "train") -> dict[str, list[str]]:
        """Return each style's sentences in `train` or `dev`, as typed. Needs `text`."""
        return dict(read_json(self.inputs["text"] / f"{split}.json"))

    def pairs(self, split: str = "train") -> list[dict[str, str]]:
        """Return the pairs in `train` or `dev`, each from style to text. Needs `pairs`."""
        return list(read_json(self.inputs["pairs"] / f"{split}.json"))


class Rewriter(Protocol):
    """What a method's `load` returns."""

    def transfer(self, texts: Sequence[str], source: str | None, target: str) -> list[str]:
        """Return one rewrite per text, in order. The source style may be None, or an unseen one."""


class _Unpacked(NamedTuple):
    text: str
    # That `text` has the target style. None when it has no word, or no classifier read it.
    probability: float | None
    status: Literal["rewritten", "already in that style", "not rewritten"]


class Rewrite(_Unpacked):
    """A text as it reaches the user, with what is known about it. It unpacks into three values."""

    # The model's estimate that its best rewrite is good, even if that was too low to give it out.
    quality: float | None = None
    # The different rewrites, best first. This one leads them.
    alternatives: tuple["Rewrite", ...] = ()

    def rated(self, quality: float | None, alternatives: Iterable["Rewrite"] = ()) -> "Rewrite":
        """Return a copy that has these two attributes."""
        copy = Rewrite(*self)
        copy.quality, copy.alternatives = quality, tuple(alternatives)
        return copy

    def as_json(self) -> dict[str, Any]:
        """Return all five attributes, as JSON can hold them."""
        others = [
            {"text": one.text, "probability": one.probability, "quality": one.quality}
            for one in self.alternatives
        ]
        return self._asdict() | {"quality": self.quality, "alternatives": others}

    @staticmethod
    def from_json(fields: dict[str, Any]) -> "Rewrite":
        """Undo `as_json`."""
        rewrite = Rewrite(fields["text"], fields["probability"], fields.get("status", "rewritten"))
        others = map(Rewrite.from_json, fields.get("alternatives", ()))
        return rewrite.rated(fields["quality"], others)


@runtime_checkable
class Configurable(Protocol):
    """A rewriter whose transfer settings can change without loading it again."""

    def configure(self, settings: Any) -> None:
        """Take `settings` in place of those that it was loaded with."""


@runtime_checkable
class EmbedsStyles(Protocol):
    """A rewriter whose words and styles are vectors in one space."""

    def embeddings(self) -> tuple[dict[str, "Tensor"], dict[str, "Tensor"]]:
        """Return the words' vectors, commonest first, and the styles' vectors."""


@runtime_checkable
class EditsLatents(Protocol):
    """A rewriter that moves one vector per sentence."""

    def latents(self, sentences: Sequence[list[str]], target: str) -> tuple["Tensor", "Tensor"]:
        """Return the vectors (sentence, width) before and after. Long sentences give none."""
