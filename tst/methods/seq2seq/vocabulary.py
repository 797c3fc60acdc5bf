"""Whole words, by number."""

from collections import Counter
from collections.abc import Iterable

from tst.text.tokens import Words

END, UNKNOWN = 0, 1
FIRST_WORD = 2


class Vocabulary:
    def __init__(self, words: Words) -> None:
        self.words = words  # the commonest first
        self._ids = {word: number for number, word in enumerate(words, start=FIRST_WORD)}

    @classmethod
    def count(cls, sentences: Iterable[Words], min_count: int) -> "Vocabulary":
        counts = Counter(word for sentence in sentences for word in sentence)
        return cls([word for word, count in counts.most_common() if count >= min_count])

    def __len__(self) -> int:
        return FIRST_WORD + len(self.words)

    def encode(self, sentence: Words) -> list[int]:
        return [self._ids.get(word, UNKNOWN) for word in sentence]

    def word(self, number: int) -> str:
        return self.words[number - FIRST_WORD]
