"""Splits a user's texts, without leaks."""

import hashlib
import logging

from tst.corpus.leaks import clean, match_key, match_keys
from tst.errors import TstError

_SHARE, _MAX_PER_STYLE = 0.1, 1000
_log = logging.getLogger(__name__)


def hold_out(
    by_style: dict[str, list[str]], barred: set[str], least: int = 10
) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """The rest, and a tenth of each style. Neither has a repeat, or a line whose key is barred.

    The choice depends on the texts alone, not on their order or their styles' names.
    """
    kept = {}
    for style, lines in by_style.items():
        kept[style], counts = clean(sorted(lines, key=_rank), barred, drop_repeats=True)
        if counts["kept"] < counts["read"]:
            _log.info(f"{style}: {', '.join(f'{n:,} {what}' for what, n in counts.items())}")
    held = {
        style: lines[: min(_MAX_PER_STYLE, round(_SHARE * len(lines)))]
        for style, lines in kept.items()
    }
    held_keys = match_keys(held.values())
    rest = {style: clean(lines, held_keys, False).lines for style, lines in kept.items()}
    sizes = {style: len(rest[style]) + len(held[style]) for style in kept}
    if min(sizes.values()) < least:
        listed = ", ".join(f"{style} has {count:,}" for style, count in sizes.items())
        raise TstError(f"Each style needs at least {least} different, usable texts: {listed}.")
    return rest, held


def _rank(line: str) -> tuple[bytes, str]:
    return hashlib.sha256(match_key(line).encode()).digest(), line
