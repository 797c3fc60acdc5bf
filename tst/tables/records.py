"""Defines a table's row, and reads those of JSON, JSON Lines and Parquet files."""

import json
import math
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from tst.errors import TstError
from tst.tables.limits import MAX_JSON_BYTES, MAX_ROW_CHARACTERS, check_file_size, too_long
from tst.tables.user_file import UserFile

_BLOCKS_OF_A_ROW, _ROWS_PER_BATCH = 10, 8


class Record(NamedTuple):
    """One row of a file, with its cells as text."""

    # The line that it starts on, or its row.
    number: int
    cells: list[str]
    # With their types, if the format has any: by key, or by place in a workbook.
    values: dict[str, Any] | tuple[Any, ...] | None = None


# Yields all the rows of a file, afresh at each call.
Reader = Callable[[], Iterable[Record]]


class Structure(str):
    """A cell that holds an object or a list, written as JSON."""


def as_text(value: Any) -> str:
    """Return a typed value as a cell. One that is missing is empty."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, list | dict):
        return Structure(json.dumps(value, ensure_ascii=False, default=str))
    return value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value)


def fold(name: str) -> str:
    """Return a name or label in a form that matches whatever its case, spacing and Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", name).lower().split())


def is_one_document(file: UserFile) -> bool:
    """Tell whether a JSON file is one array or object, and not an object on each line."""
    start = "".join(islice(file.pieces(), _BLOCKS_OF_A_ROW)).removeprefix("\ufeff").strip()
    if file.suffix != ".json" or not start.startswith("{"):
        return start.startswith("[") or (file.suffix == ".json" and bool(start))
    first, _, others = start.replace("\r", "\n").partition("\n")
    try:
        content = json.loads(first)
    except (ValueError, RecursionError):
        return True
    return not others and _rows_in(content, ()) is not None


def json_reader(file: UserFile, names: Collection[str]) -> Reader:
    """Return what yields the keys of all the objects as a header, and then the objects.

    `names` are the likely headings, folded.
    """
    document = _read_document(file, names) if is_one_document(file) else None
    keys = list({key: None for _, fields in document or _read_lines(file) for key in fields})
    return lambda: _as_records(keys, document or _read_lines(file))


def read_parquet_records(file: UserFile) -> Iterator[Record]:
    """Yield the columns' names as a header, and then the rows."""
    import pyarrow.parquet

    with file.open() as content:
        try:
            table = pyarrow.parquet.ParquetFile(content)
            groups = list(map(table.metadata.row_group, range(table.num_row_groups)))
            check_file_size(sum(group.total_byte_size for group in groups), file.name)
            if any(one.total_byte_size > MAX_ROW_CHARACTERS * one.num_rows > 0 for one in groups):
                raise too_long(f"A row of {file.name}", MAX_ROW_CHARACTERS)
            names = list(_unique((name, None) for name in table.schema_arrow.names))
            # pandas saves an index that counts evenly as a range, and not as a column.
            ranges = {
                str(one["name"]): range(one["start"], one["stop"], one["step"])
                for one in (table.schema_arrow.pandas_metadata or {}).get("index_columns", [])
                if isinstance(one, dict) and one["name"] not in (None, *names)
            }
            ids = {name: one for name, one in ranges.items() if len(one) == table.metadata.num_rows}
            rows = (
                (place + 1, {name: one[place] for name, one in ids.items()} | row)
                for place, row in enumerate(_parquet_rows(table, file.name))
            )
            yield from _as_records([*ids, *names], rows)
        except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
            raise TstError(f"Cannot read {file.name} as Parquet: {error}") from error


def _parquet_rows(table: Any, name: str) -> Iterator[dict[str, Any]]:
    """A few at a time, since one long value may be stored once for many rows."""
    for batch in table.iter_batches(_ROWS_PER_BATCH, use_threads=False):
        if batch.nbytes > MAX_ROW_CHARACTERS * _ROWS_PER_BATCH:
            raise too_long(f"A row of {name}", MAX_ROW_CHARACTERS)
        yield from batch.to_pylist()


def _as_records(keys: list[str], rows: Iterable[tuple[int, dict[str, Any]]]) -> Iterator[Record]:
    yield Record(0, keys, {})
    for number, fields in rows:
        yield Record(number, [as_text(fields.get(key)) for key in keys], fields)


def _read_lines(file: UserFile) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in enumerate(file.lines(), start=1):
        fault = f"Line {number} of {file.name} is not one JSON object"
        fields = _parse(line, fault, is_line=True) if line.strip() else {}
        if not isinstance(fields, dict):
            raise TstError(f"{fault}.")
        yield number, fields


def _read_document(file: UserFile, names: Collection[str]) -> list[tuple[int, dict[str, Any]]]:
    if file.is_larger_than(MAX_JSON_BYTES):
        raise TstError(
            f"{file.name} holds more than the limit of {MAX_JSON_BYTES // 10**6} MB for one JSON "
            "document. Save it as JSON Lines."
        )
    text = "".join(file.pieces()).removeprefix("\ufeff")
    content = _parse(text, f"{file.name} is not valid JSON", is_line=False)
    rows = _rows_in(content, names)
    rows = [content] if rows is None else rows
    if not rows:
        raise TstError(f"{file.name} is empty.")
    for number, fields in enumerate(rows, start=1):
        if not isinstance(fields, dict):
            raise TstError(f"Item {number} of {file.name} is not a JSON object.")
    return list(enumerate(rows, start=1))


def _rows_in(content: Any, names: Collection[str]) -> list[Any] | None:
    """The rows of an array, of `{"data": [...]}`, or of a table as pandas saves it by column."""
    if isinstance(content, list):
        return [{"text": row} if isinstance(row, str | None) else row for row in content]
    if not isinstance(content, dict) or not content:
        return None
    first, *others = values = list(content.values())
    if not others and isinstance(first, list) and all(isinstance(row, dict) for row in first):
        return first
    is_by_key = all(isinstance(one, dict) and one.keys() == first.keys() for one in values)
    if is_by_key or all(isinstance(one, list) and len(one) == len(first) for one in values):
        import pandas as pd

        is_by_row = is_by_key and (
            all(map(str.isdigit, content)) or any(fold(key) in names for key in first)
        )
        orient = "index" if is_by_row else "columns"
        frame = pd.DataFrame.from_dict(content, orient, dtype=object)
        # Rows that are merely counted need no column for that.
        is_counted = list(map(str, frame.index)) == list(map(str, range(len(frame))))
        named = frame if is_counted else frame.reset_index(allow_duplicates=True)
        return list(named.to_dict("records"))
    return None


def _parse(text: str, fault: str, is_line: bool) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_unique)
    except json.JSONDecodeError as error:
        place = (
            f"column {error.pos + 1}" if is_line else f"line {error.lineno} column {error.colno}"
        )
        raise TstError(f"{fault}: {error.msg}: {place}.") from error
    except (ValueError, RecursionError) as error:
        raise TstError(f"{fault}: {error}.") from error


def _unique(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(listed := list(pairs))
    if len(fields) < len(listed):
        raise ValueError(f"it has {Counter(key for key, _ in listed).most_common(1)[0][0]!r} twice")
    return fields
