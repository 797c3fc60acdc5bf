"""Keeps held-out sentences out of the splits that models learn from."""

import hashlib
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

import regex

from tst.corpus.benchmark import Pair

# How much is held out for one split.
_SHARE, _MAX_HELD_OUT = 0.1, 1000
_NEITHER_LETTER_NOR_DIGIT = regex.compile(r"[^\p{L}\p{M}\p{N}]+")


class Cleaned(NamedTuple):
    """The lines that `clean` kept, and how many it read, dropped and kept."""

    lines: list[str]
    counts: dict[str, int]


class CleanedPairs(NamedTuple):
    """The pairs that `clean_pairs` kept, and how many it read, dropped and kept."""

    pairs: list[Pair]
    counts: dict[str, int]


def match_key(line: str) -> str:
    """Return a line's letters and digits, so that lines match whatever the case and punctuation."""
    return str(_NEITHER_LETTER_NOR_DIGIT.sub("", unicodedata.normalize("NFC", line.lower())))


def match_keys(groups: Iterable[Iterable[str]]) -> set[str]:
    """Return the `match_key` of every line in any of `groups`."""
    return {match_key(line) for lines in groups for line in lines}


def rank(line: str) -> tuple[bytes, str]:
    """Return a sort key that shuffles lines by their text alone, and keeps matches together."""
    return hashlib.sha256(match_key(line).encode()).digest(), line


def held_out_size(count: int) -> int:
    """Return how many of `count` lines or sources are held out for one split."""
    return min(_MAX_HELD_OUT, round(_SHARE * count))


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


def clean_pairs(pairs: list[Pair], held_out: set[str]) -> CleanedPairs:
    """Return each pair once, unless a text of it is `held_out`, and count the rest by reason.

    A text without a key counts as missing, and a pair needs two.
    """
    counts = {"read": len(pairs), "wordless": 0, "leaks": 0, "repeats": 0}
    kept: dict[frozenset[tuple[str, str]], Pair] = {}
    for whole in pairs:
        pair = {style: text for style, text in whole.items() if match_key(text)}
        if len(pair) < 2:
            counts["wordless"] += 1
        elif match_keys([pair.values()]) & held_out:
            counts["leaks"] += 1
        elif frozenset(pair.items()) in kept:
            counts["repeats"] += 1
        else:
            kept[frozenset(pair.items())] = pair
    return CleanedPairs(list(kept.values()), counts | {"kept": len(kept)})
