"""Judges sentiment by VADER's lexicon and rules, which have never seen the corpus."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import regex
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from tst.corpus.benchmark import SENTIMENTS
from tst.evaluation.forms import natural_form

THRESHOLD = 0.05
# Spacing is gone, so the lexicon's other short faces, and those with digits, would be found in
# plain prose: `total: $5`, `(8 people)`, `(see above): ...`.
_SHORT_FACES = r":) :( :] :[ :} :{ :/ :\ :| :d :p :o :s ;) ;] ;d =) =] =/ =\ =| =d =p (: (; <3 </3"
# A bracket that is closed later, and not by a smile, opens an aside.
_OPENS_NO_ASIDE = r"(?![^()\[\]{}]*+(?<![:;=] ?-? ?)[)\]}])"


def vader_form(text: str) -> str:
    """Return the natural form of `text`, with each emoticon whole and apart, as VADER needs it.

    Like that form, it does not depend on the text's case or spacing.
    """
    spaced = _faces().sub(lambda face: f" {face[0].replace(' ', '')} ", natural_form(text))
    return " ".join(spaced.split())


def compound(text: str) -> float:
    """Return the sentiment of `text`, from -1, most negative, to 1."""
    return float(_analyzer().polarity_scores(text)["compound"])


def vader_successes(texts: Sequence[str], targets: Sequence[str]) -> list[bool]:
    """Tell whether each text, as given, has its target sentiment. Neutral text fails."""
    return [
        SENTIMENTS[target] * compound(text) >= THRESHOLD
        for text, target in zip(texts, targets, strict=True)
    ]


@cache
def _faces() -> regex.Pattern[str]:
    """Finds the lexicon's emoticons, longest first, with or without spaces inside."""
    long = [x for x in _analyzer().lexicon if len(x) > 2 and not regex.search(r"[a-z]{2}|\d", x)]
    faces = sorted({*long, *_SHORT_FACES.split()}, key=lambda face: (-len(face), face))
    return regex.compile("|".join(map(_pattern_of, faces)))


def _pattern_of(face: str) -> str:
    pattern = " ?".join(map(regex.escape, face))
    if face[0].isalnum():
        pattern = rf"(?<![\w'-]){pattern}"
    if face[-1].isalnum():
        pattern += r"(?!\w|-\w| ' \w|[.,]\d)"
    if face[-1] == "/":
        # Or it is part of a URL.
        pattern += "(?! ?/)"
    return pattern + _OPENS_NO_ASIDE * bool(set(face) & set("([{"))


@cache
def _analyzer() -> Any:
    return SentimentIntensityAnalyzer()
