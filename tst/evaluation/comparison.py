"""Compares systems on one test set, and checks how well the style judges read real text."""

import math
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from importlib.metadata import version
from itertools import accumulate

from tqdm import tqdm

from tst.config import describe_unknown
from tst.corpus.benchmark import Benchmark, Direction
from tst.errors import TstError
from tst.evaluation import bootstrap
from tst.evaluation.metrics import METRICS, Scorer, aggregate, sentence_values
from tst.evaluation.references import written_references
from tst.evaluation.results import Results
from tst.evaluation.rewrites import Rewrites, Statistics
from tst.storage.digests import digest_value

_STYLE_METRICS = ("accuracy", "neural_accuracy", "vader")


def compare(
    rows: Mapping[str, Sequence[Rewrites]],
    benchmark: Benchmark,
    scorer: Scorer,
    against: str | None,
) -> Results:
    """Return each row's scores and intervals, with p-values if `against` names a row."""
    if against is not None and against not in rows:
        raise TstError(f"Cannot test significance: {describe_unknown('system', against, rows)}")
    scorer.read_ahead(rows.values())
    bar = tqdm(rows.items(), "scoring", unit="system", delay=10)
    measured = {system: scorer.measure(rewrites) for system, rewrites in bar}

    results, resampled = Results(), {}
    ends = list(accumulate(len(one.sentences) for one in benchmark.directions))
    for system, by_metric in measured.items():
        scores = results[system] = aggregate(by_metric)
        results.directions[system] = {
            one.name: aggregate(by_metric, slice(end - len(one.sentences), end))
            for one, end in zip(benchmark.directions, ends, strict=True)
        }
        resampled[system] = {
            m: bootstrap.resample(by_metric[m], METRICS[m].aggregate) for m in scores
        }
        results.intervals[system] = {m: bootstrap.interval(resampled[system][m]) for m in scores}
        results.sentences[system] = {m: _by_sentence(m, by_metric[m]) for m in scores}
    if against is not None:
        p_values = {
            system: {
                metric: bootstrap.p_value(
                    _exact(metric, measured[system]) - _exact(metric, measured[against]),
                    resampled[system][metric] - resampled[against][metric],
                )
                for metric in results[system]
                if metric in results[against]
                and _is_comparable(metric, rows[system], rows[against])
            }
            for system in rows
            if system != against
        }
        results.significance = {"against": against, "p_values": p_values}

    used = [name for name in scorer.metrics if any(name in scores for scores in results.values())]
    results.signature = {
        "tst": version("tst-pipeline"),
        "test": digest_value([asdict(one) for one in benchmark.directions])[:12],
        "intervals": bootstrap.SIGNATURE,
    } | {name: METRICS[name].describe(scorer.judges) for name in used}
    return results


def assess_judges(scorer: Scorer, real: Mapping[str, list[str]]) -> dict[str, float]:
    """Return the style metrics of `real` text, given by true style: the most that they can show.

    Warns of a judge that does little better than chance.
    """
    if not real:
        return {}
    rewrites = [Rewrites(Direction(s, s, lines, []), lines) for s, lines in real.items()]
    scores = Scorer(scorer.judges, set(_STYLE_METRICS) & set(scorer.metrics)).score(rewrites)
    for metric in ("accuracy", "neural_accuracy"):
        if scores.get(metric, math.inf) < 100 / len(real) + 10 and len(real) > 1:
            message = f"{metric} is only {scores[metric]:.0f}% on real text: its judge is guessing."
            warnings.warn(message, stacklevel=1)
    return scores


def real_test_text(benchmark: Benchmark) -> dict[str, list[str]]:
    """Return the test set's real text by style, for `assess_judges`.

    That is the sources, or the first references where the sources' style is no target.
    """
    targets = {one.target for one in benchmark.directions}
    real: dict[str, list[str]] = {}
    for one in benchmark.directions:
        if one.source in targets:
            real[one.source] = one.sentences
        elif any(written_references(one.references)):
            real[one.target] = [x[0] for x in written_references(one.references) if x]
    return real


def _by_sentence(metric: str, statistics: Statistics) -> list[float | None]:
    # Two more decimals than a score has, so that their mean still rounds to it.
    values = sentence_values(metric, statistics).round(4).tolist()
    return [None if math.isnan(value) else value for value in values]


def _exact(metric: str, measured: Mapping[str, Statistics]) -> float:
    return METRICS[metric].aggregate(measured[metric].sum(0))


def _is_comparable(metric: str, first: Sequence[Rewrites], second: Sequence[Rewrites]) -> bool:
    """The human row is scored against other references than the rest."""
    share_references = first[0].direction.references == second[0].direction.references
    return share_references or not METRICS[metric].needs_references
