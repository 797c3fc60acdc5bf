"""Deletes the n-grams that are far commoner in one style than in the rest (Li et al., 2018)."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tst.attributes.deletion import Deletion
from tst.attributes.settings import SalienceSettings
from tst.corpus.splits import read_tokenized_split
from tst.storage.digests import digest_folder
from tst.storage.files import read_json, write_json
from tst.storage.model_folder import Manifest, write_model
from tst.text.tokens import Words

_LONGEST_MARKER = 4
# Added to both counts in an n-gram's salience.
_SMOOTHING = 1
# Follows each sentence, where a corpus is one row of word numbers.
_END = -1


def count_markers(tokens: Path, settings: SalienceSettings, out: Path) -> None:
    """Find each style's markers in the corpus in `tokens`, and save them in `out`."""
    train = read_tokenized_split(tokens, "train")
    deleter = SalienceDeleter.count(train, settings)
    manifest = Manifest("markers", list(train), settings.model_dump(), digest_folder(tokens))
    with write_model(out, manifest) as folder:
        deleter.save(folder)
    for style, markers in deleter.markers.items():
        print(f"{style}: {len(markers):,} markers")


class SalienceDeleter:
    """Divides sentences into content and attributes by a style's markers: its salient n-grams."""

    def __init__(self, markers: dict[str, dict[str, float]]) -> None:
        self.markers = markers  # style -> n-gram -> salience

    @classmethod
    def count(cls, train: dict[str, list[Words]], settings: SalienceSettings) -> "SalienceDeleter":
        """Return a deleter with each style's most salient n-grams in `train` as its markers."""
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
        """Return the deleter whose markers `save` wrote into `folder`."""
        return cls(read_json(folder / "markers.json"))

    def save(self, folder: Path) -> None:
        write_json(folder / "markers.json", self.markers)

    def delete(self, sentences: Sequence[Words], style: str | None) -> list[Deletion]:
        """Return the sentences with every word under a marker of `style` deleted.

        If the style is None or was not counted, every style's markers are used.
        """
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


def count_ngrams(
    groups: Sequence[Sequence[Words]], longest: int, above: float
) -> Iterator[tuple[list[str], NDArray[np.int64]]]:
    """Yield, by length, the n-grams seen more than `above` times, and (group, n-gram) counts.

    A common n-gram begins with a common shorter one, so each length goes on from the last's, and
    rare ones are never held as strings.
    """
    numbers: dict[str, int] = defaultdict(count().__next__)
    sentences = (words for group in groups for words in group)
    ids = np.fromiter(
        (i for words in sentences for i in (*map(numbers.__getitem__, words), _END)), np.int32
    )
    edges = np.cumsum([sum(len(words) + 1 for words in group) for group in groups])[:-1]
    vocabulary, openings = list(numbers), [""]
    # For each place where a common n-gram ends: the next place, and the n-gram's number.
    places = np.arange(len(ids), dtype=np.min_scalar_type(len(ids)))
    ngrams = np.zeros(len(ids), np.int64)
    for _ in range(longest):
        goes_on = ids[places] != _END
        places = places[goes_on]
        keys = ngrams[goes_on] * len(vocabulary) + ids[places]
        distinct, totals = np.unique(keys, return_counts=True)
        common = distinct[totals > above]
        if not len(common):
            return
        ngrams = np.searchsorted(common, keys).clip(max=len(common) - 1)
        is_common = common[ngrams] == keys
        places, ngrams = places[is_common], ngrams[is_common]
        parts = (divmod(key, len(vocabulary)) for key in common.tolist())
        names = [openings[opening] + vocabulary[word] for opening, word in parts]
        by_group = np.split(ngrams, np.searchsorted(places, edges))
        yield names, np.stack([np.bincount(one, minlength=len(names)) for one in by_group])
        places, openings = places + 1, [f"{name} " for name in names]
