"""Writes a user's table with columns added, in the format that the output's name asks for."""

import csv
import gzip
import io
import json
import logging
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain, count, islice
from pathlib import Path
from typing import IO, Any, NamedTuple, cast
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from tst.errors import TstError
from tst.storage.files import atomic_file
from tst.tables.limits import MAX_WORKBOOK_ROWS
from tst.tables.records import Record, Structure, as_text, is_one_document
from tst.tables.table import KEYED, TABLES, Table, as_inert_cell
from tst.tables.user_file import JSON, PARQUET, WORKBOOKS, suffix_of

_NEVER_WRITTEN = (
    ".xls .xlsb .ods .numbers .feather .arrow .orc .avro .pkl .pickle .h5 .hdf5 .db .sqlite .dta "
    ".sav .zip .bz2 .xz .zst .7z .tar .tgz .doc .docx .odt .rtf .pdf"
)
_NOT_FOR_TABLES = (".html", ".htm", ".xml", ".yaml", ".yml", ".md")
# Excel's limits.
_MOST_COLUMNS, _MOST_CHARACTERS = 16_384, 32_767
# What XML cannot hold, and what would be read as the format's own escape for that.
_TO_ESCAPE = re.compile("[\0-\b\v\f\x0e-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9a-fA-F]{4}_)")
_TIME = re.compile(rb"<dcterms:.*?</dcterms:\w+>")
_log = logging.getLogger(__name__)


class Extended(NamedTuple):
    """A row as it was read, and the cells that are added to it."""

    record: Record
    added: Sequence[str | float | None]


def check_format(out: Path, is_table: bool) -> None:
    """Refuse an output whose name promises a format that would not be written."""
    suffix = suffix_of(out)
    if suffix in _NEVER_WRITTEN.split() or suffix in (_NOT_FOR_TABLES if is_table else ()):
        known = ".csv, .tsv, .json, .jsonl, .xlsx or .parquet" if is_table else ".txt"
        raise TstError(f"Cannot write {suffix} files such as {out}. Use {known}.")
    if not is_table and suffix in TABLES:
        raise TstError(f"Plain lines are written as plain lines, not as {suffix}. Use .txt.")


def check_fits(table: Table, added: int, out: Path | None) -> None:
    """Refuse a table that the format of `out` cannot hold whole."""
    if not out or suffix_of(out) not in WORKBOOKS:
        return
    if len(table.header) + added > _MOST_COLUMNS:
        raise TstError(f"A workbook holds at most {_MOST_COLUMNS:,} columns. Use .csv.")
    if beyond := next(islice(table.records(), MAX_WORKBOOK_ROWS, None), None):
        raise TstError(
            f"A workbook holds at most {MAX_WORKBOOK_ROWS:,} rows, so not row {beyond.number:,}. "
            "Use .csv."
        )
    for record in table.records():
        for cell in record.cells:
            _escaped(cell, record.number)


def write_table(table: Table, names: list[str], rows: Iterable[Extended], out: Path | None) -> None:
    """Write `rows`, whose added cells are called `names`. None is standard output."""
    own = table.file.suffix
    kind = suffix_of(out) if out else own if own in JSON else ".tsv" if own == ".tsv" else ".csv"
    if kind in KEYED and any(any(record.cells) for record in table.title):
        _log.warning(
            f"A {kind} file has no place for the rows above the header. They are left out."
        )
    if out and kind in (*WORKBOOKS, PARQUET):
        with _binary_output(out) as file:
            (_write_parquet if kind == PARQUET else _write_workbook)(file, table, names, rows)
    elif kind in JSON:
        # As at the release, a .json file from any other table has an object on each line.
        is_document = own == PARQUET or (own in JSON and is_one_document(table.file))
        with text_output(out, "utf-8") as text:
            _write_json(text, table, names, rows, is_array=kind == ".json" and is_document)
    else:
        is_same_kind = table.delimiter and (kind == own or not out)
        delimiter = str(table.delimiter) if is_same_kind else "\t" if kind == ".tsv" else ","
        # Excel needs the byte order mark to read UTF-8, so only an input without one loses it.
        is_plain = own == PARQUET or (own not in WORKBOOKS and table.file.is_plain_utf8)
        with text_output(out, "utf-8" if is_plain else "utf-8-sig") as text:
            _write_delimited(text, table, names, rows, delimiter)


@contextmanager
def text_output(path: Path | None, encoding: str) -> Iterator[IO[str]]:
    """Yield the file to write. Half an emoji is written as an escape, as JSON has it."""
    options: dict[str, Any] = {"errors": "backslashreplace", "newline": ""}
    if path:
        with _binary_output(path) as file, io.TextIOWrapper(file, encoding, **options) as text:
            yield text
    else:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", **options)
        yield sys.stdout


@contextmanager
def _binary_output(path: Path) -> Iterator[IO[bytes]]:
    with atomic_file(path) as partial, partial.open("wb") as file, ExitStack() as stack:
        if path.suffix.lower() == ".gz":
            # With no name and no time, the same rows give the same bytes.
            yield cast(IO[bytes], stack.enter_context(gzip.GzipFile("", "wb", 6, file, mtime=0)))
        else:
            yield file


