"""Where a sentence is edited.

A sentence of n words has 2n + 1 places: gap, word, gap, ..., gap. Marking a word removes it, and
marking a gap inserts there.
"""

import math
from collections.abc import Collection, Sequence
from difflib import SequenceMatcher
from itertools import islice
from typing import NamedTuple

from tst.text.tokens import Words

MAX_SPANS = 8


class Span(NamedTuple):
    """`words[start:end]`, which may be empty."""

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
        pairs = zip(self.runs, [*fills, []], strict=True)
        return [word for run, fill in pairs for word in run + fill]


def spans_at(places: Collection[int]) -> tuple[Span, ...]:
    """Places that touch make one span."""
    spans: list[Span] = []
    for place in sorted(places):
        start, end = place // 2, (place + 1) // 2
        if spans and spans[-1].end >= start:
            start = spans.pop().start
        spans.append(Span(start, end))
    return tuple(spans[:MAX_SPANS])


def places_of(spans: Sequence[Span]) -> list[int]:
    return [
        place for start, end in spans for place in range(2 * start + 1, 2 * end, 2) or [2 * start]
    ]


def changed_spans(before: Words, after: Words) -> tuple[Span, ...]:
    changes = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    return tuple(Span(start, end) for tag, start, end, _, _ in changes if tag != "equal")


def likeliest_spans(log_odds: Sequence[float], count: int) -> list[tuple[tuple[Span, ...], float]]:
    """Up to `count` sets of spans, if each place is marked independently with these odds.

    Each comes with its log-probability. A place whose odds are -inf is never marked.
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
