"""Opens users' text files in the encodings that editors and spreadsheets write."""

import codecs
import io
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, TextIO

from tst.errors import TstError
from tst.tables.limits import check_file_size

_CHUNK_BYTES = 1 << 20


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """Open a user's file as text, in whichever encoding it has, and keep its line ends.

    It is checked from end to end first, so that reading cannot fail halfway.
    """
    with ExitStack() as stack:
        try:
            file: IO[bytes] = stack.enter_context(path.open("rb"))
            if not file.seekable():
                pipe, file = file, stack.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(pipe, file)
            check_file_size(file.seek(0, io.SEEK_END), path)
            encoding = _find_encoding(file, path)
        except OSError as error:
            raise TstError(f"Cannot read {path}: {error.strerror}.") from error
        file.seek(0)
        yield stack.enter_context(io.TextIOWrapper(file, encoding, newline=""))


def read_user_lines(path: Path) -> list[str]:
    """Return the lines of a user's file, without their ends. Empty lines keep their place.

    A lone CR ends a line only in a file with no line feed.
    """
    with open_text(path) as file:
        text = file.read()
    end = "\n" if "\n" in text else "\r"
    return [line.rstrip("\r") for line in text.removesuffix(end).split(end)] if text else []


def _find_encoding(file: IO[bytes], path: Path) -> str:
    """Go by rule: a statistical detector misreads short files, and holds long ones in memory."""
    file.seek(0)
    is_utf16 = file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    encoding = "utf-16" if is_utf16 else "utf-8-sig"
    if _decodes(file, encoding):
        return encoding
    file.seek(0)
    # In a mixed file, either encoding would garble some lines.
    if not any(map(_is_surely_utf8, file)) and _decodes(file, "cp1252"):
        return "cp1252"
    raise TstError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")


def _is_surely_utf8(line: bytes) -> bool:
    return not line.isascii() and line.decode(errors="replace").encode() == line


def _decodes(file: IO[bytes], encoding: str) -> bool:
    file.seek(0)
    try:
        chunks = iter(lambda: file.read(_CHUNK_BYTES), b"")
        return not any("\0" in text for text in codecs.iterdecode(chunks, encoding))
    except UnicodeError:
        return False
