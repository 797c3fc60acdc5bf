"""Shows readers' share of good rewrites beside a dataset's scores, without making it a metric."""

import copy
import textwrap
from collections.abc import Mapping
from pathlib import Path

from tst.evaluation.results import Results
from tst.storage.digests import digest_value
from tst.storage.files import read_json, write_json
from tst.survey.readings import READ_BY, Reading

# By system, then by metric.
Scores = Mapping[str, Mapping[str, float]]

_COLUMN = "good"
# In a dataset's metrics folder, for those who have its scores but not its outputs.
_FILE = "readings.json"
_LINE_WIDTH = 100


def with_good(results: Results, readings: Mapping[str, Reading]) -> Results:
    """Return a copy of `results` with `good` for the rows that were read, and a note on it."""
    shown = copy.copy(results)
    shown.update(scores_with_good(results, readings))
    shown.intervals = dict(results.intervals)
    for name, one in readings.items():
        shown.intervals[name] = results.intervals.get(name, {}) | {_COLUMN: list(one.interval)}
    shown.notes = [*results.notes, *_notes(readings)]
    return shown


def plain_notes(readings: Mapping[str, Reading]) -> str:
    """Return the column's notes as lines that fit under the headline table."""
    lines = textwrap.wrap(" ".join(_notes(readings)), _LINE_WIDTH, break_on_hyphens=False)
    return "".join(f"{line}\n" for line in lines)


def scores_with_good(
    scores: Scores, readings: Mapping[str, Reading]
) -> dict[str, dict[str, float]]:
    """Return bare `scores` with `good` last in the rows that were read."""
    return {
        name: {**row, _COLUMN: readings[name].good} if name in readings else dict(row)
        for name, row in scores.items()
    }


def write_readings(folder: Path, readings: Mapping[str, Reading], scores: Scores) -> None:
    """Keep the rows' readings in `folder`, each with a hash of the scores that it stands beside."""
    content = {
        name: one._asdict() | {"scores": digest_value(scores[name])}
        for name, one in readings.items()
    }
    write_json(folder / _FILE, content)


def read_readings(folder: Path, scores: Scores) -> dict[str, Reading]:
    """Return what `write_readings` kept. A row that was scored anew may hold other outputs now."""
    content = read_json(folder / _FILE) if (folder / _FILE).exists() else {}
    return {
        name: Reading(one["good"], tuple(one["interval"]), one["sentences"], one["readers"])
        for name, one in content.items()
        if name in scores and one["scores"] == digest_value(scores[name])
    }


def _notes(readings: Mapping[str, Reading]) -> list[str]:
    groups: dict[str, list[str]] = {}
    for name, one in readings.items():
        count = f"{one.sentences} sentence{'s' * (one.sentences != 1)}"
        groups.setdefault(f"{READ_BY[one.readers]}, {count}", []).append(name)
    if not groups:
        return []
    each = "; ".join(f"{how} for {', '.join(names)}" for how, names in groups.items())
    described = each if len(groups) > 1 else next(iter(groups))
    return [f"{_COLUMN} is the share of rewrites found good in a blind reading: {described}."]
