"""A decoder can fall into a loop, and repeat itself until its length runs out."""

from collections import Counter
from itertools import pairwise

from tst.text.tokens import Words


def is_loop(source: Words, rewrite: Words) -> bool:
    """A pair of words stands three times, and at least twice more than in the source."""
    before, after = Counter(pairwise(source)), Counter(pairwise(rewrite))
    return any(count >= max(3, before[pair] + 2) for pair, count in after.items())
