"""Writes a user's table with columns added, a row at a time, as CSV, TSV, JSON Lines or xlsx."""

import csv
import json
from collections.abc import Iterable, Sequence
from typing import IO, Any, NamedTuple

from tst.tables.records import Record
from tst.tables.table import Table, as_inert_cell


class Extended(NamedTuple):
    """A row as it was read, and the cells that are added to it."""

    record: Record
    added: Sequence[str | float | None]


def write_delimited(
    file: IO[str], table: Table, names: list[str], rows: Iterable[Extended], delimiter: str
) -> None:
    """Write the table's title, its header with `names` added, and `rows`, as CSV or TSV."""
    writer = csv.writer(file, delimiter=delimiter)
    writer.writerows([*(record.cells for record in table.title), [*table.header, *names]])
    for record, added in rows:
        inert = [as_inert_cell(cell) if isinstance(cell, str) else cell for cell in added]
        writer.writerow([*record.cells, *inert])


def write_json_lines(
    file: IO[str], table: Table, names: list[str], rows: Iterable[Extended]
) -> None:
    """Write each row as a JSON object, with its added cells under the keys `names`."""
    for record, added in rows:
        is_object = isinstance(record.values, dict)
        fields = record.values if is_object else dict(zip(table.header, record.cells, strict=True))
        extended = fields | dict(zip(names, added, strict=True))
        file.write((json.dumps(extended, ensure_ascii=False) if fields else "") + "\n")


def write_workbook(
    file: IO[bytes], table: Table, names: list[str], rows: Iterable[Extended]
) -> None:
    """Write the table's title, its header with `names` added, and `rows`, as one xlsx sheet."""
    import openpyxl
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()

    def as_cell(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        # The format's own escape for control characters.
        cell = WriteOnlyCell(
            sheet, ILLEGAL_CHARACTERS_RE.sub(lambda x: f"_x{ord(x[0]):04X}_", value)
        )
        cell.data_type = "s"  # never a formula
        return cell

    for cells in (*(record.cells for record in table.title), [*table.header, *names]):
        sheet.append([as_cell(cell) for cell in cells])
    for record, added in rows:
        values = record.values if isinstance(record.values, tuple) else record.cells
        padded = [*values, *[None] * len(table.header)][: len(table.header)]
        sheet.append([as_cell(value) for value in (*padded, *added)])
    book.save(file)
