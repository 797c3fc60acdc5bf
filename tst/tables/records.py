"""Reads the records of a CSV, TSV, JSON Lines or xlsx file, numbered and as text."""

import csv
import json
import warnings
import zipfile
from collections import Counter
from collections.abc import Generator, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, TextIO
from xml.etree.ElementTree import ParseError

from tst.errors import TstError
from tst.tables.decoding import open_text
from tst.tables.limits import check_file_size

JSON_LINES, WORKBOOKS = (".jsonl", ".ndjson", ".json"), (".xlsx", ".xlsm")
_UNREADABLE = (".xls", ".ods", ".numbers", ".parquet")
TABLES = (".csv", ".tsv", *JSON_LINES, *WORKBOOKS, *_UNREADABLE)
_DELIMITERS = "\t;,|"
_SAMPLED_RECORDS = 200
_MAX_CELL_CHARACTERS = 10_000_000


class Record(NamedTuple):
    """One row of a file, with its cells as text."""

    # The line that it starts on, or a spreadsheet's row.
    number: int
    cells: list[str]
    # With their types: a JSON object, or a spreadsheet's row.
    values: Any = None


def read_records(path: Path) -> Generator[Record, None, None]:
    """Yield every row of a file, header included, in the format that its suffix names.

    For JSON Lines, the first record lists the keys of all the objects.
    """
    suffix = path.suffix.lower()
    if suffix in _UNREADABLE:
        raise TstError(f"Cannot read {suffix} files such as {path}. Save it as CSV or xlsx.")
    if suffix in WORKBOOKS:
        yield from _read_workbook(path)
        return
    with open_text(path) as file:
        is_json = suffix in JSON_LINES
        yield from _read_json_lines(file, path) if is_json else _read_delimited(file, path)


def delimiter_of(path: Path) -> str:
    """Return the character that separates the cells of a CSV or TSV file."""
    with open_text(path) as file:
        return _find_delimiter(file, path)[0]


def _find_delimiter(file: TextIO, path: Path) -> tuple[str, bool]:
    """The delimiter, and whether the first line names it, as Excel's `sep=;` does."""
    csv.field_size_limit(_MAX_CELL_CHARACTERS)
    first = file.readline(10).rstrip("\r\n")
    if first.startswith("sep=") and len(first) == 5:
        return first[-1], True
    fits = {delimiter: _fit(file, delimiter) for delimiter in _DELIMITERS}
    usual = "\t" if path.suffix.lower() == ".tsv" else ","
    return max(fits, key=fits.__getitem__) if max(fits.values()) else usual, False


def _read_delimited(file: TextIO, path: Path) -> Iterator[Record]:
    delimiter, is_named = _find_delimiter(file, path)
    is_quoted = delimiter != "\t" or _has_sound_quotes(file)
    file.seek(0)
    reader, start = (
        csv.reader(file, delimiter=delimiter, quotechar='"' if is_quoted else None, strict=True),
        1,
    )
    try:
        for cells in reader:
            if not (is_named and start == 1):
                yield Record(start, cells)
            start = reader.line_num + 1
    except csv.Error as error:
        raise TstError(
            f"Line {start} of {path} has a stray or unclosed quote ({error})."
        ) from error


def _fit(file: TextIO, delimiter: str) -> int:
    """How many of the first records it splits into one same number of cells, if half or more."""
    file.seek(0)
    try:
        sample = islice(csv.reader(file, delimiter=delimiter), _SAMPLED_RECORDS)
        widths = Counter(len(cells) for cells in sample if cells)
    except csv.Error:
        return 0
    alike = max((count for width, count in widths.items() if width > 1), default=0)
    return alike if alike >= widths[1] else 0


def _has_sound_quotes(file: TextIO) -> bool:
    """Spreadsheets quote the cells of a TSV file, and most programs do not."""
    file.seek(0)
    try:
        for _ in csv.reader(file, delimiter="\t", strict=True):
            pass
    except csv.Error:
        return False
    return True


def _read_json_lines(file: TextIO, path: Path) -> Iterator[Record]:
    keys = list({key: None for _, fields in _read_objects(file, path) for key in fields})
    yield Record(0, keys)
    for number, fields in _read_objects(file, path):
        yield Record(number, [_as_text(fields.get(key)) for key in keys], fields)


def _read_objects(file: TextIO, path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    file.seek(0)
    for number, line in enumerate(file, start=1):
        try:
            fields = json.loads(line) if line.strip() else {}
        except (ValueError, RecursionError):
            fields = None
        if not isinstance(fields, dict):
            raise TstError(f"Line {number} of {path} is not one JSON object.")
        yield number, fields


def _read_workbook(path: Path) -> Iterator[Record]:
    """Read only the first sheet that holds anything."""
    import openpyxl

    try:
        with path.open("rb") as file:
            with zipfile.ZipFile(file) as zipped:
                check_file_size(sum(part.file_size for part in zipped.infolist()), path)
            with warnings.catch_warnings():
                # About styles and extensions, which are not read.
                warnings.simplefilter("ignore")
                book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            for sheet in book.worksheets:
                # Some programs record a wrong size, which would cut rows off.
                sheet.reset_dimensions()
            filled = [sheet for sheet in book.worksheets if any(map(any, sheet.values))]
            if len(filled) > 1:
                message = f"{path} has {len(filled)} sheets. Only {filled[0].title!r} is read."
                warnings.warn(message, stacklevel=1)
            for number, values in enumerate(filled[0].values if filled else (), start=1):
                yield Record(number, [_as_text(value) for value in values], tuple(values))
    except OSError as error:
        raise TstError(f"Cannot read {path}: {error.strerror or error}.") from error
    except (zipfile.BadZipFile, KeyError, ParseError) as error:
        raise TstError(f"{path} is damaged, or is not an xlsx workbook.") from error


def _as_text(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    return "" if value is None else str(value)
