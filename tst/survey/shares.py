"""Estimates a share, or a difference between two, from the sentences that were read."""

from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel

from tst.evaluation.bootstrap import interval, resample


class Estimate(BaseModel):
    """A figure in per cent, its 95% interval, and the number of sentences behind it."""

    percent: float
    interval: tuple[float, float]
    sentences: int


def estimate(values: Sequence[float], least: float = 0) -> Estimate:
    """Return the mean of `values`, one for each sentence, which lie between `least` and 1."""
    count, percents = len(values), 100 * np.array(values, dtype=np.float64)
    mean = float(percents.mean())
    low, high = interval(resample(percents[:, None], lambda sums: float(sums[0]) / count))
    # Resampling knows only what was drawn, so ten good rewrites of ten would give 100 to 100.
    # One draw in forty wholly misses a kind of sentence that is this common. Allowing for it
    # gives the Clopper-Pearson bound at 0 and at 100, and changes nothing far from them.
    unseen = 1 - 0.025 ** (1 / count)
    low = min(low, mean - unseen * (mean - 100 * least))
    high = max(high, mean + unseen * (100 - mean))
    return Estimate(
        percent=round(mean, 2), interval=(round(low, 2), round(high, 2)), sentences=count
    )
