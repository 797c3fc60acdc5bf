"""The mean and spread of runs that differ only in their seed."""

import re
from collections.abc import Mapping
from statistics import fmean, stdev

_SEED = re.compile(r"(?:^|[-_./])seed[-_=]?\d+(?![^-_./])")


def summarise_seeds(scores: Mapping[str, Mapping[str, float]]) -> dict[str, dict[str, float]]:
    """`ours-seed1` and `ours-seed2` give the rows `ours (mean)` and `ours (sd)`."""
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
