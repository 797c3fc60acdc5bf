"""Opens a user's table at its header, wherever that stands, and writes sheets safe for Excel."""

import csv
import logging
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from tst.errors import TstError
from tst.storage.files import atomic_file
from tst.tables.records import Record, read_records

_HEADER_WITHIN = 20
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Table:
    """A user's open table: its header, and the rows above and below it."""

    path: Path
    # The rows above the header.
    title: list[Record]
    header: list[str]
    # Read once, and each as wide as the header.
    rows: Iterator[Record]

    def place_of(self, column: str) -> int:
        """Return the index of the one column with this name, whatever its case and spacing."""
        places = [i for i, name in enumerate(self.header) if fold(name) == fold(column)]
        if len(places) != 1:
            count = "more than one" if places else "no"
            raise TstError(f"{self.path} has {count} column {column!r}. {self.list_columns()}")
        return places[0]

    def list_columns(self) -> str:
        """Return a sentence that names the columns, for an error message."""
        return f"Its columns are: {', '.join(repr(name[:40]) for name in self.header)}."


@contextmanager
def open_table(path: Path, likely_names: Collection[str]) -> Iterator[Table]:
    """Open a file as a `Table`, whose rows can be read until the block ends.

    The header is the early row with the most `likely_names`, or the first that is no title.
    """
    with closing(read_records(path)) as records:
        early = list(islice(records, _HEADER_WITHIN))
        names = {fold(name) for name in likely_names}

        filled = [[fold(cell) for cell in record.cells if cell.strip()] for record in early]
        if not any(filled):
            raise TstError(f"{path} is empty.")
        # A title may have two cells, but no data row may be taken for the header.
        wide = [place for place, cells in enumerate(filled) if len(cells) > 1]
        place = max(
            range(wide[1] + 1 if len(wide) > 1 else len(early)),
            key=lambda i: (len(names.intersection(filled[i])), min(2, len(filled[i]))),
        )
        if any(filled[:place]):
            _log.info(f"The header of {path} is row {early[place].number}.")
        header = early[place].cells
        rows = _widen(chain(early[place + 1 :], records), len(header), path)
        yield Table(path, early[:place], header, rows)


def _widen(records: Iterable[Record], width: int, path: Path) -> Iterator[Record]:
    for number, cells, values in records:
        if any(cell.strip() for cell in cells[width:]):
            raise TstError(
                f"Row {number} of {path} has {len(cells)} cells under {width} headings. "
                "Put quotes round any text that holds the delimiter."
            )
        yield Record(number, cells[:width] + [""] * (width - len(cells)), values)


def fold(name: str) -> str:
    """Return a name or label in a form that matches whatever its case, spacing and Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", name).lower().split())


def as_inert_cell(text: str) -> str:
    """Return `text`, after an apostrophe if a spreadsheet would otherwise run it as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def from_inert_cell(cell: str) -> str:
    """Return the text that `as_inert_cell` made `cell` from."""
    return cell[1:] if cell[:1] == "'" and as_inert_cell(cell[1:]) == cell else cell


def write_sheet(path: Path, rows: Iterable[Sequence[str]]) -> None:
    """Write `rows` as CSV, with the byte order mark that Excel needs to read UTF-8."""
    with atomic_file(path) as partial, partial.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(rows)
