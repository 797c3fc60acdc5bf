"""Li et al.'s deleter: n-grams that are far commoner in one style than in the rest."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from tst.attributes.deletion import Deletion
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
        counts = {
            style: Counter(ngram for words in sentences for ngram, _ in _ngrams(words))
            for style, sentences in train.items()
        }
        markers = {}
        for style, own in counts.items():
            others = [counter for name, counter in counts.items() if name != style]
            salience = {
                ngram: (count + _SMOOTHING) / (sum(other[ngram] for other in others) + _SMOOTHING)
                for ngram, count in own.items()
                if count + _SMOOTHING > settings.threshold * _SMOOTHING
            }
            salient = [ngram for ngram, value in salience.items() if value > settings.threshold]
            salient.sort(key=lambda ngram: (-salience[ngram], ngram))
            markers[style] = {one: salience[one] for one in salient[: settings.markers_per_style]}
        return cls(markers)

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
        deletions = []
        for words in sentences:
            covered = {i for ngram, span in _ngrams(words) if ngram in markers for i in span}
            deletions.append(Deletion(words, sorted(covered)))
        return deletions


def _ngrams(words: Words) -> Iterator[tuple[str, range]]:
    for start in range(len(words)):
        for end in range(start + 1, min(start + _LONGEST_MARKER, len(words)) + 1):
            yield " ".join(words[start:end]), range(start, end)
