"""Lets a method work on lists of lower-cased words, and on long sentences in parts."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

from tst.text.tokens import Words, words_of

_PAUSES = frozenset([".", "!", "?", "...", ";", ","])


class WordRewriter(ABC):
    """The base of the methods that declare `word_level`. It turns their words into text."""

    @abstractmethod
    def rewrite_words(
        self, sentences: Sequence[Words], source: str | None, target: str
    ) -> list[Words]:
        """Return one rewrite per sentence, in order."""

    def transfer(self, texts: Sequence[str], source: str | None, target: str) -> list[str]:
        """Return rewrites tokenised like the benchmarks. An unchanged text stays as typed."""
        originals = [words_of(text) for text in texts]
        rewrites = self.rewrite_words(originals, source, target)
        return [
            text if rewrite == original else " ".join(rewrite)
            for text, original, rewrite in zip(texts, originals, rewrites, strict=True)
        ]


def divide(words: Words, fits: Callable[[Words], bool]) -> list[Words]:
    """Return `words` halved until the parts fit or are single words, at punctuation if any."""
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
    """Return each sentence's rewrite, joined from what `rewrite` makes of its parts.

    A part that cannot be made to fit, or whose rewrite is empty, stays as it is.
    """
    divided = [divide(words, fits) for words in sentences]
    rewrites = iter(rewrite([part for parts in divided for part in parts if fits(part)]))
    return [
        [word for part in parts for word in ((next(rewrites) or part) if fits(part) else part)]
        for parts in divided
    ]
