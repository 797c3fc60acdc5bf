"""Splits text into lower-cased tokens, whether it is raw or, like the benchmarks, pre-tokenised.

Both `Can't` and `ca n't` give `ca`, `n't`, so a model trained on either form reads the other.
"""

import unicodedata
from typing import NamedTuple

import regex

Words = list[str]

_CLITIC = r"(?:n['’]t|['’](?:s|m|d|re|ve|ll))(?!\w)"
_LETTERS = rf"(?:(?!{_CLITIC})[\p{{L}}\p{{N}}_][\p{{M}}\u00ad\u200c\u200d]*)+"
_TOKEN = regex.compile(
    rf"""
      (?:https?://|www\.)[^\s<>"]*[^\s<>"'’”.,;:!?)\]]   # URL, less the sentence's punctuation
    | \w[\w.+-]{{0,63}}@[\w-]+(?:\.[\w-]+)+              # e-mail address
    | {_CLITIC}
    | ['’]t(?!\w)                                        # Moses writes "don 't"
    | {_LETTERS}(?:
        (?: - | (?!{_CLITIC})['’] | (?<=\d)[.,:/](?=\d) ) {_LETTERS}
      )*                                                 # top-notch, o'clock, 8:30pm, _num_
    | \.{{2,}} | -{{2,}} | `` | ''
    | \p{{Regional_Indicator}}{{1,2}}                      # a flag; \X would count all before it
    | (?!\s)(?:(?=\X(?<!\s))\X|.)                        # any other glyph; an emoji stays whole
    """,
    regex.VERBOSE | regex.IGNORECASE,
)
# Python splits on these four separators, though Unicode does not call them spaces.
_SEPARATORS = str.maketrans("\x1c\x1d\x1e\x1f", "    ")
_PLAIN_FORMS = str.maketrans({"‘": "'", "’": "'", "“": '"', "”": '"', "…": "...", "\u00ad": ""})


class Token(NamedTuple):
    """`word` is what models see; `text[start:end]` is what was typed."""

    word: str
    start: int
    end: int


def tokenize(text: str) -> list[Token]:
    """Return the tokens of `text`. Every character but white space lies in exactly one."""
    matches = _TOKEN.finditer(text.translate(_SEPARATORS))
    return [Token(_normalize(match[0]), *match.span()) for match in matches]


def words_of(text: str) -> Words:
    """Return the tokens of `text` as models see them: lower-cased, and without their places."""
    return [token.word for token in tokenize(text)]


def _normalize(typed: str) -> str:
    return unicodedata.normalize("NFC", typed.lower().translate(_PLAIN_FORMS)) or typed
