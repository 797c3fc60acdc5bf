"""Users' tables: a header, wherever it stands, and the rows below it."""

import csv
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from tst.errors import TstError
from tst.storage.files import atomic_file
from tst.storage.records import Record, read_records

_HEADER_WITHIN = 20


@dataclass(frozen=True)
class Table:
    path: Path
    header: list[str]
    # Read once, and each as wide as the header.
    rows: Iterator[Record]

    def place_of(self, column: str) -> int:
        places = [i for i, name in enumerate(self.header) if fold(name) == fold(column)]
        if len(places) != 1:
            count = "more than one" if places else "no"
            raise TstError(f"{self.path} has {count} column {column!r}. {self.list_columns()}")
        return places[0]

    def list_columns(self) -> str:
        return f"Its columns are: {', '.join(repr(name[:40]) for name in self.header)}."


def fold(name: str) -> str:
    """Names and labels match whatever their case and spacing."""
    return " ".join(name.lower().split())


@contextmanager
def open_table(path: Path, likely_names: Collection[str]) -> Iterator[Table]:
    """The header is the early row with the most `likely_names`, or the first that is no title."""
    with closing(read_records(path)) as records:
        early = list(islice(records, _HEADER_WITHIN))
        names = {fold(name) for name in likely_names}

        def likelihood(place: int) -> tuple[bool, int, bool]:
            filled = [fold(cell) for cell in early[place].cells if cell.strip()]
            return len(filled) > 1, len(names.intersection(filled)), bool(filled)

        place = max(range(len(early)), key=likelihood, default=None)
        if place is None or not any(likelihood(place)):
            raise TstError(f"{path} is empty.")
        header = [cell.strip() for cell in early[place].cells]
        yield Table(path, header, _widen(chain(early[place + 1 :], records), len(header), path))


def _widen(records: Iterable[Record], width: int, path: Path) -> Iterator[Record]:
    for number, cells in records:
        if any(cell.strip() for cell in cells[width:]):
            raise TstError(
                f"Row {number} of {path} has {len(cells)} cells under {width} headings. "
                "Put quotes round any text that holds the delimiter."
            )
        yield Record(number, cells[:width] + [""] * (width - len(cells)))


def as_inert_cell(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running the text as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def write_sheet(path: Path, rows: Iterable[Sequence[str]]) -> None:
    """CSV with the byte order mark that Excel needs to read UTF-8."""
    with atomic_file(path) as partial, partial.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(rows)
