"""Defines the keys that say whose each rewrite on a sheet is. Readers must not see them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

from pydantic import BaseModel, Field, PositiveInt, model_validator

from tst.errors import TstError
from tst.storage.files import write_json
from tst.survey.documents import Document, read_document
from tst.tables.table import write_sheet

# The column that joins a sheet to its key.
ITEM = "item"
_COMPARISON, _RATING = "tst-survey-key", "tst-rating-key"


class Sides(BaseModel):
    """The systems in one row of an A/B sheet, and its sentence's number from 1."""

    A: str
    B: str
    sentence: int


class ComparisonKey(Document):
    """The key to an A/B sheet."""

    format: str = _COMPARISON
    format_version: int = 1
    systems: list[str] = Field(min_length=2, max_length=2)
    seed: int = 0
    items: dict[str, Sides] = Field(min_length=1)

    @model_validator(mode="after")
    def _check_sides(self) -> Self:
        for item, sides in self.items.items():
            if sorted([sides.A, sides.B]) != sorted(self.systems):
                raise ValueError(f"item {item} does not compare its two systems")
        return self


class Origin(BaseModel):
    """The sentence that one row of a rating sheet rewrites, and the systems that wrote it so."""

    direction: str
    line: PositiveInt
    systems: list[str]


class RatingKey(Document):
    """The key to a sheet on which each rewrite gets a label."""

    format: str = _RATING
    format_version: int = 1
    dataset: str | None
    # Each system's `digest_outputs`, taken now because the files may change before the tally.
    systems: dict[str, str] = Field(min_length=1)
    seed: int = 0
    items: dict[str, Origin] = Field(min_length=1)

    @model_validator(mode="after")
    def _check_origins(self) -> Self:
        writers: dict[tuple[str, int], list[str]] = {}
        for one in self.items.values():
            writers.setdefault((one.direction, one.line), []).extend(one.systems)
        for (direction, line), names in writers.items():
            if sorted(names) != sorted(self.systems):
                raise ValueError(f"line {line} of {direction} needs one rewrite from each system")
        return self


Key = ComparisonKey | RatingKey


def read_key(path: Path) -> Key:
    """Return the key in a file, of whichever kind it is."""
    kinds: dict[str, type[Key]] = {_COMPARISON: ComparisonKey, _RATING: RatingKey}
    key = read_document(path, kinds, "a key from tst survey make")
    assert isinstance(key, Key)
    return key


def write_survey(sheet: Path, rows: Sequence[Sequence[str]], key_file: Path, key: Key) -> None:
    """Write a sheet's `rows` and its `key`. Neither file may exist."""
    if sheet.resolve() == key_file.resolve():
        raise TstError("The sheet and the key need different files.")
    for path in (sheet, key_file):
        if path.exists():
            raise TstError(f"{path} exists, and may belong to a survey under way. Move it.")
    write_json(key_file, key.model_dump())
    try:
        write_sheet(sheet, rows)
    except TstError:
        # Or the key would block the next attempt.
        key_file.unlink()
        raise
