"""Reads the rows of a CSV or TSV file, with the delimiter under which its header is found."""

import csv
import logging
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any

from tst.errors import TstError
from tst.tables.limits import MAX_ROW_CHARACTERS
from tst.tables.records import Reader, Record, fold
from tst.tables.user_file import UserFile

_DELIMITERS = ",\t;|"
_EARLY_ROWS = 20
_log = logging.getLogger(__name__)


def delimited_reader(file: UserFile, names: Collection[str]) -> tuple[str, Reader]:
    """Return the file's delimiter and its reader. `names` are the likely headings, folded."""
    csv.field_size_limit(MAX_ROW_CHARACTERS)
    first = next(file.lines(), "").strip("\r\n")
    # Excel's way to name it.
    is_named = first.startswith("sep=") and len(first) == 5
    usual = "\t" if file.suffix == ".tsv" else ","
    choices = first[-1] if is_named else usual + _DELIMITERS.replace(usual, "")
    early = {delimiter: _early_rows(file, delimiter) for delimiter in choices}
    delimiter = max(choices, key=lambda one: _merit(early[one], names))
    dialect: dict[str, Any] = {
        "delimiter": delimiter,
        "skipinitialspace": any(x.startswith(' "') for row in early[delimiter] for x in row[1:]),
    }
    # Spreadsheets quote the cells of a TSV file, and most programs do not.
    if delimiter == "\t" and not _has_sound_quotes(file, dialect):
        dialect["quotechar"] = None
    warned: list[int] = []
    return delimiter, lambda: islice(_read(file, dialect, warned), is_named, None)


def _early_rows(file: UserFile, delimiter: str) -> list[list[str]]:
    try:
        return list(
            islice(filter(None, csv.reader(file.lines(), delimiter=delimiter)), _EARLY_ROWS)
        )
    except csv.Error:
        return []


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
    """Whether a quoted cell spans lines which would each be a row of this width without it."""
    lines = delimiter.join(cells).replace("\r", "\n").split("\n")
    widths = {line.count(delimiter) + 1 for line in lines if line}
    return len(lines) > 1 and len(cells) > 1 and widths == {len(cells)}


def _read(file: UserFile, dialect: dict[str, Any], warned: list[int]) -> Iterator[Record]:
    reader, start = csv.reader(file.lines(), strict=True, **dialect), 1
    try:
        for cells in reader:
            end = reader.line_num
            if end > start and not warned and _swallows_rows(cells, dialect["delimiter"]):
                warned.append(start)
                _log.warning(f"Lines {start} to {end} of {file.name} are one row, by its quotes.")
            yield Record(start, cells)
            start = end + 1
    except csv.Error as error:
        raise TstError(
            f"Line {start} of {file.name} has a stray or unclosed quote ({error})."
        ) from error
