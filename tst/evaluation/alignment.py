"""Finds runs of outputs that rewrite other lines than their own."""

from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from tst.evaluation.forms import split_form

# TF-IDF cosines. A line is displaced when another source is this near, and its own this far.
_NEAR, _FAR = 0.5, 0.15
# It is at home when its own source is about the nearest.
_HOME_SHARE = 0.8
_MIN_DISPLACED, _MIN_DENSITY = 4, 0.4
_CELLS_PER_BLOCK = 10_000_000


def misaligned_ranges(sources: Sequence[str], outputs: Sequence[str]) -> list[tuple[int, int]]:
    """First and last line numbers, from 1. `sources` may go on, with other directions' lines."""
    if not any(map(split_form, sources)):
        return []
    vectorizer = TfidfVectorizer(analyzer=lambda text: split_form(text).split())
    source_vectors = vectorizer.fit_transform([*sources, *outputs])
    source_vectors, vectors = source_vectors[: len(sources)], source_vectors[len(sources) :]
    own = np.asarray(vectors.multiply(source_vectors[: len(outputs)]).sum(1)).ravel()
    size = max(1, _CELLS_PER_BLOCK // len(sources))
    nearest, best, beside = [], [], []
    for start in range(0, len(outputs), size):
        cosines = (vectors[start : start + size] @ source_vectors.T).toarray()
        nearest += cosines.argmax(1).tolist()
        best += cosines.max(1).tolist()
        # Among a few neighbours, a weaker likeness is already no chance.
        beside += [row[max(0, i - 2) : i + 3].max() for i, row in enumerate(cosines, start)]

    runs: list[list[int]] = [[]]
    for line, cosine in enumerate(best):
        if (cosine >= _NEAR and own[line] < max(_FAR, cosine - _NEAR)) or (
            beside[line] >= _FAR + 2 * own[line]
        ):
            runs[-1].append(line)
        elif own[line] >= max(_FAR, _HOME_SHARE * cosine):
            runs.append([])
    # A fixed sentence, given for every line, resembles one source only.
    varied = [run for run in runs if len({nearest[line] for line in run}) >= _MIN_DISPLACED]
    # A system that keeps no content resembles some source now and then.
    dense = [run for run in varied if len(run) >= _MIN_DENSITY * (run[-1] - run[0] + 1)]
    return _merge([(run[0] + 1, run[-1] + 1) for run in dense])


def _merge(ranges: list[tuple[int, int]], gap: int = 20) -> list[tuple[int, int]]:
    """In a misaligned stretch, a line may still resemble its own source by chance."""
    merged = ranges[:1]
    for first, last in ranges[1:]:
        if first - merged[-1][1] <= gap:
            merged[-1] = (merged[-1][0], last)
        else:
            merged.append((first, last))
    return merged
