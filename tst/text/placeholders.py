"""Sets aside what is not prose, so that a model sees only `{1}`, `{2}` and so on in its place."""

from collections import defaultdict, deque
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import regex

PLACEHOLDER = regex.compile(r"\{([0-9]{1,64})\}")
# A user's own `{1}` is among these, so it cannot be taken for one of ours.
_NOT_PROSE = regex.compile(
    r"""
      (?i:https?://|\bwww\.(?=\w))                        # URL, but not "awww...",
      [^\s<>"]*[^\s<>"'’”.,;:!?)\]]                       # less the sentence's punctuation
    | \b\w[\w.+-]{0,63}@[\w-]+(?:\.[\w-]+)+               # e-mail address
    | \$?\{\{?[\w.]{1,64}\}\}?                            # a template's field
    | _num_ | \bnum_(?:num|extend)\b                      # the corpora's numbers
    | (?:\p{Regional_Indicator} | (?=\p{Extended_Pictographic})\X)+
    """,
    regex.VERBOSE,
)


class Masked(NamedTuple):
    """A text with placeholders, and what `{1}`, `{2}` and so on stand for."""

    text: str
    originals: Sequence[str]

    def restore(self, rewrite: str) -> str:
        """Return `rewrite` with the originals back. It must have no placeholder but the text's."""
        return str(PLACEHOLDER.sub(lambda found: self.originals[int(found[1]) - 1], rewrite))


def set_aside(text: str) -> Masked:
    """Return `text` with a numbered placeholder for each piece that is not prose."""
    originals: list[str] = []

    def number(found: regex.Match) -> str:
        originals.append(found[0])
        return f"{{{len(originals)}}}"

    return Masked(_NOT_PROSE.sub(number, text), originals)


def set_aside_in_pair(source: str, rewrite: str) -> tuple[str, str]:
    """Return both texts with placeholders, numbered alike where they hold the same piece."""
    masked = set_aside(source)
    unused, new = defaultdict[str, deque[int]](deque), count(len(masked.originals) + 1)
    for place, original in enumerate(masked.originals, start=1):
        unused[original].append(place)

    def number(found: regex.Match) -> str:
        places = unused[found[0]]
        return f"{{{places.popleft() if places else next(new)}}}"

    return masked.text, _NOT_PROSE.sub(number, rewrite)
