"""Finds what a model changed in a sentence, and which of those changes may be made."""

from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

import regex

from tst.text.protection import Sentence, is_specific
from tst.text.sentences import is_word
from tst.text.tokens import Words

# From this likeness on, a new word is taken for a garbled copy of a protected one.
_GARBLED = 0.65
_VISIBLE = regex.compile(r"\S")
_STUTTER = regex.compile(r"(\p{L}{3,12})\1\1|\p{L}{30}")


class Edit(NamedTuple):
    """One change: `words` are put before the token at `place`, and the `removed` tokens go."""

    place: int
    removed: list[int]
    words: Words


def find_edits(sentence: Sentence, rewrite: Words) -> list[Edit]:
    """Return the edits that turn `sentence` into `rewrite`, as far as they are allowed.

    No edit removes or repeats a protected token, or adds a number or a placeholder.
    """
    if rewrite[-1:] == ["."] and _goes_on(sentence):
        rewrite = rewrite[:-1]
    guarded = [sentence.word(i) for i in sentence.protected]
    edits = []
    for place, old, new in _differences(sentence, rewrite):
        free = [i for i in old if i not in sentence.protected]
        fresh = [word for word in new if not _is_barred(word, guarded)]
        # With a barred word and nothing that it stood for, the rest would read as a fragment.
        is_fragment = len(fresh) < len(new) and len(free) == len(old)
        if not is_fragment and (free or (not old and _may_insert(sentence, place, fresh))):
            edits.append(Edit(free[0] if free else place, free, fresh))
    return edits


def _goes_on(sentence: Sentence) -> bool:
    """A link's text, a table's cell or a wrapped line ends with a word, and needs no full stop."""
    if not sentence.shown or not is_word(sentence.words[-1]):
        return False
    return bool(_VISIBLE.search(sentence.text, sentence.tokens[sentence.shown[-1]].end))


def _differences(sentence: Sentence, rewrite: Words) -> Iterator[tuple[int, list[int], Words]]:
    shown, words = sentence.shown, sentence.words
    matcher = SequenceMatcher(None, words, rewrite, autojunk=False)
    for tag, start, end, new_start, new_end in matcher.get_opcodes():
        old, new = shown[start:end], rewrite[new_start:new_end]
        if tag == "replace" and len(old) == len(new):
            yield from ((i, [i], [word]) for i, word in zip(old, new, strict=True))
        elif tag != "equal":
            yield shown[start - 1] + 1 if start else shown[0] if shown else 0, old, new


def _may_insert(sentence: Sentence, place: int, words: Words) -> bool:
    """Not inside `Zoë's` or `#4471`, and no second mark after one that ends the sentence."""
    follows_an_end = place > 0 and _is_end_mark(sentence.tokens[place - 1].word)
    return not sentence.is_joined(place) and not (follows_an_end and all(map(_is_end_mark, words)))


def _is_end_mark(word: str) -> bool:
    return not word.strip(".!?")


def _is_barred(word: str, guarded: Words) -> bool:
    return is_specific(word) or any(
        word == one
        or (
            len(word) > 2
            and SequenceMatcher(None, word, one).ratio() >= _GARBLED
            and word[0] == one[0]
        )
        for one in guarded
    )


def is_loop(source: Words, rewrite: Words) -> bool:
    """Tell whether `rewrite` repeats itself, as a decoder that falls into a loop does.

    It does if a pair of words stands three times, and at least twice more than in `source`, or if
    a new word is one syllable over and over.
    """
    before, after = Counter(pairwise(source)), Counter(pairwise(rewrite))
    stutters = any(_STUTTER.search(word) for word in set(rewrite) - set(source))
    return stutters or any(count >= max(3, before[pair] + 2) for pair, count in after.items())
