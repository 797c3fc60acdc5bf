"""Finds what makes a freely written rewrite unusable, whatever its style."""

from collections import Counter
from collections.abc import Collection
from difflib import SequenceMatcher

import regex

from tst.text.edits import is_loop
from tst.text.placeholders import PLACEHOLDER, keeps_markup
from tst.text.prose import WORD, in_other_script, inner_words
from tst.text.tokens import words_of

_DIGITS = regex.compile(r"(?:(?<=^|[\s(])-)?\d+(?:[.,:]\d+)*")
# A lone digit inside a word is a way to spell it, as in `gr8`, `L8r` and `2morrow`. A short unit
# is not, nor is a code such as `A4`.
_SPELLING = regex.compile(r"(?<=\p{Ll})\d(?!\d)|(?<=\p{L})\d(?=\p{Ll})|(?<![\d.,:])\d(?=\p{L}{3})")
_CARDINALS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty"
)
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
_TENS = "thirty forty fifty sixty seventy eighty ninety hundred"
_VALUES = {
    word: str(first + step * place)
    for words, first, step in ((_CARDINALS, 0, 1), (_ORDINALS, 1, 1), (_TENS, 30, 10))
    for place, word in enumerate(words.split())
} | {"once": "1", "twice": "2", "dozen": "12", "thousand": "1000"}
_SOUNDS = {"to": "2", "too": "2", "for": "4"}
_NO_NAMES = frozenset(["i", "im", "ive", "ill", "id", "o", "ok", "lol", "god"])
# `Italy` may become `Italian`.
_OF_A_PLACE = ("an", "ian", "ese", "ish", "i")
_CALENDAR = regex.compile(
    r"(mon|tue|wed|thu|fri|sat|sun)\w*day|(jan|feb|apr|aug|sep|oct|nov|dec).*"
)


def find_fault(source: str, rewrite: str, common_words: Collection[str] | None = ()) -> str | None:
    """Return the name of the rewrite's first fault, or None if it has none.

    Both texts have their placeholders. `common_words` are no names, even with a capital. With
    None, no word is one.
    """
    before, after = _plain_words(source), _plain_words(rewrite)
    if not after:
        return "empty"
    if before == after:
        return "copy"
    if is_loop(words_of(source), words_of(rewrite)):
        return "loop"
    if not len(before) / 5 <= len(after) <= 2 * len(before) + 8:
        return "length"
    if not keeps_markup(source, rewrite):
        return "placeholder"
    if _lacks_number(source, rewrite) or _lacks_number(rewrite, source):
        return "number"
    if common_words is None:
        return None
    names = lost_names(source, rewrite) | lost_names(rewrite, source)
    return "name" if any(name not in common_words for name in names) else None


def kept_share(source: str, rewrite: str) -> float:
    """Return how alike the two texts' words are, in order, from 0 to 1."""
    return SequenceMatcher(None, _plain_words(source), _plain_words(rewrite), False).ratio()


def _plain_words(text: str) -> list[str]:
    return [word for word in words_of(PLACEHOLDER.sub(" ", text)) if any(map(str.isalnum, word))]


def _lacks_number(text: str, other: str) -> bool:
    """`other` may spell a number out, and write `1,000` as `1000` or `5:00` as `5`."""
    own, words = (Counter(WORD.findall(one.lower())) for one in (text, other))
    spelled = {_VALUES[word] for word in words if word in _VALUES}
    # As in "thanks 4 that".
    spelled |= {digit for word, digit in _SOUNDS.items() if words[word] > own[word]}
    return bool(_numbers(_SPELLING.sub(" ", text)) - _numbers(other) - spelled)


def _numbers(text: str) -> set[str]:
    found = _DIGITS.findall(PLACEHOLDER.sub(" ", text))
    return {regex.sub(r",(?=\d{3}(?!\d))|[.:]00$", "", number) for number in found}


def lost_names(text: str, other: str) -> set[str]:
    """Return the names in `text` that `other` lacks, lower-cased.

    A word in capitals is shouted, and a title's capitals mark no name.
    """
    inner = [word for word in inner_words(text) if not word.isupper()]
    names = {word.lower() for word in inner if word != word.lower()}
    if len(inner) > 2 and not any(word.islower() and len(word) > 3 for word in inner):
        names = set() if len(names) > len(inner) / 2 else names
    present = {_stem(word) for word in WORD.findall(other.lower())}
    derived = {form for stem in present for form in _forms(stem)}
    lost = {
        name
        for name in names - _NO_NAMES
        if _stem(name) not in derived and not _forms(_stem(name)) & present
    }
    return lost | {name for name in in_other_script(text) if name not in other}


def _stem(word: str) -> str:
    """`Joes` may become `Joe's`, and `mon` may become `Monday`."""
    if _CALENDAR.fullmatch(word):
        return word[:3]
    return word.removesuffix("s")


def _forms(stem: str) -> set[str]:
    return {stem} | {base + end for base in (stem, stem[:-1]) for end in _OF_A_PLACE if base[2:]}
