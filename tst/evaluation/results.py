"""Holds scores with their intervals and signature, and summarises runs over several seeds."""

import re
from collections.abc import Mapping
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from tst.storage.files import read_json, write_json

# By system, then by metric: a score for each sentence, or None where it is undefined.
SentenceScores = dict[str, dict[str, list[float | None]]]

# The attributes of `Results` that have a JSON file each.
_DETAILS = ("directions", "intervals", "significance", "judges", "signature")
# The seed in a row's name, such as `-seed1`.
_SEED = re.compile(r"(?:^|[-_./])seed[-_=]?\d+(?![^-_./])")


class Results(dict[str, dict[str, float]]):
    """Scores as `{system: {metric: number}}`. docs/evaluation.md describes the attributes."""

    def __init__(self) -> None:
        super().__init__()
        self.directions: dict[str, dict[str, dict[str, float]]] = {}
        self.intervals: dict[str, dict[str, list[float]]] = {}
        self.significance: dict[str, Any] = {"against": None, "p_values": {}}
        self.judges: dict[str, float] = {}
        self.signature: dict[str, str] = {}
        self.sentences: SentenceScores = {}
        # Sentences to go under a table, about a column that is no metric.
        self.notes: list[str] = []


def columns_of(scores: Mapping[str, Mapping[str, object]]) -> list[str]:
    """Return the metrics that any row has, in the order of the fullest row."""
    rows = sorted(scores.values(), key=len, reverse=True)
    return list(dict.fromkeys(metric for row in rows for metric in row))


def is_deviation(system: str) -> bool:
    """Tell whether a row holds the standard deviation over seeds, and so no scores."""
    return system.endswith(" (sd)")


def as_parts(results: Results) -> dict[str, Any]:
    """Return the scores, as `summary`, and their details, by the name of its result file."""
    return {"summary": dict(results)} | {name: getattr(results, name) for name in _DETAILS}


def write_results(folder: Path, results: Results) -> None:
    """Write each part of `results` into `folder`, as a JSON file of its own."""
    for name, part in as_parts(results).items():
        write_json(folder / f"{name}.json", part)


def read_results(folder: Path) -> Results:
    """Return the results that `write_results` put in `folder`."""
    results = Results()
    results.update(read_json(folder / "summary.json"))
    for name in _DETAILS:
        setattr(results, name, read_json(folder / f"{name}.json"))
    return results


def summarise_seeds(scores: Mapping[str, Mapping[str, float]]) -> dict[str, dict[str, float]]:
    """Return the mean and standard deviation of rows whose names differ only in a seed.

    `ours-seed1` and `ours-seed2` give the rows `ours (mean)` and `ours (sd)`.
    """
    groups: dict[str, list[Mapping[str, float]]] = {}
    for name, row in scores.items():
        if _SEED.search(name):
            groups.setdefault(_SEED.sub("", name).strip("-_./") or "seeds", []).append(row)
    return {
        f"{name} ({label})": {
            metric: round(summary([run[metric] for run in runs]), 2)
            for metric in runs[0]
            if all(metric in run for run in runs)
        }
        for name, runs in groups.items()
        if len(runs) > 1
        for label, summary in (("mean", fmean), ("sd", stdev))
    }
