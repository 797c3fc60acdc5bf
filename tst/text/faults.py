"""Finds what makes a freely written rewrite unusable, whatever its style."""

from collections.abc import Collection
from difflib import SequenceMatcher

import regex

from tst.text.edits import is_loop
from tst.text.placeholders import PLACEHOLDER
from tst.text.prose import WORD, inner_words
from tst.text.tokens import words_of

# With at most a short unit after it, so that `gr8` and `2morrow` are words.
_NUMBER = regex.compile(r"(?<![\p{L}\d])\d++(?:[.,:]\d+)*+(?!\p{L}{3})")
_SPELLED = "zero one two three four five six seven eight nine ten eleven twelve"
_NO_NAMES = frozenset(["i", "o", "god"])


def find_fault(source: str, rewrite: str, common_words: Collection[str] = ()) -> str | None:
    """Return the name of the rewrite's first fault, or None if it has none.

    Both texts have their placeholders. `common_words` are no names, even with a capital.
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
    if sorted(PLACEHOLDER.findall(source)) != sorted(PLACEHOLDER.findall(rewrite)):
        return "placeholder"
    if _lacks_number(source, rewrite) or _lacks_number(rewrite, source):
        return "number"
    if _lacks_name(source, rewrite, common_words) or _lacks_name(rewrite, source, common_words):
        return "name"
    return None


def kept_share(source: str, rewrite: str) -> float:
    """Return how alike the two texts' words are, in order, from 0 to 1."""
    return SequenceMatcher(None, _plain_words(source), _plain_words(rewrite), False).ratio()


def _plain_words(text: str) -> list[str]:
    return [word for word in words_of(PLACEHOLDER.sub(" ", text)) if any(map(str.isalnum, word))]


def _lacks_number(text: str, other: str) -> bool:
    """`other` may spell a small number out, and write `1,000` as `1000` or `5:00` as `5`."""
    words = set(WORD.findall(other.lower()))
    spelled = {str(value) for value, word in enumerate(_SPELLED.split()) if word in words}
    return bool(_numbers(text) - _numbers(other) - spelled)


def _numbers(text: str) -> set[str]:
    found = _NUMBER.findall(PLACEHOLDER.sub(" ", text))
    return {regex.sub(r",|[.:]00$", "", number) for number in found}


def _lacks_name(text: str, other: str, common_words: Collection[str]) -> bool:
    """A word in capitals is shouted, and a title's capitals mark no name."""
    inner = [word for word in inner_words(text) if not word.isupper()]
    names = {word.lower() for word in inner if word != word.lower()}
    if len(inner) > 2 and not any(word.islower() and len(word) > 3 for word in inner):
        names = set() if len(names) > len(inner) / 2 else names
    present = " ".join(WORD.findall(other.lower()))
    # By its start, since `mon` may become `Monday`, and `Joes` may become `Joe's`.
    missing = {name for name in names if not regex.search(rf"\b{name[:3]}", present)}
    return any(name not in common_words for name in missing - _NO_NAMES)
