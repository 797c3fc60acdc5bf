"""A first guess at the spans that carry style, from attention and word counts."""

import numpy as np
from numpy.typing import NDArray

from tst.attributes.deletion import Deletion
from tst.methods.editor.spans import Context, spans_at
from tst.methods.editor.word_counts import WordCounts, pairs_of

# A word's chance of being marked: some for any, and more for each kind of evidence.
_ANY, _ATTENDED, _LEANING, _MOST = 0.03, 0.25, 0.55, 0.85
# A gap's chance, and how much of its neighbours' it gains.
_GAP, _NEAR = 0.005, 0.05
_PHRASE_RATE = 0.15


def suspect(
    sentence: Deletion, style: str, counts: WordCounts, narrowly: bool = False
) -> NDArray[np.float64]:
    """(place,): the chance that an edit touches it."""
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
    """At least one span, and none of over `longest` words."""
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
