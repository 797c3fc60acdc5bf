"""Judges sentiment by VADER's lexicon and rules, which have never seen the corpus."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from tst.corpus.benchmark import SENTIMENTS

THRESHOLD = 0.05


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
def _analyzer() -> Any:
    return SentimentIntensityAnalyzer()
