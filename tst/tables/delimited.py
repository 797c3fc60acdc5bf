"""Reads the rows of a CSV or TSV file, with the delimiter under which its header is found."""

import csv
import io
import logging
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any

from tst.errors import TstError
from tst.tables.limits import MAX_COLUMNS, MAX_ROW_CHARACTERS
from tst.tables.records import Reader, Record, fold
from tst.tables.user_file import UserFile

_DELIMITERS = ",\t;|"
_EARLY_ROWS = 20
_log = logging.getLogger(__name__)


def delimited_reader(file: UserFile, names: Collection[str]) -> tuple[str, Reader]:
    """Return the file's delimiter and its reader. `names` are the likely headings, folded."""
    csv.field_size_limit(MAX_ROW_CHARACTERS)
    start = next(file.pieces()).removeprefix("\ufeff")
    first = next(iter(start[:6].splitlines()), "")
    # Excel's way to name it.
    is_named = first.startswith("sep=") and len(first) == 5
    usual = "\t" if file.suffix == ".tsv" else ","
    choices = first[-1] if is_named else usual + _DELIMITERS.replace(usual, "")
    delimiter = max(choices, key=lambda one: _merit(_early_rows(start, one), names))
    dialect: dict[str, Any] = {"delimiter": delimiter}
    spaced = dialect | {"skipinitialspace": True}
    rows = csv.reader(io.StringIO(start, newline=""), **dialect)
    if any(x.startswith(' "') for row in rows for x in row[1:]) and _has_sound_quotes(file, spaced):
        dialect = spaced
    # Spreadsheets quote the cells of a TSV file, and most programs do not.
    elif delimiter == "\t" and not _has_sound_quotes(file, dialect):
        dialect["quotechar"] = None
    said: set[int] = set()
    return delimiter, lambda: islice(_read(file, dialect, said), is_named, None)


def _early_rows(start: str, delimiter: str) -> list[list[str]]:
    rows = csv.reader(io.StringIO(start, newline=""), delimiter=delimiter)
    return list(islice(filter(None, rows), _EARLY_ROWS))


def _merit(rows: list[list[str]], names: Collection[str]) -> tuple[int, int]:
    """The most likely headings in one row, and how many rows are as wide as that one.

    csv.Sniffer knows no headings: it splits a lone column at its bars, and fails on a title.
    """
    widths = Counter(map(len, rows))
    named, width = max(
        ((sum(fold(x) in names for x in row), len(row)) for row in rows), default=(0, 0)
    )
    if named:
        return named, widths[width] * (width > 1)
    alike = max((count for width, count in widths.items() if width > 1), default=0)
    return 0, alike if alike >= widths[1] else 0


def _has_sound_quotes(file: UserFile, dialect: dict[str, Any]) -> bool:
    try:
        rows = csv.reader(file.lines(), strict=True, **dialect)
        return not any(_swallows_rows(cells, "\t") for cells in rows)
    except csv.Error:
        return False


def _swallows_rows(cells: list[str], delimiter: str) -> bool:
    """Whether a quoted cell spans lines which would be rows of one width without the quotes."""
    lines = list(filter(None, delimiter.join(cells).replace("\r", "\n").split("\n")))
    widths = {line.count(delimiter) + 1 for line in lines}
    return len(lines) > 1 and len(widths) == 1 and min(widths) >= max(2, len(cells))


def _read(file: UserFile, dialect: dict[str, Any], said: set[int]) -> Iterator[Record]:
    reader, start = csv.reader(file.lines(), strict=True, **dialect), 1
    try:
        for cells in reader:
            end = reader.line_num
            if len(cells) > MAX_COLUMNS:
                raise TstError(
                    f"Row {start} of {file.name} has more than the limit of {MAX_COLUMNS:,} cells."
                )
            # Two stray quotes look just like a cell of several lines, so the first is named.
            if end > start and logging.WARNING not in said:
                is_suspect = _swallows_rows(cells, dialect["delimiter"])
                if (level := logging.WARNING if is_suspect else logging.INFO) not in said:
                    said.add(level)
                    _log.log(
                        level, f"Lines {start} to {end} of {file.name} are one row, by its quotes."
                    )
            yield Record(start, cells)
            start = end + 1
    except csv.Error as error:
        raise TstError(
            f"Line {start} of {file.name} has a stray or unclosed quote ({error})."
        ) from error
