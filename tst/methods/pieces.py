"""Lets a method that writes freely rewrite text as people type it.

The text is cut into pieces of a sentence or a few. The method sees each as prose, with placeholders
for all else, and its rewrite takes the piece's place.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import NamedTuple

import regex

from tst.methods.typed import (
    Outcome,
    Part,
    Request,
    Version,
    mean_verdict,
    put_back,
    readable,
    report,
    rough_quality,
)
from tst.methods.words import divide
from tst.text.faults import kept_share
from tst.text.lexicon import Lexicon
from tst.text.markup import Kind
from tst.text.placeholders import Masked, hide, set_aside
from tst.text.prose import WORD, detokenize
from tst.text.sentences import split_sentences

_CHARACTERS_PER_WORD = 12
# Markup, brackets and quotes that stand only at a piece's ends are not shown. Smileys are.
_EDGE = rf'{Kind.MARK}()"“”'
_WRAPPED = regex.compile(rf"[{_EDGE}\s]*+(?P<core>[^{_EDGE}]*[^{_EDGE}\s:;=-])[{_EDGE}\s]*+")


class PieceSize(NamedTuple):
    """The most that a method is shown at once."""

    sentences: int
    words: int


class Verdict(NamedTuple):
    """What a method makes of a piece's style."""

    # That it has the target style. None when the method cannot tell.
    probability: float | None
    # It has no style at all.
    is_neutral: bool = False


class Choice(NamedTuple):
    """A method's best rewrite of a piece, or the piece itself if it has none."""

    text: str
    # That `text` has the target style, and that it is good. None when the method cannot tell.
    probability: float | None
    quality: float | None = None


@dataclass
class _Piece(Part):
    shown: Masked = field(kw_only=True)

    def take(self, choice: Choice) -> None:
        if choice.text != self.shown.text:
            self.text, self.probabilities, self.quality = self.version(choice)
            self.has_style = True

    def version(self, choice: Choice) -> Version:
        text, probability, quality = choice
        if quality is None:
            quality = rough_quality(self.shown.text, text, probability)
        return Version(self.shown.restore(text), _as_verdict(probability), quality)

    def accepts(self, choice: Choice, strength: float) -> bool:
        """Below a strength of 0.5, one that changes at most that share of the words is enough."""
        if strength < 0.5:
            return 1 - kept_share(self.shown.text, choice.text) <= strength
        return choice.probability is None or choice.probability > 0.5


class PieceRewriter(ABC):
    """The base of `prompted`, `paired` and `distilled`."""

    piece_size: PieceSize
    # None if it is not known which language the method reads.
    lexicon: Lexicon | None = None

    @abstractmethod
    def judge(self, pieces: Sequence[str], target: str) -> Sequence[Verdict]:
        """Return how likely each piece is to have the style `target`."""

    @abstractmethod
    def choose(self, pieces: Sequence[str], target: str, keeps_names: bool) -> list[Choice]:
        """Return a rewrite of each piece that has none of `tst.text.faults`."""

    def can_judge(self, target: str) -> bool:
        """Tell whether `judge` gives probabilities for this style."""
        return True

    def offer(
        self, pieces: Sequence[str], target: str, keeps_names: bool, count: int
    ) -> list[list[Choice]]:
        """Return more such rewrites of each piece, for a user who wants `count` different ones."""
        return [[] for _ in pieces]

    def transfer(self, texts: Sequence[str], source: str | None, target: str) -> list[str]:
        """Return each text with the best rewrite of every piece, sure of its style or not."""
        hidden = [hide(text) for text in texts]
        by_text = [self._cut(one.text) for one in hidden]
        pieces = [piece for group in by_text for piece in group]
        for piece, choice in zip(pieces, self.choose(_shown(pieces), target, True), strict=True):
            piece.take(choice)
        return list(map(put_back, texts, hidden, by_text))

    def rewrite(self, texts: Sequence[str], request: Request) -> list[Outcome]:
        """Return the rewrites that a user gets: only those that the method finds in the style."""
        hidden = [hide(text, request.keep) for text in texts]
        by_text = [self._cut(one.text) for one in hidden]
        pieces = readable([piece for group in by_text for piece in group], self.lexicon)
        verdicts = self.judge(_shown(pieces), request.target)
        for piece, (chance, is_neutral) in zip(pieces, verdicts, strict=True):
            is_plain = is_neutral or (self.lexicon or Lexicon()).lacks_style(
                piece.source, request.target
            )
            piece.take_verdict(_as_verdict(chance), is_plain, request)
        before = list(map(mean_verdict, by_text))

        waiting = [piece for piece in pieces if piece.is_waiting and request.strength > 0]
        choices = self.choose(_shown(waiting), request.target, request.protect)
        for piece, choice in zip(waiting, choices, strict=True):
            if piece.accepts(choice, request.strength):
                piece.take(choice)
        if request.alternatives > 1:
            self._add_alternatives([piece for piece in waiting if piece.has_style], request)
        reported = zip(texts, hidden, by_text, before, strict=True)
        return [report(*one, request) for one in reported]

    def _add_alternatives(self, pieces: list[_Piece], request: Request) -> None:
        offers = self.offer(_shown(pieces), request.target, request.protect, request.alternatives)
        for piece, choices in zip(pieces, offers, strict=True):
            for choice in choices:
                if piece.accepts(choice, request.strength):
                    piece.offer(piece.version(choice))

    def _cut(self, text: str) -> list[_Piece]:
        pieces = []
        for start, end in _spans(text, self.piece_size):
            if wrapped := _WRAPPED.fullmatch(text, start, end):
                start, end = wrapped.span("core")
            masked = set_aside(typed := text[start:end])
            shown = masked._replace(text=detokenize(masked.text))
            if len(shown.text) <= _CHARACTERS_PER_WORD * self.piece_size.words:
                pieces.append(_Piece(start, end, typed, typed, len(shown.text), shown=shown))
        return [piece for piece in pieces if WORD.search(piece.shown.text)]


def _spans(text: str, size: PieceSize) -> Iterator[tuple[int, int]]:
    """No piece spans a line break. A sentence that is too long is divided at its commas."""
    start = end = sentences = words = 0
    for tokens in split_sentences(text):
        parts = divide([token.word for token in tokens], lambda part: len(part) <= size.words)
        for first, last in pairwise([0, *accumulate(map(len, parts))]):
            is_full = sentences == size.sentences or words + last - first > size.words
            if sentences and (is_full or "\n" in text[end : tokens[first].start]):
                yield start, end
                sentences = words = 0
            start, end = start if sentences else tokens[first].start, tokens[last - 1].end
            sentences, words = sentences + 1, words + last - first
    if sentences:
        yield start, end


def _shown(pieces: Sequence[_Piece]) -> list[str]:
    return [piece.shown.text for piece in pieces]


def _as_verdict(probability: float | None) -> list[float]:
    return [] if probability is None else [probability]
