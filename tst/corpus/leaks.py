"""Keeps held-out sentences out of the splits that models learn from."""

import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

import regex

_NEITHER_LETTER_NOR_DIGIT = regex.compile(r"[^\p{L}\p{M}\p{N}]+")


class Cleaned(NamedTuple):
    """The lines that `clean` kept, and how many it read, dropped and kept."""

    lines: list[str]
    counts: dict[str, int]


def match_key(line: str) -> str:
    """Return a line's letters and digits, so that lines match whatever the case and punctuation."""
    return str(_NEITHER_LETTER_NOR_DIGIT.sub("", unicodedata.normalize("NFC", line.lower())))


def match_keys(groups: Iterable[Iterable[str]]) -> set[str]:
    """Return the `match_key` of every line in any of `groups`."""
    return {match_key(line) for lines in groups for line in lines}


def clean(lines: list[str], held_out: set[str], drop_repeats: bool) -> Cleaned:
    """Return the lines that have a key and are not `held_out`, and count the rest by reason."""
    counts = {"read": len(lines), "wordless": 0, "leaks": 0, "repeats": 0}
    kept, seen = [], set()
    for line in lines:
        key = match_key(line)
        if not key:
            counts["wordless"] += 1
        elif key in held_out:
            counts["leaks"] += 1
        elif drop_repeats and key in seen:
            counts["repeats"] += 1
        else:
            seen.add(key)
            kept.append(line)
    return Cleaned(kept, counts | {"kept": len(kept)})
