"""Sizes past which input is refused at once. Such input is nearly always the wrong file."""

from collections.abc import Iterable

from tst.errors import TstError

MAX_TEXT_CHARACTERS = 100_000
MAX_FILE_BYTES = 4 * 10**9


def check_text_length(text: str, place: str) -> None:
    if len(text) > MAX_TEXT_CHARACTERS:
        raise TstError(f"{place} is longer than the limit of {MAX_TEXT_CHARACTERS:,} characters.")


def check_texts(texts: Iterable[object]) -> None:
    """Those that a Python caller gives."""
    for number, text in enumerate(texts, start=1):
        if not isinstance(text, str):
            raise TstError(f"Text {number} is {text!r}, not a string.")
        check_text_length(text, f"Text {number}")


def check_file_size(size: int, name: object) -> None:
    if size > MAX_FILE_BYTES:
        raise TstError(
            f"{name} holds more than the limit of {MAX_FILE_BYTES // 10**9} GB. Split it."
        )
