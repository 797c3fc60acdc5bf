"""What counting tells about words: how rare they are, and which style they lean to."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

from tst.text.tokens import Words

# Every count is read as if this many more had fallen evenly on the styles.
_SMOOTHING = 4


class WordCounts:
    def __init__(self, counts: Mapping[str, Mapping[str, int]]) -> None:
        """By style: how often each word, or each pair of words joined by a space, occurs."""
        self.counts = counts
        self._totals = {
            style: sum(count for term, count in terms.items() if " " not in term)
            for style, terms in counts.items()
        }
        self._total = sum(self._totals.values())
        self._shares: dict[str, dict[str, float]] = {}

    @classmethod
    def of(cls, sentences: Mapping[str, Sequence[Words]]) -> "WordCounts":
        return cls(
            {
                style: Counter(term for words in group for term in words + pairs_of(words))
                for style, group in sentences.items()
            }
        )

    def single_words(self) -> dict[str, dict[str, int]]:
        return {
            style: {term: count for term, count in sorted(terms.items()) if " " not in term}
            for style, terms in self.counts.items()
        }

    def rarity(self, word: str) -> float:
        """From near 0 for the commonest word to 1 for an unseen one."""
        count = sum(terms.get(word, 0) for terms in self.counts.values())
        return 1 - math.log1p(count) / math.log1p(self._total)

    def lean(self, term: str, style: str) -> float:
        """1 for a term that only `style` uses, and 0 for one that it uses no more than others."""
        even = 1 / len(self.counts)
        return max(0.0, (self._share_by_style(term)[style] - even) / (1 - even))

    def strongest_lean(self, term: str) -> float:
        return max(self.lean(term, style) for style in self.counts)

    def _share_by_style(self, term: str) -> dict[str, float]:
        if term not in self._shares:
            styles = len(self.counts)
            # As if every style had as much text.
            even = {
                style: (terms.get(term, 0) * self._total / self._totals[style] + _SMOOTHING)
                / styles
                for style, terms in self.counts.items()
            }
            shares = {style: count / sum(even.values()) for style, count in even.items()}
            if not any(term in terms for terms in self.counts.values()):
                return shares
            self._shares[term] = shares
        return self._shares[term]


def pairs_of(words: Words) -> list[str]:
    return [" ".join(pair) for pair in pairwise(words)]
