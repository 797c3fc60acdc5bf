"""Finds the tokens that no word-level rewrite may touch: markup, brackets, names and numbers."""

from dataclasses import dataclass

import regex

from tst.text.lexicon import Lexicon
from tst.text.markup import Kind
from tst.text.prose import in_other_script
from tst.text.sentences import is_word
from tst.text.tokens import Token, Words

_HIDDEN = regex.compile(
    r"https?://|www\.|\S@\S+\.|\S{65}"
    rf"|[\p{{Extended_Pictographic}}\p{{Regional_Indicator}}\u20e3{Kind.MARK}{Kind.ADDRESS}]"
)
_PLACEHOLDER = regex.compile(
    rf"_num_|\bnum_(num|extend)\b|^(unk|<.+>|\[.+\])$|[<>\ufffd{Kind.WORD}]"
)
# A model reads this for a template's field, since it fits most places of a noun.
_FIELD_SHOWN_AS = "one"
# Part of the number or name that they touch: #4471, $5, 20%, C++.
_AFFIX = regex.compile(r"[#@%°+\p{Sc}]")
_MASKS, _BRACKETS = frozenset("@$*#%"), frozenset('()[]{}«»"')
# These stay with their number, even where a corpus has them mostly in complaints.
_UNITS = regex.compile(
    r"(sec(ond)?|min(ute)?|h(ou)?r|day|night|week|month|year|time|star|dollar|buck|cent|mile)s?"
)


@dataclass(frozen=True)
class Sentence:
    """One sentence of a typed text, with the places of the tokens that are protected."""

    text: str  # the whole text, of which `tokens` are one sentence
    tokens: list[Token]
    protected: frozenset[int]
    # The tokens that a model reads. Markup, and brackets round the whole, would only confuse it.
    shown: list[int]

    @classmethod
    def of(cls, text: str, tokens: list[Token], lexicon: Lexicon | None) -> "Sentence":
        """Return the sentence that `tokens` make in `text`, with its protected tokens found.

        Without a `lexicon`, no word is guessed to be a name or a unit.
        """
        hidden = {i for i, token in enumerate(tokens) if _HIDDEN.search(token.word)}
        protected = hidden | {i for i, token in enumerate(tokens) if is_specific(token.word)}
        for i, token in enumerate(tokens):
            if _AFFIX.fullmatch(token.word):
                touched = {j for j in (i - 1, i + 1) if _touches(tokens, i, j)}
                protected |= {i, *touched} if touched else set()
        # A smiley may turn round.
        brackets = {
            i
            for i, token in enumerate(tokens)
            if token.word in _BRACKETS and not text.endswith((":", ";", ":-"), 0, token.start)
        }
        words = [i for i, token in enumerate(tokens) if is_word(token.word)]
        if words and not any(words[0] < i < words[-1] for i in brackets):
            hidden |= brackets
        protected |= brackets
        if lexicon:
            protected |= _guess(text, tokens, lexicon)
        shown = [i for i in range(len(tokens)) if i not in hidden]
        return cls(text, tokens, frozenset(protected), shown)

    @property
    def words(self) -> Words:
        return [self.word(place) for place in self.shown]

    def word(self, place: int) -> str:
        """Return the token at `place` as a model reads it."""
        word = self.tokens[place].word
        return _FIELD_SHOWN_AS if Kind.WORD in word else word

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


def join_masked_words(tokens: list[Token]) -> list[Token]:
    """Return `tokens` with a word such as `b@d` or `f**k` as one, so that it is edited whole."""
    joined: list[Token] = []
    for token in tokens:
        last = joined[-1] if joined and joined[-1].end == token.start else None
        goes_on = last and (
            token.word in _MASKS or (last.word[-1] in _MASKS and token.word.isalpha())
        )
        if last and goes_on and last.word[0].isalpha() and len(last.word) < 20:
            joined[-1] = Token(last.word + token.word, last.start, token.end)
        else:
            joined.append(token)
    return joined


def _guess(text: str, tokens: list[Token], lexicon: Lexicon) -> set[int]:
    """Names with their `'s`, and the words after numbers, unless they clearly carry a style."""
    words = [token.word for token in tokens]
    names = {i for i in _find_names(text, tokens, lexicon) if words[i] not in lexicon.strong_words}
    foreign = in_other_script(" ".join(words))
    names |= {i for i, word in enumerate(words) if any(part in word for part in foreign)}
    owners = {i + 1 for i in names if _touches(tokens, i, i + 1) and words[i + 1] == "'s"}
    counted = {i for i in range(1, len(words)) if words[i - 1].isdigit() and words[i].isalpha()}
    units = {
        i for i in counted if words[i] not in lexicon.strong_words or _UNITS.fullmatch(words[i])
    }
    return names | owners | units


def _find_names(text: str, tokens: list[Token], lexicon: Lexicon) -> set[int]:
    """Capitals mark a name, except where the place or a title would explain them."""
    typed = {i: text[t.start : t.end] for i, t in enumerate(tokens) if t.word[0].isalpha()}
    capitalised = [i for i, word in typed.items() if not word.islower() and word.lower() != word]
    is_title = len(typed) > 1 and len(capitalised) == len(typed)
    return {
        i
        for i in capitalised
        if tokens[i].word not in ("i", "n't")
        and not (
            (is_title or i == min(typed) or typed[i].isupper())
            and tokens[i].word in lexicon.plain_words
        )
    }


def _touches(tokens: list[Token], first: int, second: int) -> bool:
    if not 0 <= second < len(tokens) or not is_word(tokens[second].word):
        return False
    return tokens[min(first, second)].end == tokens[max(first, second)].start
