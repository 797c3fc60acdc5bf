"""Reads filled sheets. Readers may sort the rows, leave cells empty, and save in any form."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from tst.errors import TstError
from tst.survey.keys import ITEM
from tst.tables.table import fold, open_table
from tst.tables.user_file import FileOptions

A = TypeVar("A", bound=str)


@dataclass(frozen=True)
class Form(Generic[A]):
    """The columns that readers fill in, and what they may write there."""

    columns: Sequence[str]
    # From each accepted spelling, in lower case, to the answer that it means.
    spellings: Mapping[str, A]

    @property
    def choices(self) -> str:
        """The answers, listed for a message."""
        *first, last = dict.fromkeys(self.spellings.values())
        return f"{', '.join(first)} or {last}"


def read_answers(
    sheets: Sequence[Path], items: Collection[str], form: Form[A], options: FileOptions
) -> list[dict[tuple[str, str], A]]:
    """Return each sheet's answers, by item and column. `items` are those of the key."""
    if len({path.resolve() for path in sheets}) < len(sheets):
        raise TstError("A sheet is listed twice, which would count its rater twice.")
    return [_read_sheet(path, items, form, options) for path in sheets]


def _read_sheet(
    path: Path, items: Collection[str], form: Form[A], options: FileOptions
) -> dict[tuple[str, str], A]:
    answers, seen = {}, set()
    with open_table(path, [ITEM, *form.columns], options) as table:
        places = [table.place_of(name) for name in (ITEM, *form.columns)]
        for number, cells, _ in table.rows:
            item, *given = (fold(cells[place]) for place in places)
            if not item and not any(given):
                continue
            if item not in items or item in seen:
                fault = "is there twice" if item in seen else "is not in this key"
                raise TstError(f"Row {number} of {path}: item {item!r} {fault}.")
            seen.add(item)
            for column, answer in zip(form.columns, given, strict=True):
                if answer in form.spellings:
                    answers[item, column] = form.spellings[answer]
                elif answer:
                    raise TstError(
                        f"Row {number} of {path}: {column} is {answer!r}, not {form.choices}."
                    )
    if not answers:
        where = "its last columns" if len(form.columns) > 1 else f"the column {form.columns[0]}"
        raise TstError(f"{path} holds no answer. Raters write {form.choices} in {where}.")
    return answers
