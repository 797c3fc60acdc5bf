"""Finds the tokens that no rewrite may touch: names, numbers, addresses and emoji."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass

import regex

from tst.text.sentences import is_word, split_sentences
from tst.text.tokens import Token, Words

_HIDDEN = regex.compile(
    r"https?://|www\.|\S@\S|[\p{Extended_Pictographic}\p{Regional_Indicator}\u20e3]"
)
_PLACEHOLDER = regex.compile(r"_num_|\bnum_(num|extend)\b|^(unk|<.+>|\[.+\])$|[<>\ufffd]")
# Part of the number or name that they touch: #4471, $5, 20%, @maria.
_AFFIX = regex.compile(r"[#@%°+\p{Sc}]")
# Where a corpus has no capitals, a word must be this common to count as no name.
_PLAIN_RATE = 1 / 20_000


@dataclass(frozen=True)
class Sentence:
    """One sentence of a typed text, with the places of the tokens that are protected."""

    text: str  # the whole text, of which `tokens` are one sentence
    tokens: list[Token]
    protected: frozenset[int]
    # The tokens that a model reads. Addresses and emoji would only confuse it.
    shown: list[int]

    @classmethod
    def of(cls, text: str, tokens: list[Token], plain_words: Collection[str]) -> "Sentence":
        """Return the sentence that `tokens` make in `text`, with its protected tokens found.

        `plain_words` are those that `count_plain_words` gives.
        """
        hidden = {i for i, token in enumerate(tokens) if _HIDDEN.search(token.word)}
        numbers = {i for i, token in enumerate(tokens) if is_specific(token.word)}
        units = {
            i + 1 for i in numbers if tokens[i].word.isdigit() and _is_alphabetic(tokens, i + 1)
        }
        names = _find_names(text, tokens, plain_words)
        owners = {i + 1 for i in names if _touches(tokens, i, i + 1) and tokens[i + 1].word == "'s"}
        protected = hidden | numbers | units | names | owners
        for i, token in enumerate(tokens):
            if _AFFIX.fullmatch(token.word):
                touched = {j for j in (i - 1, i + 1) if _touches(tokens, i, j)}
                protected |= {i, *touched} if touched else set()
        shown = [i for i in range(len(tokens)) if i not in hidden]
        return cls(text, tokens, frozenset(protected), shown)

    @property
    def words(self) -> Words:
        return [self.tokens[i].word for i in self.shown]

    def is_joined(self, place: int) -> bool:
        """Tell whether the token at `place` and the one before it are one protected whole."""
        are_protected = {place - 1, place} <= self.protected
        return are_protected and self.tokens[place - 1].end == self.tokens[place].start

    def typed(self, place: int) -> str:
        """Return the token at `place` as it was typed."""
        return self.text[self.tokens[place].start : self.tokens[place].end]


def is_specific(word: str) -> bool:
    """Tell whether `word` is a number, address, emoji or placeholder, which no model may invent."""
    return any(map(str.isdigit, word)) or bool(_HIDDEN.search(word) or _PLACEHOLDER.search(word))


def count_plain_words(texts: Iterable[str]) -> list[str]:
    """Return the words of `texts` that a capital at the start of a sentence does not make names."""
    lower: Counter[str] = Counter()
    capitalised: Counter[str] = Counter()
    initial: Counter[str] = Counter()
    for text in texts:
        for tokens in split_sentences(text):
            for place, token in enumerate(one for one in tokens if one.word[0].isalpha()):
                is_capitalised = text[token.start : token.end].istitle()
                counts = lower if not is_capitalised else capitalised if place else initial
                counts[token.word] += 1
    if initial.total() + capitalised.total() < lower.total() / 100:
        least = _PLAIN_RATE * lower.total()
        return sorted(word for word, count in lower.items() if count >= least)
    return sorted(word for word in lower + initial if lower[word] >= capitalised[word])


def _find_names(text: str, tokens: list[Token], plain_words: Collection[str]) -> set[int]:
    """Capitals mark a name, except where the place or a title would explain them."""
    typed = {i: text[t.start : t.end] for i, t in enumerate(tokens) if t.word[0].isalpha()}
    capitalised = [i for i, word in typed.items() if not word.islower() and word.lower() != word]
    is_title = len(typed) > 1 and len(capitalised) == len(typed)
    return {
        i
        for i in capitalised
        if tokens[i].word not in ("i", "n't")
        and not (
            (is_title or i == min(typed) or typed[i].isupper()) and tokens[i].word in plain_words
        )
    }


def _is_alphabetic(tokens: list[Token], place: int) -> bool:
    return place < len(tokens) and tokens[place].word.isalpha()


def _touches(tokens: list[Token], first: int, second: int) -> bool:
    if not 0 <= second < len(tokens) or not is_word(tokens[second].word):
        return False
    return tokens[min(first, second)].end == tokens[max(first, second)].start
