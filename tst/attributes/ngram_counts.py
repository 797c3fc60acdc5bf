"""Counts a large corpus's common n-grams, without ever holding the rare ones as strings."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np
from numpy.typing import NDArray

from tst.text.tokens import Words

_END = -1


def count_ngrams(
    groups: Sequence[Sequence[Words]], longest: int, above: float
) -> Iterator[tuple[list[str], NDArray[np.int64]]]:
    """For each length, the n-grams that occur more than `above` times, and (group, n-gram) counts.

    A common n-gram begins with a common shorter one, so each length goes on from the last's.
    """
    numbers: dict[str, int] = defaultdict(count().__next__)
    sentences = (words for group in groups for words in group)
    ids = np.fromiter(
        (i for words in sentences for i in (*map(numbers.__getitem__, words), _END)), np.int32
    )
    edges = np.cumsum([sum(len(words) + 1 for words in group) for group in groups])[:-1]
    vocabulary, openings = list(numbers), [""]
    # For each place where a common n-gram ends: the next place, and the n-gram's number.
    places = np.arange(len(ids), dtype=np.min_scalar_type(len(ids)))
    ngrams = np.zeros(len(ids), np.int64)
    for _ in range(longest):
        goes_on = ids[places] != _END
        places = places[goes_on]
        keys = ngrams[goes_on] * len(vocabulary) + ids[places]
        distinct, totals = np.unique(keys, return_counts=True)
        common = distinct[totals > above]
        if not len(common):
            return
        ngrams = np.searchsorted(common, keys).clip(max=len(common) - 1)
        is_common = common[ngrams] == keys
        places, ngrams = places[is_common], ngrams[is_common]
        parts = (divmod(key, len(vocabulary)) for key in common.tolist())
        names = [openings[opening] + vocabulary[word] for opening, word in parts]
        by_group = np.split(ngrams, np.searchsorted(places, edges))
        yield names, np.stack([np.bincount(one, minlength=len(names)) for one in by_group])
        places, openings = places + 1, [f"{name} " for name in names]
