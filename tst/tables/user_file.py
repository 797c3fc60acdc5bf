"""Opens a user's file, which may be a pipe or compressed, and reads its lines as text."""

import codecs
import gzip
import io
import logging
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice
from math import inf
from pathlib import Path

from charset_normalizer import from_bytes

from tst.errors import TstError
from tst.tables.limits import MAX_ROW_CHARACTERS, MAX_TEXT_CHARACTERS, check_file_size, too_long

# Left to choose among all, a detector misreads short files. The first that fits is taken.
_USUAL_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_BLOCK_BYTES, _BLOCKS_SEARCHED = 1 << 20, 256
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
        is_packed = self._path.suffix.lower() == ".gz"
        try:
            with gzip.open(self._path) if is_packed else self._path.open("rb") as file:
                yield file
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise TstError(f"{self.name} is damaged, or is not a gzip file.") from error
        except OSError as error:
            raise TstError(f"Cannot read {self.name}: {error.strerror or error}.") from error

    @cached_property
    def encoding(self) -> str:
        given, sample = self.options.encoding, self._sample()
        if given and (sample.isascii() or not self.options.are_shared):
            return given
        found = from_bytes(
            sample, cp_isolation=_USUAL_ENCODINGS, threshold=inf, preemptive_behaviour=False
        )
        fitting = {name for match in found for name in match.could_be_from_charset}
        encoding = next((name for name in _USUAL_ENCODINGS if name in fitting), None)
        if encoding in ("utf_8", "utf_16"):
            return encoding.replace("_", "-")
        if not (given or encoding):
            raise TstError(
                f"{self.name} is not text in UTF-8, UTF-16 or Windows-1252. Give --encoding."
            )
        if not given:
            _log.warning(
                f"{self.name} is not in Unicode, and is read as Windows-1252 (cp1252). If letters "
                "come out wrong, give --encoding."
            )
        return given or "cp1252"

    @property
    def is_plain_utf8(self) -> bool:
        """Whether it is in UTF-8 with no byte order mark."""
        with self.open() as file:
            return self.encoding == "utf-8" and file.read(3) != codecs.BOM_UTF8

    def lines(self, limit: int = MAX_ROW_CHARACTERS) -> Iterator[str]:
        """Yield its lines with their ends, and refuse one of over `limit` characters."""
        encoding = self.encoding
        with self.open() as file:
            yield from chain.from_iterable(lines_as_they_come(file, encoding, self.name, limit))

    def _sample(self) -> bytes:
        """The first block that is not all ASCII, less any character that its end cuts."""
        with self.open() as file:
            blocks = islice(iter(lambda: file.read(_BLOCK_BYTES), b""), _BLOCKS_SEARCHED)
            block = next((one for one in blocks if not one.isascii()), b"")
            if len(block) < _BLOCK_BYTES:
                return block
        ends = (end for end in range(len(block), 0, -2) if block[end - 2 : end].isascii())
        return block[: next(ends, len(block))]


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
            shutil.copyfileobj(pipe, copy)
            check_file_size(copy.tell(), name)
        yield UserFile(Path(folder, saved_as), name, options)


def lines_as_they_come(
    stream: io.BufferedIOBase, encoding: str, name: str, limit: int
) -> Iterator[list[str]]:
    """Yield the whole lines that have arrived, with their ends. It waits only if there are none."""
    decoder, rest, count, size = codecs.getincrementaldecoder(encoding)(), "", 0, 0
    is_over = False
    while not is_over:
        block = stream.read1(_BLOCK_BYTES)
        try:
            text = decoder.decode(block, is_over := not block)
        except UnicodeError as error:
            line = count + 1 + block.count(b"\n", 0, getattr(error, "start", 0))
            raise TstError(
                f"Line {line} of {name} is not in {encoding}. Give --encoding."
            ) from error
        if "\0" in text:
            raise TstError(f"{name} is not text, or is UTF-16 and needs --encoding utf-16-le.")
        size += len(block)
        lines, rest = [], rest + (text if count or rest else text.removeprefix("\ufeff"))
        if is_over or "\n" in text or "\r" in text:
            lines = io.StringIO(rest, newline="").readlines()
            # A last CR may be half of a line's end.
            rest = "" if is_over or rest.endswith("\n") else lines.pop()
        for number, one in enumerate([*lines, rest], start=count + 1):
            if len(one) > limit and len(one.rstrip("\r\n")) > limit:
                raise too_long(f"Line {number} of {name}", limit)
        if stream.seekable():
            check_file_size(size, name)
        count += len(lines)
        if lines:
            yield lines


def read_user_lines(path: Path, options: FileOptions = NO_OPTIONS) -> list[str]:
    """Return the lines of a user's file, without their ends. Empty lines keep their place.

    A lone CR ends a line only in a file with no line feed.
    """
    with open_user_file(path, options) as file:
        text = "".join(file.lines(MAX_TEXT_CHARACTERS))
    end = "\n" if "\n" in text else "\r"
    return [line.rstrip("\r") for line in text.removesuffix(end).split(end)] if text else []
