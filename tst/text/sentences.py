"""Splits text into sentences, and evens out the spacing that would change its tokens.

Splitting libraries go by capitals and spacing, so they would cut lower-cased, tokenised text
otherwise than typed text, and a model would learn the difference.
"""

import re

from tst.text.tokens import Token, tokenize

_ENDS = frozenset(".!?。")
_TITLES = "mr mrs ms dr prof sr jr st mt sen rep gov vs approx inc ltd dept ave blvd apt"
_ABBREVIATIONS = frozenset(_TITLES.split())

# What `usual_spacing` replaces, in order.
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"``|''", '"'),
        (r"\.( \.){2,}", "..."),
        (r"- -", "--"),
        (r"(?<=\w) - (?=\w)", "-"),
        (r"(?<=\d) ([.,:/]) (?=\d)", r"\1"),
        (r"(?<=[^\W\d]{2})([.!?])(?=[A-Z][a-z])", r"\1 "),
    ]
]


def split_sentences(text: str) -> list[list[Token]]:
    """Return the tokens of each sentence, every token once and in order.

    A line break ends a sentence too.
    """
    sentences: list[list[Token]] = []
    has_ended = True
    tokens = tokenize(text)
    for place, token in enumerate(tokens):
        gap = text[tokens[place - 1].end : token.start] if place else "\n"
        following = tokens[place + 1] if place + 1 < len(tokens) else None
        opens = following is not None and following.start == token.end and is_word(following.word)
        # Closing quotes, more marks and emoji stay with the sentence that they follow.
        if "\n" in gap or (has_ended and gap and (is_word(token.word) or opens)):
            sentences.append([])
            has_ended = False
        elif is_word(token.word):
            has_ended = False
        has_ended |= token.word in _ENDS and not _is_abbreviation(token, sentences[-1])
        sentences[-1].append(token)
    return sentences


def is_word(word: str) -> bool:
    """Tell whether a token has a letter or a digit."""
    return any(character.isalnum() for character in word)


def _is_abbreviation(mark: Token, before: list[Token]) -> bool:
    if mark.word != "." or not before:
        return False
    last = before[-1].word
    return last in _ABBREVIATIONS or (len(last) == 1 and last.isalpha() and last != "i")


def usual_spacing(text: str) -> str:
    """Return `text` with its punctuation as people type it, so that `8 : 30` becomes `8:30`."""
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text
