"""Rewrites a file of lines or a table. It is checked first, and a killed job goes on later."""

import io
import json
import logging
import select
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar, cast

from tqdm import tqdm

from tst.api.destinations import check_destination
from tst.api.requests import RewriteBatch, Rewriting, warn_of
from tst.errors import TstError
from tst.methods.interface import Rewrite
from tst.methods.model import check_one_line
from tst.methods.typed import Outcome, Reason
from tst.storage.cache import remembered_in
from tst.storage.digests import digest_value
from tst.tables.columns import TEXT_NAMES, Columns
from tst.tables.limits import MAX_TEXT_CHARACTERS
from tst.tables.table import TABLES, Table, check_sheet, fold, read_table
from tst.tables.user_file import (
    FileOptions,
    UserFile,
    lines_as_they_come,
    open_user_file,
    spooled,
    suffix_of,
)
from tst.tables.writing import Extended, check_fits, check_format, text_output, write_table
from tst.text.markup import CodeLines

T = TypeVar("T")
_ADDED = ("rewrite", "probability", "status")
_STANDARD_INPUT = "standard input"
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Job:
    """Where the texts come from and go. None stands for standard input or output."""

    path: Path | None
    out: Path | None
    text_column: str | None
    options: FileOptions
    # A kill loses at most so many rows' work.
    rows_per_batch: int
    alternatives: int = 1
    asks_quality: bool = False

    def columns(self, shows_quality: bool) -> list[str]:
        """Return the names of the columns that a table gains."""
        names = [*_ADDED, "quality"] if shows_quality or self.asks_quality else list(_ADDED)
        ranks = range(2, self.alternatives + 1)
        return names + [f"{name}_{rank}" for rank in ranks for name in ("rewrite", "quality")]


def rewrite_file(job: Job, open_model: Callable[[], Rewriting], identity: object) -> None:
    """Check the input, and only then load the model and rewrite it.

    `identity` is all that a rewrite depends on besides its text. By it a rerun finds its work.
    """
    is_table = bool(job.text_column or (job.path and suffix_of(job.path) in TABLES))
    _check_output(job, is_table)
    with ExitStack() as stack:
        file = None
        if job.path:
            file = stack.enter_context(open_user_file(job.path, job.options))
        elif is_table:
            file = stack.enter_context(spooled(_input(), "in.csv", _STANDARD_INPUT, job.options))
        if file and is_table:
            table, place = _check_table(file, job)
            rewrite, shows_quality = open_model()
            with _rewriting(job, rewrite, identity) as batches:
                _rewrite_table(table, place, job.columns(shows_quality), batches, job)
        else:
            groups = _check_lines(file, job)
            with _rewriting(job, open_model().rewrite, identity) as batches:
                _rewrite_lines(groups, batches, job)


class _Batches:
    """Rewrites batches of texts, counts them, and keeps them in `journal` if there is one."""

    def __init__(
        self, rewrite: RewriteBatch, journal: Path | None, identity: object, bar: tqdm
    ) -> None:
        self._rewrite, self._journal, self._identity = rewrite, journal, digest_value(identity)
        self.statuses, self.reasons = Counter[str](), Counter[Reason]()
        self.found_done, self._bar = 0, bar

    def __call__(self, texts: list[str]) -> list[Rewrite]:
        outcomes = self._remembered(self._journal, texts) if self._journal else self._rewrite(texts)
        self.statuses.update(one.rewrite.status for one in outcomes)
        self.reasons.update(reason for one in outcomes for reason in one.reasons)
        self._bar.update(len(texts))
        return [one.rewrite for one in outcomes]

    def _remembered(self, journal: Path, texts: list[str]) -> list[Outcome]:
        def compute(_: list[str]) -> list[list[Any]]:
            self.found_done -= len(texts)
            return [[(one.as_json(), reasons) for one, reasons in self._rewrite(texts)]]

        self.found_done += len(texts)
        # It holds the user's text, and the output may be private.
        journal.touch(0o600)
        key = json.dumps([self._identity, self.statuses.total(), texts])
        (kept,) = remembered_in(journal, [key], compute)
        return [Outcome(Rewrite.from_json(rewrite), reasons) for rewrite, reasons in kept]


@contextmanager
def _rewriting(job: Job, rewrite: RewriteBatch, identity: object) -> Iterator[_Batches]:
    out = job.out and job.out.resolve()
    journal = out and out.with_name(f".{out.name[:200]}.unfinished")
    is_typed = not job.path and sys.stdin.isatty()
    with tqdm(desc="rewriting", unit="row", delay=2, mininterval=2, disable=is_typed) as bar:
        yield (batches := _Batches(rewrite, journal, identity, bar))
    if journal:
        journal.unlink(missing_ok=True)
    if batches.found_done:
        _log.info(f"{batches.found_done:,} rows were done by an earlier run.")
    warn_of(batches.reasons)
    _log.info(", ".join(f"{n:,} {status}" for status, n in batches.statuses.items()) or "No rows.")


