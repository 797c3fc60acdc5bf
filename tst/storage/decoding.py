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

# UTF-32's mark begins with UTF-16's.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_CHUNK_BYTES = 1 << 20


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """Checked from end to end first, so that reading cannot fail halfway. Line ends are kept."""
    with ExitStack() as stack:
        try:
            file: IO[bytes] = stack.enter_context(path.open("rb"))
            if not file.seekable():
                pipe, file = file, stack.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(pipe, file)
            encoding = _find_encoding(file, path)
        except OSError as error:
            raise TstError(f"Cannot read {path}: {error.strerror}.") from error
        file.seek(0)
        yield stack.enter_context(io.TextIOWrapper(file, encoding, newline=""))


def read_user_lines(path: Path) -> list[str]:
    """Empty lines keep their place. A lone CR ends a line only in a file with no line feed."""
    with open_text(path) as file:
        text = file.read()
    end = "\n" if "\n" in text else "\r"
    return [line.rstrip("\r") for line in text.removesuffix(end).split(end)] if text else []


def _find_encoding(file: IO[bytes], path: Path) -> str:
    file.seek(0)
    head = file.read(4096)
    encoding = next((name for mark, name in _MARKS.items() if head.startswith(mark)), None)
    if encoding is None and b"\0" in head:
        # Spaces, line ends and Latin letters have a zero high byte.
        encoding = "utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"
        if max(head[1::2].count(0), head[::2].count(0)) < 0.9 * head.count(0):
            raise TstError(f"{path} is not a text file.")
    if encoding:
        if _decodes(file, encoding):
            return encoding
        raise TstError(f"{path} is damaged, or is not text. Save it again as UTF-8.")
    if _decodes(file, "utf-8"):
        return "utf-8"
    file.seek(0)
    first_other, has_utf8 = 0, False
    for number, line in enumerate(file, start=1):
        try:
            has_utf8 |= not line.decode().isascii()
        except UnicodeDecodeError:
            first_other = first_other or number
    # In a mixed file, either encoding would garble some lines.
    if has_utf8 or not _decodes(file, "cp1252"):
        raise TstError(f"Line {first_other} of {path} is not UTF-8. Save the file as UTF-8.")
    return "cp1252"


def _decodes(file: IO[bytes], encoding: str) -> bool:
    file.seek(0)
    try:
        chunks = iter(lambda: file.read(_CHUNK_BYTES), b"")
        return not any("\0" in text for text in codecs.iterdecode(chunks, encoding))
    except UnicodeError:
        return False
