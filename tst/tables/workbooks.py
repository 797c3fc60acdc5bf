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
from tst.tables.limits import MAX_TEXT_CHARACTERS, MAX_WORKBOOK_CELLS, check_file_size, too_long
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
            records = list(_records(chosen)) if chosen else []
    except (zipfile.BadZipFile, KeyError, SyntaxError, ValueError, TypeError) as error:
        raise TstError(f"{file.name} is damaged, or is not an xlsx workbook.") from error
    while records and not records[-1].cells:
        records.pop()
    if len(records) * max((len(one.cells) for one in records), default=0) > MAX_WORKBOOK_CELLS:
        raise TstError(f"{file.name} spans more than the limit of {MAX_WORKBOOK_CELLS:,} cells.")
    return records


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
    early = {
        sheet: list(islice((one.cells for one in _records(sheet) if one.cells), _EARLY_ROWS))
        for sheet in sheets
    }
    filled = [sheet for sheet in sheets if early[sheet]]

    def is_table(sheet: Any) -> bool:
        is_named = any(fold(cell) in names for row in early[sheet] for cell in row)
        is_wide = sum(sum(map(bool, row)) > 1 for row in early[sheet]) > 1
        return sheet.sheet_state == "visible" and (is_named or is_wide)

    chosen = max(filled, key=is_table, default=None)
    if chosen and len(filled) > 1:
        _log.warning(
            f"{file.name} has {len(filled)} sheets. Only {chosen.title!r} is read; --sheet picks "
            "another."
        )
    return chosen


def _records(sheet: Any) -> Iterator[Record]:
    from openpyxl.utils.escape import unescape

    for number, row in enumerate(sheet.values, start=1):
        # Formatting pads a row with up to 16,384 empty cells, which are not gone through.
        filled = (place for place, value in enumerate(row) if value is not None)
        width = 1 + max(islice(filled, len(row) - row.count(None)), default=-1)
        values = tuple(unescape(x) if isinstance(x, str) else x for x in row[:width])
        yield Record(number, list(map(as_text, values)), values)
