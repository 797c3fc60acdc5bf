"""Opens a user's file, which may be a pipe or compressed, and reads its lines as text."""

import codecs
import gzip
import io
import logging
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice
from math import inf
from pathlib import Path

from charset_normalizer import from_bytes

from tst.errors import TstError
from tst.tables.limits import MAX_ROW_CHARACTERS, MAX_TEXT_CHARACTERS, check_file_size, too_long

DELIMITED, JSON = (".csv", ".tsv"), (".jsonl", ".ndjson", ".json")
WORKBOOKS, PARQUET = (".xlsx", ".xlsm"), ".parquet"
# Left to choose among all, a detector misreads short files. The first that fits is taken.
_USUAL_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_BLOCK_BYTES, _BLOCKS_SEARCHED = 1 << 20, 256
_GZIP_MARK = b"\x1f\x8b"
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class FileOptions:
    """What `--encoding` and `--sheet` say."""

    encoding: str | None = None
    sheet: str | None = None
    # True if they are for several files. One in Unicode then keeps its own encoding.
    are_shared: bool = False

    def __post_init__(self) -> None:
        try:
            "a".encode(self.encoding or "utf-8")
        except (LookupError, ValueError) as error:
            raise TstError(
                f"There is no encoding {self.encoding!r}. Try a name such as cp1251 or gbk."
            ) from error

    def shared(self) -> "FileOptions":
        return replace(self, are_shared=True)


NO_OPTIONS = FileOptions()


