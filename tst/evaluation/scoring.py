"""The chosen metrics, on one system's rewrites."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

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

    def read_ahead(self, systems: Iterable[Sequence[Rewrites]]) -> None:
        """Fills the cache of the judges that read alike outputs faster together than apart."""
        # The human row has fewer references than the rest.
        pooled = Pooled.of(
            [
                Rewrites(replace(one.direction, references=[]), one.outputs)
                for system in systems
                for one in system
            ]
        )
        for name in self.metrics:
            if METRICS[name].shares_work:
                METRICS[name].measure(pooled, self.judges)

    def score(self, rewrites: Sequence[Rewrites]) -> dict[str, float]:
        return aggregate(self.measure(rewrites))


def aggregate(measured: Mapping[str, Statistics], rows: slice = slice(None)) -> dict[str, float]:
    scores = {name: METRICS[name].aggregate(one[rows].sum(0)) for name, one in measured.items()}
    return {name: round(score, 2) for name, score in scores.items() if not math.isnan(score)}
