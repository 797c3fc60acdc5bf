"""Rewrites a file of lines or a table, a batch at a time."""

import io
import logging
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import IO, TypeVar

from tqdm import tqdm

from tst.corpus.labelled import TEXT_NAMES, find_text_column
from tst.errors import TstError
from tst.methods.interface import Rewrite
from tst.methods.model import check_one_line
from tst.storage.files import atomic_file
from tst.tables.decoding import open_text
from tst.tables.limits import MAX_TEXT_CHARACTERS, check_text_length
from tst.tables.records import JSON_LINES, WORKBOOKS, delimiter_of
from tst.tables.table import fold, open_table
from tst.tables.writing import Extended, write_delimited, write_json_lines, write_workbook

T = TypeVar("T")
RewriteAll = Callable[[list[str]], list[Rewrite]]
_ADDED = ("rewrite", "probability", "status")
_ROWS_PER_BATCH = 128
_log = logging.getLogger(__name__)


def rewrite_lines(rewrite: RewriteAll, path: Path | None, out: Path | None) -> None:
    """Write a rewrite of each line of `path` to `out`, keeping the line ends.

    None stands for standard input or output.
    """
    with _reading(path) as file, _writing(out, "utf-8") as written:
        lines = _read_lines(file, path or "standard input")
        # Someone typing waits for each answer.
        size = 1 if file.isatty() else _ROWS_PER_BATCH
        pairs = _rewrite_in_batches(rewrite, lines, _without_end, size)
        for number, (line, one) in enumerate(pairs, start=1):
            check_one_line(one.text, f"line {number}")
            written.write(one.text + line[len(_without_end(line)) :])
            written.flush()


def rewrite_table(rewrite: RewriteAll, path: Path, column: str | None, out: Path | None) -> None:
    """Write the table at `path` to `out`, adding each row's rewrite, probability and status.

    The texts' `column` is guessed if it is None. The output's format follows the name of `out`, or
    the input's if it goes to standard output.
    """
    with open_table(path, [column] if column else TEXT_NAMES) as table:
        sample = list(islice(table.rows, _ROWS_PER_BATCH))
        place = find_text_column(table, [row.cells for row in sample], column)
        if place is None:
            raise TstError(
                f"Cannot tell the text in {path}. {table.list_columns()} Give --text-column."
            )
        if not column and len(table.header[place].split()) > 3:
            raise TstError(f"{path} seems to have no header. Add one, or pipe in plain lines.")
        _log.info(f"Text is column {table.header[place]!r}.")
        taken, suffix = {fold(name) for name in table.header}, ""
        while taken & {name + suffix for name in _ADDED}:
            suffix += "_new"
        names = [name + suffix for name in _ADDED]
        pairs = _rewrite_in_batches(
            rewrite, chain(sample, table.rows), lambda row: row.cells[place], _ROWS_PER_BATCH
        )
        rows = (
            Extended(row, [text, probability and round(probability, 4), status])
            for row, (text, probability, status) in pairs
        )
        kind = (out or path).suffix.lower()
        if out and kind in WORKBOOKS:
            with atomic_file(out) as partial, partial.open("wb") as workbook:
                write_workbook(workbook, table, names, rows)
        elif kind in JSON_LINES:
            with _writing(out, "utf-8") as file:
                write_json_lines(file, table, names, rows)
        else:
            is_same_kind = kind == path.suffix.lower() and kind not in WORKBOOKS
            delimiter = delimiter_of(path) if is_same_kind else "\t" if kind == ".tsv" else ","
            # Excel needs the byte order mark to read UTF-8, so an input that had one keeps it.
            with _writing(out, "utf-8" if _is_plain_utf8(path) else "utf-8-sig") as file:
                write_delimited(file, table, names, rows, delimiter)


def _rewrite_in_batches(
    rewrite: RewriteAll, rows: Iterable[T], text_of: Callable[[T], str], size: int
) -> Iterator[tuple[T, Rewrite]]:
    remaining, counts = iter(rows), Counter[str]()
    with tqdm(desc="rewriting", unit="row", delay=2, mininterval=2, disable=size == 1) as bar:
        while batch := list(islice(remaining, size)):
            for number, row in enumerate(batch, start=counts.total() + 1):
                check_text_length(text_of(row), f"Row {number}")
            rewrites = rewrite([text_of(row) for row in batch])
            counts.update(one.status for one in rewrites)
            yield from zip(batch, rewrites, strict=True)
            bar.update(len(batch))
    _log.info(", ".join(f"{count:,} {status}" for status, count in counts.items()) or "No rows.")


def _without_end(line: str) -> str:
    return line.rstrip("\r\n")


def _read_lines(file: IO[str], name: object) -> Iterator[str]:
    try:
        yield from iter(lambda: file.readline(MAX_TEXT_CHARACTERS + len("\r\n")), "")
    except UnicodeDecodeError as error:
        raise TstError(f"{name} is not UTF-8. For other encodings, name the file.") from error


def _is_plain_utf8(path: Path) -> bool:
    if path.suffix.lower() in WORKBOOKS:
        return False
    with open_text(path) as file, path.open("rb") as raw:
        return file.encoding == "utf-8-sig" and raw.read(1) != b"\xef"


@contextmanager
def _reading(path: Path | None) -> Iterator[IO[str]]:
    if path:
        with open_text(path) as file:
            yield file
    else:
        yield _as_utf8(sys.stdin, "utf-8-sig")


@contextmanager
def _writing(path: Path | None, encoding: str) -> Iterator[IO[str]]:
    if path:
        with atomic_file(path) as partial, partial.open("w", encoding=encoding, newline="") as file:
            yield file
    else:
        yield _as_utf8(sys.stdout, "utf-8")


def _as_utf8(stream: IO[str], encoding: str) -> IO[str]:
    """Set a standard stream's encoding whatever the locale, and leave line ends as they are."""
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(encoding=encoding, errors="strict", newline="")
    return stream
