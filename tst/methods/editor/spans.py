"""Describes the places where a sentence is edited, and guesses from counts which carry style.

A sentence of n words has 2n + 1 places: gap, word, gap, ..., gap. Marking a word removes it, and
marking a gap inserts there.
"""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tst.attributes.deletion import Deletion
from tst.text.tokens import Words

MAX_SPANS = 8

# Every count is read as if this many more had fallen evenly on the styles.
_SMOOTHING = 4

# A word's chance of being marked: some for any, and more for each kind of evidence.
_ANY, _ATTENDED, _LEANING, _MOST = 0.03, 0.25, 0.55, 0.85
# A gap's chance, and how much of its neighbours' it gains.
_GAP, _NEAR = 0.005, 0.05
_PHRASE_RATE = 0.15


class Span(NamedTuple):
    """The stretch `words[start:end]` of a sentence, which may be empty."""

    start: int
    end: int


class Context(NamedTuple):
    """A sentence with holes in it."""

    words: Words
    spans: tuple[Span, ...]

    @property
    def holes(self) -> list[Words]:
        return [self.words[start:end] for start, end in self.spans]

    @property
    def removed(self) -> Words:
        return [word for hole in self.holes for word in hole]

    @property
    def runs(self) -> list[Words]:
        """The words before, between and after the holes."""
        edges = [0, *(edge for span in self.spans for edge in span), len(self.words)]
        return [self.words[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]

    def fill(self, fills: Sequence[Words]) -> Words:
        """Return the sentence with one of `fills` in each hole."""
        pairs = zip(self.runs, [*fills, []], strict=True)
        return [word for run, fill in pairs for word in run + fill]


def spans_at(places: Collection[int]) -> tuple[Span, ...]:
    """Return the first `MAX_SPANS` spans that `places` mark. Places that touch make one span."""
    spans: list[Span] = []
    for place in sorted(places):
        start, end = place // 2, (place + 1) // 2
        if spans and spans[-1].end >= start:
            start = spans.pop().start
        spans.append(Span(start, end))
    return tuple(spans[:MAX_SPANS])


def places_of(spans: Sequence[Span]) -> list[int]:
    """Return the places that mark `spans`: each one's words, or its gap if it is empty."""
    return [
        place for start, end in spans for place in range(2 * start + 1, 2 * end, 2) or [2 * start]
    ]


def changed_spans(before: Words, after: Words) -> tuple[Span, ...]:
    """Return the spans of `before` that must be edited to give `after`."""
    changes = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    return tuple(Span(start, end) for tag, start, end, _, _ in changes if tag != "equal")


def likeliest_spans(log_odds: Sequence[float], count: int) -> list[tuple[tuple[Span, ...], float]]:
    """Return up to `count` sets of spans with their log-probabilities, likeliest first.

    Each place is marked independently, with its `log_odds`. One whose odds are -inf never is.
    """
    likeliest = frozenset(place for place, odds in enumerate(log_odds) if odds > 0)
    markings = [(-sum(math.log1p(math.exp(-abs(odds))) for odds in log_odds), likeliest)]
    # Several markings can give the same spans, so more are kept than will be returned.
    width = 4 * count
    doubtful = sorted(range(len(log_odds)), key=lambda place: abs(log_odds[place]))
    for place in doubtful[:width]:
        cost = abs(log_odds[place])
        markings += [(score - cost, marks ^ {place}) for score, marks in markings]
        markings = sorted(markings, key=lambda marking: -marking[0])[:width]
    found: dict[tuple[Span, ...], float] = {}
    for score, marks in markings:
        if marks and score > -math.inf:
            found.setdefault(spans_at(marks), score)
    return list(islice(found.items(), count))


class WordCounts:
    """Tells from counts how rare a word is, and which style it leans to."""

    def __init__(self, counts: Mapping[str, Mapping[str, int]]) -> None:
        """`counts` holds, by style, how often each word or space-joined pair of words occurs."""
        self.counts = counts
        self._totals = {
            style: sum(count for term, count in terms.items() if " " not in term)
            for style, terms in counts.items()
        }
        self._total = sum(self._totals.values())
        self._shares: dict[str, dict[str, float]] = {}

    @classmethod
    def of(cls, sentences: Mapping[str, Sequence[Words]]) -> "WordCounts":
        """Return the counts of the words and pairs of words in each style's sentences."""
        return cls(
            {
                style: Counter(term for words in group for term in words + pairs_of(words))
                for style, group in sentences.items()
            }
        )

    def single_words(self) -> dict[str, dict[str, int]]:
        """Return each style's counts without the pairs, sorted by word."""
        return {
            style: {term: count for term, count in sorted(terms.items()) if " " not in term}
            for style, terms in self.counts.items()
        }

    def rarity(self, word: str) -> float:
        """Return how rare `word` is, from near 0 for the commonest to 1 for an unseen one."""
        count = sum(terms.get(word, 0) for terms in self.counts.values())
        return 1 - math.log1p(count) / math.log1p(self._total)

    def lean(self, term: str, style: str) -> float:
        """Return how far `term` favours `style`, from 0 (not at all) to 1 (no other uses it)."""
        even = 1 / len(self.counts)
        return max(0.0, (self._share_by_style(term)[style] - even) / (1 - even))

    def strongest_lean(self, term: str) -> float:
        """Return the lean of `term` to the style that favours it most."""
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
    """Return each two neighbouring words, joined by a space."""
    return [" ".join(pair) for pair in pairwise(words)]


def suspect(
    sentence: Deletion, style: str, counts: WordCounts, narrowly: bool = False
) -> NDArray[np.float64]:
    """Return the chance that an edit touches each place of a sentence of `style`, as (place,).

    It is higher for words that lean to the style or were deleted. `narrowly` favours the likeliest
    words still more.
    """
    words = sentence.words
    alone = np.array([counts.lean(word, style) for word in words])
    paired = np.array([0.0, *(counts.lean(pair, style) for pair in pairs_of(words)), 0.0])
    # A pair counts only for what neither of its words explains.
    paired[1:-1] -= np.maximum(alone[:-1], alone[1:])
    leans = (alone + np.maximum(paired[:-1], paired[1:]).clip(0) / 2) ** 2
    chances = np.full(2 * len(words) + 1, _GAP)
    chances[1::2] = _ANY + _LEANING * leans
    chances[1::2][sentence.positions] += _ATTENDED
    if narrowly:
        chances[1::2] = 2.2 * chances[1::2] ** 2
    chances[:-1:2] += _NEAR * chances[1::2]
    chances[2::2] += _NEAR * chances[1::2] / 2
    return chances.clip(max=_MOST)


def draw_context(
    sentence: Deletion, chances: NDArray[np.float64], longest: int, random: np.random.Generator
) -> Context:
    """Return the sentence with holes drawn at random by each place's `chances`.

    There is at least one, and none of over `longest` words.
    """
    marks = random.random(len(chances)) < chances
    seed = random.choice(len(chances), p=chances**2 / (chances**2).sum())
    marks[seed] |= not marks.any()
    if random.random() < _PHRASE_RATE:
        size = int(random.integers(2, max(2, longest) + 1))
        first = max(0, int(seed // 2 - random.integers(size)))
        marks[2 * first + 1 : 2 * (first + size) : 2] = True
    spans = spans_at(marks.nonzero()[0].tolist())
    return Context(
        sentence.words,
        tuple(one._replace(start=max(one.start, one.end - longest)) for one in spans),
    )
