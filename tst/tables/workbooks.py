"""Reads one sheet of an xlsx workbook."""

import io
import logging
import re
import warnings
import zipfile
import zlib
from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any

from tst.config import describe_unknown
from tst.errors import TstError
from tst.tables.limits import (
    MAX_TEXT_CHARACTERS,
    MAX_WORKBOOK_CELLS,
    MAX_WORKBOOK_ROWS,
    check_file_size,
    too_long,
)
from tst.tables.records import Record, as_text, fold
from tst.tables.user_file import UserFile

_BLOCK_BYTES = 8 * MAX_TEXT_CHARACTERS
_EARLY_ROWS = 20
_UNCOMPUTED = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")
_log = logging.getLogger(__name__)


def read_workbook_records(file: UserFile, names: Collection[str]) -> list[Record]:
    """Return the rows of the chosen sheet, or else of the first that holds a table.

    `names` are the likely headings, folded.
    """
    import openpyxl

    try:
        with file.open() as content, warnings.catch_warnings():
            # About styles and extensions, which are not read.
            warnings.simplefilter("ignore")
            _check_parts(content, file.name)
            sheets = openpyxl.load_workbook(content, read_only=True, data_only=True).worksheets
            for sheet in sheets:
                # Some programs record a wrong size, which would cut rows off.
                sheet.reset_dimensions()
            chosen = _choose(sheets, file, names)
            rows = dict(_filled_rows(chosen, file.name)) if chosen else {}
    except (zipfile.BadZipFile, KeyError, SyntaxError, ValueError, TypeError, IndexError) as error:
        raise TstError(f"{file.name} is damaged, or is not an xlsx workbook.") from error
    numbers = range(1, max(rows, default=0) + 1)
    typed = (tuple(map(_unescaped, rows.pop(number, ()))) for number in numbers)
    return [Record(number, list(map(as_text, row)), row) for number, row in enumerate(typed, 1)]


def _check_parts(content: io.BufferedIOBase, name: str) -> None:
    """Unpacked a block at a time, since openpyxl would hold a huge cell whole."""
    has_uncomputed = False
    with zipfile.ZipFile(content) as zipped:
        check_file_size(sum(part.file_size for part in zipped.infolist()), name)
        for path in (one for one in zipped.namelist() if one.endswith(".xml")):
            with zipped.open(path) as part:
                try:
                    while block := part.read(_BLOCK_BYTES):
                        if len(block) == _BLOCK_BYTES and b"<" not in block:
                            raise too_long(f"A cell of {name}", MAX_TEXT_CHARACTERS)
                        has_uncomputed = has_uncomputed or bool(_UNCOMPUTED.search(block))
                except zlib.error as error:
                    raise zipfile.BadZipFile from error
    if has_uncomputed:
        _log.warning(f"Some formulas in {name} have no saved value, and are read as empty.")


def _choose(sheets: list[Any], file: UserFile, names: Collection[str]) -> Any:
    if (wanted := file.options.sheet) is not None:
        for sheet in sheets:
            if fold(sheet.title) == fold(wanted):
                return sheet
        titles = [sheet.title for sheet in sheets]
        raise TstError(f"{file.name}: {describe_unknown('sheet', wanted, titles)}")
    if len(sheets) == 1:
        return sheets[0]
    early = {
        sheet: [row for _, row in islice(_filled_rows(sheet, file.name), _EARLY_ROWS)]
        for sheet in sheets
    }
    filled = [sheet for sheet in sheets if early[sheet]]

    def is_table(sheet: Any) -> bool:
        rows = [[x for x in row if x is not None] for row in early[sheet]]
        is_named = any(fold(str(x)) in names for row in rows for x in row)
        is_wide = sum(len(row) > 1 for row in rows) > 1
        return sheet.sheet_state == "visible" and (is_named or is_wide or len(rows) == _EARLY_ROWS)

    chosen = max(filled, key=is_table, default=None)
    if chosen and len(filled) > 1:
        _log.warning(
            f"{file.name} has {len(filled)} sheets. Only {chosen.title!r} is read; --sheet picks "
            "another."
        )
    return chosen


def _filled_rows(sheet: Any, name: str) -> Iterator[tuple[int, tuple[Any, ...]]]:
    """With their numbers. The limit is checked on the way, since a small file can span much."""
    widest, rows = 0, enumerate(sheet.values, start=1)
    for number, row in islice(rows, MAX_WORKBOOK_ROWS):
        if not row or (row[-1] is None and row.count(None) == len(row)):
            continue
        if row[-1] is None:
            # Formatting pads a row with up to 16,384 empty cells, which are not gone through.
            filled = (place for place, value in enumerate(row) if value is not None)
            row = row[: 1 + max(islice(filled, len(row) - row.count(None)))]
        if number * (widest := max(widest, len(row))) > MAX_WORKBOOK_CELLS:
            raise TstError(
                f"{name} reaches row {number:,} and column {widest:,}, past the limit of "
                f"{MAX_WORKBOOK_CELLS:,} cells. Delete any stray cell, or save it as CSV."
            )
        yield number, row
    if next(rows, None):
        raise TstError(f"{name} has more than the limit of {MAX_WORKBOOK_ROWS:,} rows.")


def _unescaped(value: Any) -> Any:
    if not isinstance(value, str) or "_x" not in value:
        return value
    from openpyxl.utils.escape import unescape

    # An emoji is escaped as two halves.
    return unescape(value).encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