def _top_rows(table: Table, names: list[str]) -> list[Extended]:
    header = Extended(Record(len(table.title) + 1, table.header), names)
    return [*(Extended(record, []) for record in table.title), header] if table.has_header else []


def _values_of(record: Record) -> list[Any]:
    """Each cell with its type, or as text if it has none."""
    typed = record.values if isinstance(record.values, tuple) else record.cells
    return [*typed, *[None] * len(record.cells)][: len(record.cells)]


def _write_delimited(
    file: IO[str], table: Table, names: list[str], rows: Iterable[Extended], delimiter: str
) -> None:
    """Cells of a CSV file stay as they are. Those that were typed as text are kept from running."""
    writer = csv.writer(file, delimiter=delimiter)
    for record, added in chain(_top_rows(table, names), rows):
        cells, fields = record.cells, record.values
        if not table.delimiter:
            typed = (
                map(fields.get, table.header) if isinstance(fields, dict) else _values_of(record)
            )
            pairs = zip(cells, typed, strict=True)
            cells = [
                as_inert_cell(cell) if isinstance(x, str | bytes) else cell for cell, x in pairs
            ]
        writer.writerow([*cells, *(as_inert_cell(x) if isinstance(x, str) else x for x in added)])


def _write_json(
    file: IO[str], table: Table, names: list[str], rows: Iterable[Extended], is_array: bool
) -> None:
    keys = _distinct(table.header)
    file.write("[" * is_array)
    for place, (record, added) in enumerate(rows):
        values = record.values
        fields = values if isinstance(values, dict) else dict(zip(keys, record.cells, strict=True))
        extended = fields | dict(zip(names, added, strict=True))
        line = json.dumps(extended, ensure_ascii=False, default=as_text)
        file.write(f"{',' * bool(place)}\n{line}" if is_array else f"{line * bool(fields)}\n")
    file.write("\n]\n" * is_array)


def _distinct(header: list[str]) -> list[str]:
    """A heading that comes again gets a number, as pandas gives it."""
    taken, seen = set(header), dict[str, Iterator[int]]()
    keys = []
    for name in header:
        numbered = (f"{name}.{number}" for number in seen.get(name, ()))
        keys.append(next((key for key in numbered if key not in taken), name))
        seen.setdefault(name, count(1))
    return keys


def _write_parquet(
    file: IO[bytes], table: Table, names: list[str], rows: Iterable[Extended]
) -> None:
    """A column keeps its type if all its values share one, and is otherwise text."""
    import pyarrow
    import pyarrow.parquet

    def as_array(values: list[Any], cells: list[str]) -> Any:
        try:
            if not any(isinstance(cell, Structure) for cell in cells):
                return pyarrow.array(values)
        except (pyarrow.ArrowException, OverflowError, UnicodeError):
            pass
        pairs = zip(values, cells, strict=True)
        return pyarrow.array([None if x is None else _as_unicode(cell) for x, cell in pairs])

    listed = list(rows)
    if table.file.suffix == PARQUET:
        with table.file.open() as source:
            written = pyarrow.parquet.read_table(source)
    else:
        typed = [
            list(map(x.values.get, table.header)) if isinstance(x.values, dict) else _values_of(x)
            for x, _ in listed
        ]
        columns = [
            as_array([row[i] for row in typed], [record.cells[i] for record, _ in listed])
            for i in range(len(table.header))
        ]
        written = pyarrow.table(columns, list(map(_as_unicode, _distinct(table.header))))
    for place, name in enumerate(names):
        values = [added[place] for _, added in listed]
        written = written.append_column(name, as_array(values, list(map(str, values))))
    pyarrow.parquet.write_table(written, file)


def _as_unicode(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()


def _write_workbook(
    file: IO[bytes], table: Table, names: list[str], rows: Iterable[Extended]
) -> None:
    import openpyxl
    from openpyxl.cell import WriteOnlyCell

    # The work comes first: a kill would leave the rows in a temporary file of openpyxl's.
    listed = [*_top_rows(table, names), *rows]
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()

    def as_cell(value: Any, number: int) -> Any:
        if not isinstance(value, str):
            return value
        cell = WriteOnlyCell(sheet, _escaped(value, number))
        cell.data_type = "s"  # never a formula
        return cell

    try:
        for record, added in listed:
            sheet.append([as_cell(value, record.number) for value in (*_values_of(record), *added)])
        book.save(content := io.BytesIO())
    finally:
        # Left open on a full disk, it would print a traceback when it is collected.
        with suppress(Exception):
            sheet.close()
    file.write(_without_times(content))


def _without_times(book: io.BytesIO) -> bytes:
    """So that the same rows give the same bytes."""
    with ZipFile(book) as dated, ZipFile(content := io.BytesIO(), "w") as undated:
        for name in dated.namelist():
            part = dated.read(name)
            part = _TIME.sub(b"", part) if name == "docProps/core.xml" else part
            undated.writestr(ZipInfo(name), part, ZIP_DEFLATED)
    return content.getvalue()


def _escaped(text: str, number: int) -> str:
    escaped = _TO_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
    # Excel counts an emoji as two.
    if len(escaped.encode("utf-16-le")) > 2 * _MOST_CHARACTERS:
        raise TstError(
            f"Row {number} has a cell of over {_MOST_CHARACTERS:,} characters, which a workbook "
            "cannot hold. Use .csv."
        )
    return escaped
