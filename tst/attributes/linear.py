"""Tells a corpus's styles apart by words and pairs of words, in seconds and with no seed."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from tst.corpus.splits import sample_each_style
from tst.text.tokens import words_of

_SENTENCES_PER_STYLE = 40_000


class LinearClassifier:
    """Logistic regression, with every style weighing alike."""

    def __init__(self, by_style: dict[str, list[str]]) -> None:
        sample = sample_each_style(by_style, _SENTENCES_PER_STYLE, seed=0)
        self.styles = list(sample)
        self._vectorizer = TfidfVectorizer(analyzer=_features, binary=True, use_idf=False)
        rows = self._vectorizer.fit_transform(text for texts in sample.values() for text in texts)
        labels = [number for number, texts in enumerate(sample.values()) for _ in texts]
        self._model = LogisticRegression(C=20, class_weight="balanced", max_iter=300)
        self._model.fit(rows, labels)

    def probabilities(self, texts: Sequence[str], style: str) -> NDArray[np.float64]:
        """Return the probability that each text has `style`."""
        if not texts:
            return np.empty(0)
        chances = self._model.predict_proba(self._vectorizer.transform(texts))
        return np.asarray(chances[:, self.styles.index(style)])

    def strongest_words(self, texts: Sequence[str], style: str) -> list[str]:
        """Return the word of each text that speaks most for `style`."""
        weights, number = self._model.coef_, self.styles.index(style)
        # Two styles share one row, which speaks for the second.
        row = weights[number] if len(weights) > 1 else weights[0] * (1 if number else -1)
        weight = {word: row[place] for word, place in self._vectorizer.vocabulary_.items()}
        return [max(words_of(text), key=lambda word: weight.get(word, 0.0)) for text in texts]


def _features(text: str) -> list[str]:
    words = [word for word in words_of(text) if word != "."]
    return [*words, *map(" ".join, pairwise(words))]
