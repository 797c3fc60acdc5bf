"""How much a score owes to the choice of test sentences."""

from collections.abc import Callable

import numpy as np

from tst.evaluation.rewrites import Statistics

RESAMPLES, SEED = 1000, 0
SIGNATURE = f"paired-bootstrap|resamples:{RESAMPLES}|seed:{SEED}|interval:95-percentile"


def resample(statistics: Statistics, aggregate: Callable[[Statistics], float]) -> Statistics:
    """(resample,). Every call draws the same sentences, so two systems' results are paired."""
    random, count = np.random.default_rng(SEED), len(statistics)
    draws = (np.bincount(random.integers(count, size=count), None, count) for _ in range(RESAMPLES))
    return np.array([aggregate(times @ statistics) for times in draws])


def interval(resampled: Statistics) -> list[float]:
    return [round(float(bound), 2) for bound in np.nanpercentile(resampled, [2.5, 97.5])]


def p_value(difference: float, resampled_differences: Statistics) -> float:
    """Two-sided: how often resampling moves the difference by as much as its own size."""
    moves = np.abs(resampled_differences - difference)
    # Written so that an undefined resample counts against significance.
    as_large = np.count_nonzero(~(moves < abs(difference) - 1e-9))
    return round((1 + int(as_large)) / (1 + len(moves)), 3)
