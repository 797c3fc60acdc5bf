"""Sets markup aside while a method rewrites the prose, and checks that it can be put back.

A whole text is first `hide`den, with one character for each piece of markup. A method that writes
freely then sees each sentence with `{1}`, `{2}` and so on in their places.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from itertools import count, pairwise
from typing import NamedTuple

import regex

from tst.text.markup import Kind, find_markup
from tst.text.sentences import is_word

# A user's own `{1}` is markup too, so it cannot be taken for one of ours.
PLACEHOLDER = regex.compile(r"\{([0-9]{1,64})\}")
STAND_IN = regex.compile(f"[{''.join(Kind)}]")
_CLOSING = dict(zip("([{“«‘'\"", ")]}”»’'\"", strict=True))
# A smiley's mouth is no bracket, and the apostrophe of `'tis` no quote.
_BRACKET = regex.compile(
    r"""(?<![:;=]-?)[()]|[\[\]{}“”«»"]|(?<=\S)[’'](?!\w)"""
    r"|(?<!\w)[‘'](?=\p{L})(?!(?i:t(?:is|was|were|will|would|ween|il)|em|cause|gainst|s)\b)"
)
_EMPTY_PAIR = regex.compile(r"""[(\[“«‘]\s*+[)\]”»’]|"\s*+"|(?<!\w)'\s*+'""")


class Masked(NamedTuple):
    """A text with placeholders, and what `{1}`, `{2}` and so on stand for."""

    text: str
    originals: Sequence[str]

    def restore(self, rewrite: str) -> str:
        """Return `rewrite` with the originals back. It must have no placeholder but the text's."""
        return str(PLACEHOLDER.sub(lambda found: self.originals[int(found[1]) - 1], rewrite))


class Hidden(NamedTuple):
    """A text with its `Kind`'s character for each piece of markup, and those pieces in order."""

    text: str
    originals: Sequence[str]

    def restore(self, rewrite: str) -> str:
        """Return `rewrite` with the originals back. It must have the text's stand-ins."""
        originals = iter(self.originals)
        return str(STAND_IN.sub(lambda _: next(originals), rewrite))


def hide(text: str, keep: tuple[str, ...] = ()) -> Hidden:
    """Return `text` with stand-ins for its markup, and for the terms in `keep`."""
    parts, originals, end = [], [], 0
    for span in find_markup(text, keep):
        parts += [text[end : span.start], span.kind]
        # A line break is its own stand-in.
        originals += [*"\n" * text.count("\n", end, span.start), text[span.start : span.end]]
        end = span.end
    return Hidden("".join(parts) + text[end:], [*originals, *"\n" * text.count("\n", end)])


def set_aside(text: str, keep: tuple[str, ...] = ()) -> Masked:
    """Return `text` with a numbered placeholder for each piece of markup."""
    originals: list[str] = []

    def number(original: str) -> int:
        originals.append(original)
        return len(originals)

    return Masked(_numbered(text, number, keep), originals)


def set_aside_in_pair(source: str, rewrite: str) -> tuple[str, str]:
    """Return both texts with placeholders, numbered alike where they hold the same piece."""
    masked = set_aside(source)
    unused, new = defaultdict[str, deque[int]](deque), count(len(masked.originals) + 1)
    for place, original in enumerate(masked.originals, start=1):
        unused[original].append(place)
    return masked.text, _numbered(
        rewrite, lambda x: unused[x].popleft() if unused[x] else next(new)
    )


def keeps_markup(source: str, rewrite: str) -> bool:
    """Tell whether `rewrite` has just the markup of `source`, in place, and its brackets paired."""
    (before, old), (after, new) = _split(source), _split(rewrite)
    if old != new or _unpaired(" x ".join(before)) != _unpaired(" x ".join(after)):
        return False
    if len(_EMPTY_PAIR.findall(rewrite)) > len(_EMPTY_PAIR.findall(source)):
        return False
    is_emptied = (
        is_word(a) and not is_word(b) for a, b in zip(before[1:-1], after[1:-1], strict=True)
    )
    sides = zip(_neighbours(before), _neighbours(after), strict=True)
    # A word may not be parted from the markup that it touched, nor be joined to any.
    is_moved = (not b.strip() if a.isalnum() else b.isalnum() and not a.strip() for a, b in sides)
    return not any(is_emptied) and not any(is_moved)


def _split(text: str, keep: tuple[str, ...] = ()) -> tuple[list[str], list[str]]:
    """The stretches of prose, and the pieces of markup between them."""
    cuts = [0, *(place for span in find_markup(text, keep) for place in span[:2]), len(text)]
    parts = [text[start:end] for start, end in pairwise(cuts)]
    return parts[::2], parts[1::2]


def _numbered(text: str, number: Callable[[str], int], keep: tuple[str, ...] = ()) -> str:
    (first, *prose), markup = _split(text, keep)
    return first + "".join(f"{{{number(a)}}}{b}" for a, b in zip(markup, prose, strict=True))


def _neighbours(prose: list[str]) -> list[str]:
    return [side for before, after in pairwise(prose) for side in (before[-1:], after[:1])]


def _unpaired(text: str) -> list[str]:
    left: list[str] = []
    for found in _BRACKET.finditer(text):
        if left and _CLOSING.get(left[-1]) == found[0]:
            left.pop()
        # Otherwise it ends a plural, as in "the dogs' bowls".
        elif found[0] not in "’'" or text[found.end() : found.end() + 1].isalnum():
            left.append(found[0])
    return left
