"""Scores with what a reader needs in order to trust them."""

from pathlib import Path
from typing import Any

from tst.storage.files import read_json, write_json

_DETAILS = ("directions", "intervals", "significance", "judges", "signature")


class Results(dict[str, dict[str, float]]):
    """`{system: {metric: number}}`. docs/evaluation.md describes the attributes."""

    def __init__(self) -> None:
        super().__init__()
        self.directions: dict[str, dict[str, dict[str, float]]] = {}
        self.intervals: dict[str, dict[str, list[float]]] = {}
        self.significance: dict[str, Any] = {"against": None, "p_values": {}}
        self.judges: dict[str, float] = {}
        self.signature: dict[str, str] = {}


def as_parts(results: Results) -> dict[str, Any]:
    return {"summary": dict(results)} | {name: getattr(results, name) for name in _DETAILS}


def write_results(folder: Path, results: Results) -> None:
    for name, part in as_parts(results).items():
        write_json(folder / f"{name}.json", part)


def read_results(folder: Path) -> Results:
    results = Results()
    results.update(read_json(folder / "summary.json"))
    for name in _DETAILS:
        setattr(results, name, read_json(folder / f"{name}.json"))
    return results
