"""The chosen metrics, on one system's rewrites."""

import math
from collections.abc import Collection, Mapping, Sequence

from tst.evaluation.judges import Judges
from tst.evaluation.metrics import METRICS
from tst.evaluation.rewrites import Pooled, Rewrites, Statistics

# Those that load no neural network.
LIGHT_METRICS = ("accuracy", "vader", "self_bleu", "ref_bleu", "gleu", "unchanged")


class Scorer:
    def __init__(self, judges: Judges, metrics: Collection[str] = METRICS) -> None:
        """A metric that does not apply is left out."""
        self.judges = judges
        self.metrics = [
            name for name in METRICS if name in metrics and METRICS[name].applies(judges)
        ]

    def measure(self, rewrites: Sequence[Rewrites]) -> dict[str, Statistics]:
        pooled = Pooled.of(rewrites)
        return {
            name: METRICS[name].measure(pooled, self.judges)
            for name in self.metrics
            if pooled.references or not METRICS[name].needs_references
        }

    def score(self, rewrites: Sequence[Rewrites]) -> dict[str, float]:
        return aggregate(self.measure(rewrites))


def aggregate(measured: Mapping[str, Statistics], rows: slice = slice(None)) -> dict[str, float]:
    scores = {name: METRICS[name].aggregate(one[rows].sum(0)) for name, one in measured.items()}
    return {name: round(score, 2) for name, score in scores.items() if not math.isnan(score)}