def suffix_of(path: Path) -> str:
    """Return the suffix that names a file's format, which for `a.CSV.gz` is `.csv`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


class UserFile:
    """A file that can be read many times. `name` is what messages call it."""

    def __init__(self, path: Path, name: str, options: FileOptions) -> None:
        self._path, self.name, self.options = path, name, options
        self.suffix = suffix_of(path)

    @contextmanager
    def open(self) -> Iterator[io.BufferedIOBase]:
        """Yield its bytes, unpacked."""
        try:
            with self._path.open("rb") as file:
                # Not by its name: a pipe has none, and a browser may have unpacked the file.
                yield gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == _GZIP_MARK else file
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise TstError(f"{self.name} is a damaged gzip file.") from error
        except OSError as error:
            raise TstError(f"Cannot read {self.name}: {error.strerror or error}.") from error

    @cached_property
    def encoding(self) -> str:
        given, sample = self.options.encoding, self._sample()
        if given and (sample.isascii() or not self.options.are_shared):
            return codecs.lookup(given).name
        found = from_bytes(
            sample, cp_isolation=_USUAL_ENCODINGS, threshold=inf, preemptive_behaviour=False
        )
        fitting = {name for match in found for name in match.could_be_from_charset}
        encoding = next((name for name in _USUAL_ENCODINGS if name in fitting), None)
        if encoding in ("utf_8", "utf_16"):
            return encoding.replace("_", "-")
        if given:
            return given
        # Any other encoding would garble a line of UTF-8. Reading will name the line at fault.
        if b"\0" in sample or any(map(_is_surely_utf8, sample.splitlines())):
            return "utf-8"
        if not encoding:
            raise TstError(
                f"{self.name} is not text in UTF-8, UTF-16 or Windows-1252. Give --encoding."
            )
        _log.warning(
            f"{self.name} is not in Unicode, and is read as Windows-1252 (cp1252). If letters "
            "come out wrong, give --encoding."
        )
        return encoding

    @property
    def is_plain_utf8(self) -> bool:
        """Whether it is in UTF-8 with no byte order mark."""
        with self.open() as file:
            return self.encoding == "utf-8" and file.read(3) != codecs.BOM_UTF8

    def lines(self, limit: int = MAX_ROW_CHARACTERS) -> Iterator[str]:
        """Yield its lines with their ends, and refuse one of over `limit` characters."""
        return chain.from_iterable(_whole_lines(self.pieces(), self.name, limit))

    def pieces(self) -> Iterator[str]:
        """Yield its text, a block at a time."""
        return _decoded(self._blocks(), self.encoding, self.name)

    def is_larger_than(self, size: int) -> bool:
        with self.open() as file:
            file.seek(size)
            return bool(file.read(1))

    def _blocks(self) -> Iterator[bytes]:
        with self.open() as file:
            while block := file.read(_BLOCK_BYTES):
                check_file_size(file.tell(), self.name)
                yield block

    def _sample(self) -> bytes:
        """The first block that is not all ASCII, less any character that its end cuts."""
        blocks = islice(self._blocks(), _BLOCKS_SEARCHED)
        block = next((one for one in blocks if not one.isascii()), b"")
        if len(block) < _BLOCK_BYTES:
            return block
        ends = (end for end in range(len(block), 0, -2) if block[end - 2 : end].isascii())
        return block[: next(ends, len(block))]


def _is_surely_utf8(line: bytes) -> bool:
    return not line.isascii() and line.decode(errors="ignore").encode() == line


@contextmanager
def open_user_file(path: Path, options: FileOptions = NO_OPTIONS) -> Iterator[UserFile]:
    """Yield the file at `path`, if it is there and not too large."""
    try:
        check_file_size(path.stat().st_size, path)
        pipe = None if path.is_file() else path.open("rb")
    except OSError as error:
        raise TstError(f"Cannot read {path}: {error.strerror}.") from error
    if pipe is None:
        yield UserFile(path, str(path), options)
    else:
        with pipe, spooled(pipe, path.name, str(path), options) as file:
            yield file


@contextmanager
def spooled(
    pipe: io.BufferedIOBase, saved_as: str, name: str, options: FileOptions
) -> Iterator[UserFile]:
    """Yield all that comes through `pipe`, as a file with the suffix of `saved_as`."""
    with tempfile.TemporaryDirectory() as folder:
        with Path(folder, saved_as).open("wb") as copy:
            while copy.write(pipe.read(_BLOCK_BYTES)):
                check_file_size(copy.tell(), name)
        yield UserFile(Path(folder, saved_as), name, options)


def lines_as_they_come(
    stream: io.BufferedIOBase, encoding: str, name: str, limit: int
) -> Iterator[list[str]]:
    """Yield the whole lines that have arrived, with their ends. It waits only if there are none."""
    blocks = iter(lambda: stream.read1(_BLOCK_BYTES), b"")
    return _whole_lines(_decoded(blocks, encoding, name), name, limit)


def _decoded(blocks: Iterable[bytes], encoding: str, name: str) -> Iterator[str]:
    decoder, line = codecs.getincrementaldecoder(encoding)(), 1
    for block in chain(blocks, [b""]):
        try:
            text = decoder.decode(block, not block)
        except UnicodeError as error:
            line += block.count(b"\n", 0, getattr(error, "start", 0))
            if b"\0" in block and not encoding.startswith(("utf-16", "utf-32")):
                raise TstError(f"{name} is not text. If it is, give --encoding.") from error
            raise TstError(
                f"Line {line} of {name} is not in {encoding}. Mend it, or give the file's "
                "--encoding."
            ) from error
        if (place := text.find("\0")) >= 0:
            line += text.count("\n", 0, place)
            raise TstError(
                f"Line {line} of {name} holds a NUL character, which is not text. Remove it, or "
                "give --encoding utf-16-le if the file is in UTF-16."
            )
        line += text.count("\n")
        yield text


def _whole_lines(pieces: Iterable[str], name: str, limit: int) -> Iterator[list[str]]:
    rest, count = "", 0
    for text in chain(pieces, [None]):
        lines: list[str] = []
        rest += text or ""
        if text is None or "\n" in text or "\r" in text:
            lines = io.StringIO(rest, newline="").readlines()
            if "\ufeff" in rest:
                # Files that were joined each bring their byte order mark.
                lines = [kept for one in lines if (kept := one.removeprefix("\ufeff"))]
            # A last CR may be half of a line's end.
            rest = "" if text is None or lines[-1].endswith("\n") else lines.pop()
        if max(map(len, [*lines, rest])) > limit:
            for number, one in enumerate([*lines, rest], start=count + 1):
                if len(one.rstrip("\r\n")) > limit:
                    raise too_long(f"Line {number} of {name}", limit)
        count += len(lines)
        if lines:
            yield lines


def read_user_lines(path: Path, options: FileOptions = NO_OPTIONS) -> list[str]:
    """Return the lines of a user's file, without their ends. Empty lines keep their place.

    A lone CR ends a line only in a file with no line feed.
    """
    with open_user_file(path, options) as file:
        if file.suffix in (*JSON, *WORKBOOKS, PARQUET):
            raise TstError(f"{path} is a table. Save its texts as plain lines, in a .txt file.")
        if file.suffix in DELIMITED:
            _log.warning(f"{path} is read as plain lines, with any header, quotes and other cells.")
        text = "".join(file.lines(MAX_TEXT_CHARACTERS))
    end = "\n" if "\n" in text else "\r"
    return [line.rstrip("\r") for line in text.removesuffix(end).split(end)] if text else []