def _check_output(job: Job, is_table: bool) -> None:
    if job.path and not job.path.exists():
        raise TstError(f"There is no file {job.path}.")
    if not job.out:
        return
    if job.out.exists():
        if not job.out.is_file():
            raise TstError(f"{job.out} is not a plain file. Name a file, or leave out --out.")
        read = job.path or Path("/dev/stdin")
        if read.exists() and job.out.samefile(read):
            raise TstError(f"{job.out} is the input, which would be lost. Name another file.")
    check_destination(job.out, [])
    check_format(job.out, is_table)


def _check_table(file: UserFile, job: Job) -> tuple[Table, int]:
    """Returns the table, and the place of its texts. Every row has been read once."""
    table = read_table(file, [job.text_column] if job.text_column else TEXT_NAMES)
    columns = Columns(table, first=1000)
    if (place := columns.of_texts(job.text_column)) is None:
        raise TstError(
            f"Cannot tell the text in {file.name}. {table.list_columns()} Give --text-column."
        )
    table = table if job.text_column else columns.with_true_header(place)
    check_fits(table, len(job.columns(shows_quality=True)), job.out)
    for row in table.rows:
        table.text_in(row, place)
    _log.info(f"Text is column {table.header[place] if table.has_header else place + 1!r}.")
    return table, place


def _rewrite_table(table: Table, place: int, names: list[str], rewrite: _Batches, job: Job) -> None:
    taken, suffix = {fold(name) for name in table.header}, ""
    while taken & {name + suffix for name in names}:
        suffix += "_new"
    rows = (
        Extended(row, _cells(one, len(names)))
        for batch in _in_batches(table.rows, job.rows_per_batch)
        for row, one in zip(batch, rewrite([row.cells[place] for row in batch]), strict=True)
    )
    write_table(table, [name + suffix for name in names], rows, job.out)


def _cells(rewrite: Rewrite, count: int) -> list[str | float | None]:
    cells: list[str | float | None] = [*rewrite, rewrite.quality]
    cells += [cell for one in rewrite.alternatives[1:] for cell in (one.text, one.quality)]
    cells = [round(cell, 4) if isinstance(cell, float) else cell for cell in cells]
    return (cells + [None] * count)[:count]


def _check_lines(file: UserFile | None, job: Job) -> Iterable[Iterable[str]]:
    """Returns the lines in groups, each of which can be read without waiting."""
    if file:
        check_sheet(file)
        for number, line in enumerate(file.lines(MAX_TEXT_CHARACTERS), start=1):
            _check_no_tab(line, number, job)
        return [file.lines(MAX_TEXT_CHARACTERS)]
    if job.options.sheet:
        raise TstError("--sheet is for workbooks. Name the file.")
    encoding = job.options.encoding or "utf-8"
    groups = lines_as_they_come(_input(), encoding, _STANDARD_INPUT, MAX_TEXT_CHARACTERS)
    every = chain(list(islice(groups, _has_input())), groups)
    # No one waits for a file's lines, and a rerun must find the same batches.
    return [chain.from_iterable(every)] if job.out else every


def _rewrite_lines(groups: Iterable[Iterable[str]], rewrite: _Batches, job: Job) -> None:
    document, number, code, first = CodeLines(), 0, 0, 0
    with text_output(job.out, "utf-8") as written:
        for lines in (x for group in groups for x in _in_batches(group, job.rows_per_batch)):
            texts = [line.rstrip("\r\n") for line in lines]
            shown = ["" if document.is_code(text) else text for text in texts]
            for line, text, seen, one in zip(lines, texts, shown, rewrite(shown), strict=True):
                is_new, number = one.status == "rewritten", number + 1
                rewritten = "\t".join([one.text, *(x.text for x in one.alternatives[1:])])
                check_one_line(rewritten, f"line {number}")
                _check_no_tab(text, number, job)
                written.write(rewritten + line[len(text) :] if is_new else line)
                if seen != text:
                    code, first = code + 1, first or number
            written.flush()
    # One stray fence among separate texts would otherwise end the rewriting unexplained.
    if code:
        _log.info(f"Lines in blocks of code were left alone: {code:,}, from line {first}.")


def _check_no_tab(line: str, number: int, job: Job) -> None:
    if job.alternatives > 1 and "\t" in line:
        raise TstError(f"Line {number} has a tab, and tabs separate the alternatives. Use a table.")


def _in_batches(rows: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(rows)
    return iter(lambda: list(islice(remaining, size)), [])


def _has_input() -> bool:
    """What has come already is checked before the model loads. Windows cannot tell."""
    try:
        return bool(select.select([sys.stdin], [], [], 0.1)[0])
    except OSError:
        return False


def _input() -> io.BufferedIOBase:
    return cast(io.BufferedIOBase, sys.stdin.buffer)
