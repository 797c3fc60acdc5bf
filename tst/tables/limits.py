"""Refuses input that is too large, which is nearly always the wrong file."""

from collections.abc import Iterable

from tst.errors import TstError

MAX_TEXT_CHARACTERS = 100_000
MAX_ROW_CHARACTERS = 10_000_000
MAX_COLUMNS = 100_000
MAX_FILE_BYTES = 4 * 10**9
# These are read whole, and take many times their size in memory.
MAX_JSON_BYTES = 10**8
MAX_WORKBOOK_CELLS = 2 * 10**7
# Excel's own.
MAX_WORKBOOK_ROWS = 1_048_576


def check_text_length(text: str, place: str) -> None:
    """Refuse a text that is too long. `place` names it in the message."""
    if len(text) > MAX_TEXT_CHARACTERS:
        raise too_long(place, MAX_TEXT_CHARACTERS)


def too_long(place: str, limit: int) -> TstError:
    return TstError(f"{place} is longer than the limit of {limit:,} characters.")


def check_texts(texts: Iterable[object]) -> None:
    """Refuse any of a Python caller's texts that is not a string, or is too long."""
    for number, text in enumerate(texts, start=1):
        if not isinstance(text, str):
            raise TstError(f"Text {number} is {text!r}, not a string.")
        check_text_length(text, f"Text {number}")


def check_file_size(size: int, name: object) -> None:
    """Refuse the file called `name` if its `size` in bytes is too large."""
    if size > MAX_FILE_BYTES:
        raise TstError(
            f"{name} holds more than the limit of {MAX_FILE_BYTES // 10**9} GB. Split it."
        )
