"""Li et al.'s deleter: n-grams that are far commoner in one style than in the rest."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from tst.attributes.deletion import Deletion
from tst.attributes.ngram_counts import count_ngrams
from tst.attributes.settings import SalienceSettings
from tst.storage.files import read_json, write_json
from tst.text.tokens import Words

_LONGEST_MARKER = 4
_SMOOTHING = 1


class SalienceDeleter:
    def __init__(self, markers: dict[str, dict[str, float]]) -> None:
        self.markers = markers  # style -> n-gram -> salience

    @classmethod
    def count(cls, train: dict[str, list[Words]], settings: SalienceSettings) -> "SalienceDeleter":
        salient: dict[str, list[tuple[str, float]]] = {style: [] for style in train}
        # Even with none in other styles, a rarer n-gram would not pass the threshold.
        floor = (settings.threshold - 1) * _SMOOTHING
        for ngrams, counts in count_ngrams(list(train.values()), _LONGEST_MARKER, floor):
            for found, own in zip(salient.values(), counts, strict=True):
                salience = (own + _SMOOTHING) / (counts.sum(0) - own + _SMOOTHING)
                chosen = np.flatnonzero((salience > settings.threshold) & (own > 0))
                found += [(ngrams[i], float(salience[i])) for i in chosen]
        ranked = (sorted(found, key=lambda one: (-one[1], one[0])) for found in salient.values())
        kept = (dict(found[: settings.markers_per_style]) for found in ranked)
        return cls(dict(zip(train, kept, strict=True)))

    @classmethod
    def load(cls, folder: Path) -> "SalienceDeleter":
        return cls(read_json(folder / "markers.json"))

    def save(self, folder: Path) -> None:
        write_json(folder / "markers.json", self.markers)

    def delete(self, sentences: Sequence[Words], style: str | None) -> list[Deletion]:
        """Delete every word under a marker of `style`; of any style, if it has no markers."""
        if style is not None and style in self.markers:
            markers = set(self.markers[style])
        else:
            markers = {ngram for table in self.markers.values() for ngram in table}
        openings = {one[:i] for one in markers for i, letter in enumerate(one) if letter == " "}
        return [Deletion(words, _covered(words, markers, openings)) for words in sentences]


def _covered(words: Words, markers: set[str], openings: set[str]) -> list[int]:
    covered: set[int] = set()
    for start, ngram in enumerate(words):
        for end in range(start + 1, len(words) + 1):
            if ngram in markers:
                covered.update(range(start, end))
            if ngram not in openings or end == len(words):
                break
            ngram = f"{ngram} {words[end]}"
    return sorted(covered)
