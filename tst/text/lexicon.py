"""Holds what a corpus shows of its words: which are ordinary, and which carry a style.

By these a model tells a name from an insult, a plain statement from a complaint, and its own
language from another.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from string import ascii_lowercase
from unicodedata import normalize

import regex

from tst.storage.files import read_json, write_json
from tst.text.placeholders import STAND_IN
from tst.text.prose import WORD
from tst.text.sentences import split_sentences
from tst.text.tokens import Words, words_of

_PLAIN_FILE, _STYLES_FILE = "plain-words.json", "style-words.json"
# Where a corpus has no capitals, a word must be this common to count as no name.
_PLAIN_RATE = 1 / 20_000
# A word or pair is a cue if it is so many times commoner in one style. The highest ratio is taken
# that leaves a cue in this share of the style's sentences.
_CUE_RATIOS, _SHARE_WITH_CUES = (4, 3, 2), 0.95
_STRONG_RATIO = 6
# In a foreign sentence more than this share of the words is unknown, and another language is
# likelier by this many nats. With little to go by, it must be likelier still.
_UNKNOWN_SHARE, _MARGIN, _WIDE_MARGIN = 0.35, 10, 15
_ACCENTS = regex.compile(r"(?<=\p{Latin})\p{M}+")


class Lexicon:
    """With no arguments, it knows only that its language is English."""

    def __init__(
        self,
        plain_words: Iterable[str] = (),
        strong_words: Iterable[str] = (),
        cues: Mapping[str, Iterable[str] | None] | None = None,
    ) -> None:
        # A capital at the start of a sentence does not make these names.
        self.plain_words = frozenset(plain_words)
        # These carry a style so clearly that no capital makes them names.
        self.strong_words = frozenset(strong_words)
        # By style. None for one that has no telling words.
        self._cues = {style: x if x is None else frozenset(x) for style, x in (cues or {}).items()}

    @classmethod
    def count(cls, by_style: Mapping[str, Sequence[str]]) -> "Lexicon":
        """Return the lexicon of a corpus's sentences."""
        # By style, since one may have capitals and another none.
        plain = {word for lines in by_style.values() for word in count_plain_words(lines)}
        rows = {style: list(map(_features, lines)) for style, lines in by_style.items()}
        counts = {style: Counter(x for row in own for x in row) for style, own in rows.items()}
        everywhere = sum(counts.values(), Counter[str]())
        strong, cues = set[str](), {}
        for style, own in counts.items():
            others = everywhere - own
            scale = others.total() / max(1, own.total())
            ratios = {
                x: (n * min(1, scale) + 1) / (others[x] / max(1, scale) + 1) for x, n in own.items()
            }
            strong |= {word for word in plain if ratios.get(word, 0) >= _STRONG_RATIO}
            cues[style] = _find_cues(rows[style], own, ratios)
        return cls(plain, strong, cues)

    @classmethod
    def load(cls, folder: Path) -> "Lexicon":
        """Return the lexicon in `folder`. One from the first release has only plain words."""
        styles = read_json(folder / _STYLES_FILE) if (folder / _STYLES_FILE).exists() else {}
        return cls(read_json(folder / _PLAIN_FILE), **styles)

    def save(self, folder: Path) -> None:
        write_json(folder / _PLAIN_FILE, sorted(self.plain_words))
        cues = {style: x if x is None else sorted(x) for style, x in self._cues.items()}
        write_json(folder / _STYLES_FILE, {"strong_words": sorted(self.strong_words), "cues": cues})

    def lacks_style(self, sentence: str, target: str) -> bool:
        """Tell whether `sentence` surely shows no sign of any style but `target`."""
        others = [cues for style, cues in self._cues.items() if style != target]
        found = _features(sentence)
        return bool(others) and all(x is not None and x.isdisjoint(found) for x in others)

    def is_foreign(self, sentence: str) -> bool:
        """Tell whether a hidden `sentence` is clearly in another language than the corpus."""
        words = list(dict.fromkeys(_words(STAND_IN.sub(" ", sentence))))
        unknown = sum(word not in self.plain_words for word in words)
        if unknown <= _UNKNOWN_SHARE * len(words):
            return False
        prose, margin = " ".join(words), _MARGIN if self.plain_words else _WIDE_MARGIN
        if self._letters.isdisjoint(prose):
            return True
        if unknown < min(3, len(words)):
            # The accents of a dish or a name would outweigh the other words.
            prose, margin = _ACCENTS.sub("", normalize("NFKD", prose)), _WIDE_MARGIN
        # Imported here, because its model takes half a second to load.
        import py3langid

        scores = dict(py3langid.rank(normalize("NFC", prose)))
        return bool(max(scores.values()) - scores[self._language] > margin)

    @cached_property
    def _letters(self) -> frozenset[str]:
        return frozenset("".join(self.plain_words) or ascii_lowercase)

    @cached_property
    def _language(self) -> str:
        import py3langid

        # The short words of a language tell it best.
        words = sorted(self.plain_words, key=lambda word: (len(word), word))[:2000]
        return str(py3langid.classify(" ".join(words))[0]) if words else "en"


def count_plain_words(texts: Iterable[str]) -> list[str]:
    """Return the words of `texts` that a capital at the start of a sentence does not make names."""
    lower: Counter[str] = Counter()
    capitalised: Counter[str] = Counter()
    initial: Counter[str] = Counter()
    for text in texts:
        for tokens in split_sentences(text):
            for place, token in enumerate(one for one in tokens if one.word[0].isalpha()):
                is_capitalised = text[token.start : token.end].istitle()
                counts = lower if not is_capitalised else capitalised if place else initial
                counts[token.word] += 1
    if initial.total() + capitalised.total() < lower.total() / 100:
        least = _PLAIN_RATE * lower.total()
        return sorted(word for word, count in lower.items() if count >= least)
    return sorted(word for word in lower + initial if lower[word] >= capitalised[word])


def _words(text: str) -> Words:
    return [word for word in words_of(text) if WORD.match(word)]


def _features(sentence: str) -> set[str]:
    words = _words(sentence)
    return {*words, *map(" ".join, pairwise(words))}


def _find_cues(
    rows: list[set[str]], counts: Counter[str], ratios: dict[str, float]
) -> list[str] | None:
    """Each sentence is tried without its own counts, as a new one would be."""
    best = [
        max((ratios[x] * counts[x] / (counts[x] + 1) for x in row if counts[x] > 2), default=0)
        for row in rows
    ]
    for least in _CUE_RATIOS:
        if sum(ratio >= least for ratio in best) >= _SHARE_WITH_CUES * len(rows):
            return [x for x, ratio in ratios.items() if ratio >= least and counts[x] > 1]
    return None
