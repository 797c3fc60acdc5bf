"""Opens a user's table at its header, wherever that stands, and writes sheets safe for Excel."""

import csv
import logging
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path

from tst.errors import TstError
from tst.storage.files import atomic_file
from tst.tables.delimited import delimited_reader
from tst.tables.limits import check_text_length
from tst.tables.records import Reader, Record, Structure, json_reader, read_parquet_records
from tst.tables.records import fold as fold
from tst.tables.user_file import (
    DELIMITED,
    JSON,
    NO_OPTIONS,
    PARQUET,
    WORKBOOKS,
    FileOptions,
    UserFile,
    open_user_file,
)
from tst.tables.workbooks import read_workbook_records

# In these, every value has its column's name with it.
KEYED = (*JSON, PARQUET)
_UNREADABLE = (".xls", ".xlsb", ".ods", ".numbers", ".feather", ".arrow", ".zip", ".bz2", ".xz")
TABLES = (*DELIMITED, *JSON, *WORKBOOKS, PARQUET, *_UNREADABLE)
_HEADER_WITHIN, _BLANK_ROWS_ABOVE, _COLUMNS_LISTED = 20, 1000, 20
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Table:
    """A user's open table: its header, and the rows above and below it."""

    file: UserFile
    # The rows above the header.
    title: list[Record]
    header: list[str]
    records: Reader
    # The place among those of the first below the header.
    first_row: int
    # None if the format has types.
    delimiter: str | None

    @property
    def rows(self) -> Iterator[Record]:
        """The rows below the header, each as wide as it is."""
        width = len(self.header)
        for number, cells, values in islice(self.records(), self.first_row, None):
            if any(cell.strip() for cell in cells[width:]):
                raise TstError(
                    f"Row {number} of {self.file.name} has {len(cells)} cells under {width} "
                    "headings. Put quotes round any text that holds the delimiter."
                )
            yield Record(number, cells[:width] + [""] * (width - len(cells)), values)

    @property
    def has_header(self) -> bool:
        return self.first_row > 0

    def without_header(self) -> "Table":
        """Return this table with all its rows as data, and columns that are only numbered."""
        numbered = [f"column {place}" for place in range(1, len(self.header) + 1)]
        return replace(self, title=[], header=numbered, first_row=0)

    def text_in(self, row: Record, place: int) -> str:
        """Return the cell of `row` at `place`, if it can be a text."""
        cell, where = row.cells[place], f"Row {row.number} of {self.file.name}"
        if isinstance(cell, Structure):
            raise TstError(
                f"{where} has nested JSON under {self.header[place]!r}, not text. Flatten it."
            )
        check_text_length(cell, where)
        return cell

    def place_of(self, column: str) -> int:
        """Return the index of the one column with this name, whatever its case and spacing."""
        places = [i for i, name in enumerate(self.header) if fold(name) == fold(column)]
        if len(places) != 1:
            count = "more than one" if places else "no"
            raise TstError(f"{self.file.name} has {count} column {column!r}. {self.list_columns()}")
        return places[0]

    def list_columns(self) -> str:
        """Return a sentence that names the columns, for an error message."""
        listed = ", ".join(repr(name[:40]) for name in self.header[:_COLUMNS_LISTED])
        more = len(self.header) - _COLUMNS_LISTED
        return f"Its columns are: {listed}{f', and {more:,} more' if more > 0 else ''}."


@contextmanager
def open_table(
    path: Path, likely_names: Collection[str], options: FileOptions = NO_OPTIONS
) -> Iterator[Table]:
    """Open a file as a `Table`, whose rows can be read until the block ends."""
    with open_user_file(path, options) as file:
        yield read_table(file, likely_names)


def read_table(file: UserFile, likely_names: Collection[str]) -> Table:
    """Return the table in `file`, in the format that its suffix names.

    The header is the early row with the most `likely_names`, or the first that is no title.
    """
    names, delimiter, width = {fold(name) for name in likely_names}, None, 0
    check_sheet(file)
    records: Reader
    if file.suffix in _UNREADABLE:
        raise TstError(f"Cannot read {file.suffix} files such as {file.name}. Save it as CSV.")
    if file.suffix in WORKBOOKS:
        sheet = read_workbook_records(file, names)
        # A column needs no heading here, since no delimiter can have gone astray.
        records, width = sheet.__iter__, max((len(one.cells) for one in sheet), default=0)
    elif file.suffix == PARQUET:
        records = partial(read_parquet_records, file)
    elif file.suffix in JSON:
        records = json_reader(file, names)
    else:
        delimiter, records = delimited_reader(file, names)
    top = enumerate(islice(records(), _BLANK_ROWS_ABOVE))
    blank = next((place for place, record in top if any(map(str.strip, record.cells))), 0)
    early = list(islice(records(), blank + _HEADER_WITHIN))
    filled = [[fold(cell) for cell in record.cells if cell.strip()] for record in early]
    if not any(filled):
        raise TstError(f"{file.name} is empty.")
    place = 0 if file.suffix in KEYED else _place_of_header(early, filled, names)
    if any(filled[:place]):
        _log.info(f"The header of {file.name} is row {early[place].number}.")
    header = early[place].cells + [""] * (width - len(early[place].cells))
    return Table(file, early[:place], header, records, place + 1, delimiter)


def check_sheet(file: UserFile) -> None:
    """Refuse `--sheet` for a file that has no sheets."""
    if file.options.sheet and not (file.suffix in WORKBOOKS or file.options.are_shared):
        raise TstError(f"--sheet is for workbooks, and {file.name} is none.")


def _place_of_header(early: list[Record], filled: list[list[str]], names: set[str]) -> int:
    """A title may have two cells, but no data row may be taken for the header."""
    wide = [place for place, cells in enumerate(filled) if len(cells) > 1]

    def merit(place: int) -> tuple[int, int]:
        below = [one.cells for one in early[place + 1 :] if any(one.cells)]
        # In a lone column, this is a text with a comma in it or a note beside it.
        is_stray = 2 * sum(len(cells) > 1 for cells in below) <= len(below) and (
            any(len(cell.split()) > 2 and not cell.endswith("?") for cell in filled[place])
            or any(cell.startswith(" ") for cell in early[place].cells)
        )
        return len(names.intersection(filled[place])), min(2 - is_stray, len(filled[place]))

    return max(range(wide[1] + 1 if len(wide) > 1 else len(filled)), key=merit)


def as_inert_cell(text: str) -> str:
    """Return `text`, after an apostrophe if a spreadsheet would otherwise run it as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def from_inert_cell(cell: str) -> str:
    """Return the text that `as_inert_cell` made `cell` from."""
    return cell[1:] if cell[:1] == "'" and as_inert_cell(cell[1:]) == cell else cell


def write_sheet(path: Path, rows: Iterable[Sequence[str]]) -> None:
    """Write `rows` as CSV, with the byte order mark that Excel needs to read UTF-8."""
    with atomic_file(path) as written, written.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(rows)
