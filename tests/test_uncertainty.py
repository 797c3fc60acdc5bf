import numpy as np
import pytest
from scipy.stats import binom, binomtest

from tst.evaluation.bootstrap import interval, p_value, resample
from tst.evaluation.metrics import METRICS
from tst.evaluation.results import summarise_seeds


def resampled(successes):
    statistics = np.stack([successes, np.ones(len(successes))], axis=1)
    return resample(statistics, METRICS["accuracy"].aggregate)


def test_an_interval_is_the_binomial_one():
    expected = binom(1000, 0.8).ppf([0.025, 0.975]) / 10
    assert interval(resampled(np.arange(1000) < 800)) == pytest.approx(expected, abs=0.3)


@pytest.mark.parametrize(("wins", "losses"), [(0, 0), (50, 50), (58, 42), (62, 38), (20, 0)])
def test_significance_is_paired_and_agrees_with_the_sign_test(wins, losses):
    """Twenty wins and no loss lie well within each system's own interval."""
    first = np.array([1] * wins + [0] * losses + [1, 0] * 450)
    second = np.array([0] * wins + [1] * losses + [1, 0] * 450)
    found = p_value(100 * (first - second).mean(), resampled(first) - resampled(second))
    assert found == pytest.approx(binomtest(wins, wins + losses).pvalue if wins else 1, abs=0.04)


def test_runs_named_by_seed_get_a_mean_and_a_spread():
    names = ["ours-seed1", "ours-seed2", "seed_3/ours", "other.seed1", "linseed1", "linseed2"]
    scores = {name: {"gleu": float(2**number)} for number, name in enumerate(names)}
    assert summarise_seeds(scores) == {"ours (mean)": {"gleu": 2.33}, "ours (sd)": {"gleu": 1.53}}
