"""Estimates how much a score owes to the choice of test sentences, by resampling them."""

from collections.abc import Callable

import numpy as np

from tst.evaluation.rewrites import Statistics

RESAMPLES, SEED = 1000, 0
SIGNATURE = f"paired-bootstrap|resamples:{RESAMPLES}|seed:{SEED}|interval:95-percentile"


def resample(statistics: Statistics, aggregate: Callable[[Statistics], float]) -> Statistics:
    """Return the score that `aggregate` gives each resample of the sentences, as (resample,).

    Every call draws the same sentences, so two systems' results are paired.
    """
    random, count = np.random.default_rng(SEED), len(statistics)
    draws = (np.bincount(random.integers(count, size=count), None, count) for _ in range(RESAMPLES))
    return np.array([aggregate(times @ statistics) for times in draws])


def interval(resampled: Statistics) -> list[float]:
    """Return the lower and upper bounds of the middle 95% of the resampled scores."""
    return [round(float(bound), 2) for bound in np.nanpercentile(resampled, [2.5, 97.5])]


def p_value(difference: float, resampled_differences: Statistics) -> float:
    """Return the two-sided p-value of the `difference` between two systems' scores.

    It is how often resampling moves the difference by as much as its own size.
    """
    moves = np.abs(resampled_differences - difference)
    # Written so that an undefined resample counts against significance.
    as_large = np.count_nonzero(~(moves < abs(difference) - 1e-9))
    return round((1 + int(as_large)) / (1 + len(moves)), 3)
