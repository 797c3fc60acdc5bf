"""Sentences longer than a method can read are rewritten in parts."""

from collections.abc import Callable, Sequence

from tst.text.tokens import Words

_PAUSES = frozenset([".", "!", "?", "...", ";", ","])


def divide(words: Words, fits: Callable[[Words], bool]) -> list[Words]:
    """Halve until the parts fit or are single words, at punctuation if there is some."""
    if len(words) <= 1 or fits(words):
        return [words]
    middle = min(
        range(1, len(words)),
        key=lambda cut: (words[cut - 1] not in _PAUSES, abs(cut - len(words) / 2)),
    )
    return divide(words[:middle], fits) + divide(words[middle:], fits)


def rewrite_in_parts(
    sentences: Sequence[Words],
    fits: Callable[[Words], bool],
    rewrite: Callable[[Sequence[Words]], list[Words]],
) -> list[Words]:
    """A part that cannot be made to fit, or whose rewrite is empty, stays as it is."""
    divided = [divide(words, fits) for words in sentences]
    rewrites = iter(rewrite([part for parts in divided for part in parts if fits(part)]))
    return [
        [word for part in parts for word in ((next(rewrites) or part) if fits(part) else part)]
        for parts in divided
    ]
