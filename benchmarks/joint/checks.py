"""Measures how well `joint` agrees with readers, on sources outside its fit, and scores tricks."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

from benchmarks.joint.rated import ASPECTS, catalog_set, fitted_sources
from benchmarks.joint.tricks import fake_rewrites
from tst.corpus.benchmark import Direction
from tst.corpus.leaks import match_key
from tst.evaluation.joint import Fit, joint
from tst.evaluation.judges import Judges
from tst.evaluation.rewrites import Pooled, Rewrites
from tst.evaluation.settings import NeuralJudgeSettings

_TRICKED_PER_DIRECTION = 50


def with_joint(table: pd.DataFrame, judges: Judges, fit: Fit | None = None) -> pd.DataFrame:
    """Return `table` with a column `joint`, from 0 to 100. A system's rows are scored together."""
    parts = []
    for _, rows in table.groupby("system"):
        pooled = Pooled(list(rows["source"]), list(rows["output"]), list(rows["target"]), [])
        parts.append(rows.assign(joint=100 * joint(pooled, judges, fit)))
    return pd.concat(parts)


def against_ratings(rated: pd.DataFrame) -> dict[str, Any]:
    """Return the correlation with people's mean rating, and each system's score, best first."""
    scores = rated["joint"]
    by_system = scores.groupby(rated["system"]).mean().sort_values(ascending=False)
    return {
        "rewrites": len(rated),
        "spearman": _spearman(scores, rated[ASPECTS].mean(axis=1)),
        "systems": by_system.round(1).to_dict(),
    }


def against_reading(read: pd.DataFrame) -> dict[str, Any]:
    """Return how well `joint` tells `good` from the rest, and how well it orders the systems."""
    systems = read.groupby("system")[["good", "joint"]].mean().sort_values("good", ascending=False)
    # A rewrite that several systems share was read once. One that split its readers has no label.
    agreed = read[read["good"].isin([0, 1])].drop_duplicates(["source", "output"])
    good = agreed[agreed["good"] == 1]

    def area(faulty: pd.DataFrame) -> float:
        both = pd.concat([good, faulty])
        return round(float(roc_auc_score(both["good"], both["joint"])), 3)

    return {
        "sentences": read["source"].nunique(),
        "rewrites": len(agreed),
        "area_under_curve": area(agreed[agreed["good"] == 0]),
        "area_by_fault": {aspect: area(agreed[agreed[aspect] == 0]) for aspect in ASPECTS},
        "spearman_of_systems": _spearman(systems["joint"], systems["good"]),
        "systems": systems.assign(good=100 * systems["good"]).round(1).to_dict("index"),
    }


def unfitted_directions(corpus: str) -> list[Direction]:
    """Return the first test sentences outside the fit, with their first references."""
    directions = []
    for one in catalog_set(corpus).benchmark.directions:
        pairs = zip(one.sentences, one.references[0], strict=True)
        kept = [pair for pair in pairs if match_key(pair[0]) not in fitted_sources(corpus)]
        sources, references = map(list, zip(*kept[:_TRICKED_PER_DIRECTION], strict=True))
        directions.append(replace(one, sentences=sources, references=[references]))
    return directions


def score_tricks(
    directions: Sequence[Direction],
    real: Mapping[str, Sequence[str]],
    judges: Judges,
    fit: Fit | None = None,
) -> dict[str, float]:
    """Return each trick's score, after that of the honest rewrites that some are made from."""
    faked = [{"honest": one.references[0]} | fake_rewrites(one, real) for one in directions]

    def score(name: str) -> float:
        rewrites = [Rewrites(one, own[name]) for one, own in zip(directions, faked, strict=True)]
        return round(100 * float(joint(Pooled.of(rewrites), judges, fit).mean()), 1)

    return {name: score(name) for name in faked[0]}


def ready_to_score(rewrites: Pooled, cache: str) -> Callable[[], object]:
    """A rival for `race`, which scores sentiment with its verdicts kept in `cache`."""
    os.environ["TST_CACHE"] = cache
    return lambda: joint(rewrites, Judges(NeuralJudgeSettings(), True, None))


def _spearman(first: Any, second: Any) -> float:
    return round(float(spearmanr(first, second).statistic), 3)
