"""How whole rewrites read to the language model, which also weighs the words that were kept."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch

from tst.methods.editor.prefix_reader import PrefixReader
from tst.methods.editor.ranking import Proofreading

# In nats: how much likelier a word may be in another style without clashing.
_TOLERANCE = 1.0


@dataclass(frozen=True)
class Proofreader:
    model: PrefixReader
    weights: Proofreading

    def baselines(self, sources: Sequence[Sequence[str]]) -> list[float]:
        """How well each reads in whichever style suits it best."""
        return [self._fluency(read).max().item() for read in self.model.read(sources)]

    def merits(self, rewrites: Sequence[Sequence[str]], target: int) -> list[float]:
        """Clashes add up word by word, so a second clause in the wrong style cannot hide."""
        merits = []
        for read in self.model.read(rewrites):
            clashes = (read.amax(0) - read[target] - _TOLERANCE).clamp(min=0).sum()
            merits.append(float(self._fluency(read)[target] - self.weights.clash_weight * clashes))
        return merits

    def _fluency(self, read: torch.Tensor) -> torch.Tensor:
        """(style,)"""
        return self.weights.fluency_weight * (read + self.weights.word_allowance).sum(1)
