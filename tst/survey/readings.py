"""Keeps the tally of a rated sheet as a file, and finds the tallies of a dataset's outputs.

A tally holds no sentence, so it may be committed even when the corpus may not.
"""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import BaseModel

from tst.evaluation.rewrites import Rewrites
from tst.storage.digests import digest_value
from tst.survey.documents import Document, read_document
from tst.survey.shares import Estimate

Label = Literal["good", "sense", "style", "content"]
Readers = Literal["people", "model", "not stated"]
# From the least trusted to the most, each as a table words it.
READ_BY: dict[Readers, str] = {
    "not stated": "readers not stated",
    "model": "model-labelled",
    "people": "labelled by people",
}
_FORMAT = "tst-rating-tally"
# A list of plain values. JSON has no line break inside a string.
_FLAT_LIST = re.compile(r"\[\n((?:[^\n\[{]*\n)+?) *\]")


class SystemTally(BaseModel):
    """One system's part of a tally. `shares` is empty if none of its rewrites has a label."""

    digest: str
    shares: dict[Label, Estimate]
    good_by_direction: dict[str, Estimate]
    # By direction, then by line from 1: each sheet's label, or None where it gave none.
    labels: dict[str, dict[int, list[Label | None]]]


class Difference(Estimate):
    """The first system's share of `good` less the second's, on the sentences read for both."""

    first: str
    second: str


class Tally(Document):
    """What the readers of one rating sheet found. docs/survey.md describes the fields."""

    format: str = _FORMAT
    format_version: int = 1
    readers: Readers
    dataset: str | None
    sheets: int
    sentences: int
    rewrites: int
    answers: int
    unanswered: int
    agreement: dict[str, dict[str, float]]
    differences: list[Difference]
    systems: dict[str, SystemTally]

    def as_json(self) -> str:
        """Return the text of its file, with one line for each sentence's labels."""
        text = json.dumps(self.model_dump(), indent=1)
        return _FLAT_LIST.sub(lambda found: f"[{_one_line(found[1])}]", text) + "\n"


class Reading(NamedTuple):
    """A system's share of good rewrites in per cent, with its 95% interval."""

    good: float
    interval: tuple[float, float]
    sentences: int
    readers: Readers


def digest_outputs(rewrites: Sequence[Rewrites]) -> str:
    """Return a hash of all of a system's outputs, with their sources and target styles."""

    def bare(lines: list[str]) -> list[str]:
        return [line.rstrip("\r\n") for line in lines]

    parts = [(x.direction.target, bare(x.direction.sentences), bare(x.outputs)) for x in rewrites]
    return digest_value(sorted(parts))


def read_tally(path: Path) -> Tally:
    """Return the tally that `tst survey tally --out` saved."""
    return read_document(path, {_FORMAT: Tally}, "the tally of a sheet from tst survey make --rate")


def find_readings(rows: Mapping[str, Sequence[Rewrites]], folder: Path) -> dict[str, Reading]:
    """Return a reading for each of `rows` whose exact outputs a tally in `folder` covers.

    Names play no part. Of several tallies, people's comes before a model's, then the larger.
    """
    by_digest: dict[str, list[Reading]] = {}
    for tally in map(read_tally, sorted(folder.glob("*.json"))):
        for system in tally.systems.values():
            if good := system.shares.get("good"):
                reading = Reading(good.percent, good.interval, good.sentences, tally.readers)
                by_digest.setdefault(system.digest, []).append(reading)
    trust = list(READ_BY).index
    return {
        name: max(found, key=lambda one: (trust(one.readers), one.sentences))
        for name, rewrites in rows.items()
        if (found := by_digest.get(digest_outputs(rewrites)))
    }


def _one_line(text: str) -> str:
    return " ".join(line.strip() for line in text.splitlines())
