"""Lets a method that writes freely rewrite text as people type it.

The text is cut into pieces of a sentence or a few. The method sees each as prose, with placeholders
for all else, and its rewrite takes the piece's place.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple

from tst.methods.interface import Rewrite
from tst.methods.words import divide
from tst.text.faults import kept_share
from tst.text.placeholders import Masked, set_aside
from tst.text.prose import WORD, detokenize
from tst.text.sentences import split_sentences

_CHARACTERS_PER_WORD = 12


class PieceSize(NamedTuple):
    """The most that a method is shown at once."""

    sentences: int
    words: int


class Choice(NamedTuple):
    """A method's best rewrite of a piece, or the piece itself if it has none."""

    text: str
    # That `text` has the target style. None when the method cannot tell.
    probability: float | None


@dataclass
class _Piece:
    start: int
    end: int
    shown: Masked
    choice: Choice
    has_style: bool = False

    @property
    def is_rewritten(self) -> bool:
        return self.choice.text != self.shown.text


class PieceRewriter(ABC):
    """The base of `prompted`, `paired` and `distilled`."""

    piece_size: PieceSize

    @abstractmethod
    def judge(self, pieces: Sequence[str], target: str) -> Sequence[float | None]:
        """Return the probability that each piece has the style `target`."""

    @abstractmethod
    def choose(self, pieces: Sequence[str], target: str) -> list[Choice]:
        """Return a rewrite of each piece that has none of `tst.text.faults`."""

    def transfer(self, texts: Sequence[str], source: str | None, target: str) -> list[str]:
        """Return each text with the best rewrite of every piece, sure of its style or not."""
        by_text = [self._cut(text) for text in texts]
        pieces = [piece for group in by_text for piece in group]
        choices = self.choose([piece.shown.text for piece in pieces], target)
        for piece, choice in zip(pieces, choices, strict=True):
            piece.choice = choice
        return [_join(text, group) for text, group in zip(texts, by_text, strict=True)]

    def rewrite(
        self, texts: Sequence[str], source: str | None, target: str, strength: float
    ) -> list[Rewrite]:
        """Return the rewrites that a user gets: only those that the method finds in the style.

        Below a `strength` of 0.5, one that changes at most that share of the words is enough.
        """
        by_text = [self._cut(text) for text in texts]
        pieces = [piece for group in by_text for piece in group]
        verdicts = self.judge([piece.shown.text for piece in pieces], target)
        for piece, probability in zip(pieces, verdicts, strict=True):
            piece.choice = Choice(piece.shown.text, probability)
            # The user's word on the source style overrules the method's.
            piece.has_style = (probability or 0) > 0.5 if source is None else source == target
        waiting = [piece for piece in pieces if not piece.has_style and strength > 0]
        choices = self.choose([piece.shown.text for piece in waiting], target)
        for piece, choice in zip(waiting, choices, strict=True):
            if strength < 0.5:
                is_kept = 1 - kept_share(piece.shown.text, choice.text) <= strength
            else:
                is_kept = choice.probability is None or choice.probability > 0.5
            if is_kept and choice.text != piece.shown.text:
                piece.choice, piece.has_style = choice, True
        return [_report(text, group) for text, group in zip(texts, by_text, strict=True)]

    def _cut(self, text: str) -> list[_Piece]:
        pieces = []
        for start, end in _spans(text, self.piece_size):
            masked = set_aside(text[start:end])
            if len(masked.text) <= _CHARACTERS_PER_WORD * self.piece_size.words:
                shown = masked._replace(text=detokenize(masked.text))
                pieces.append(_Piece(start, end, shown, Choice(shown.text, None)))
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


def _join(text: str, pieces: list[_Piece]) -> str:
    parts, end = [], 0
    for piece in pieces:
        if piece.is_rewritten:
            parts += [text[end : piece.start], piece.shown.restore(piece.choice.text)]
            end = piece.end
    return "".join(parts) + text[end:]


def _report(text: str, pieces: list[_Piece]) -> Rewrite:
    """The probability is the mean of the pieces', by their length."""
    judged = [
        (len(one.shown.text), p) for one in pieces if (p := one.choice.probability) is not None
    ]
    total = sum(length for length, _ in judged)
    probability = sum(length * p for length, p in judged) / total if total else None
    if any(piece.is_rewritten for piece in pieces):
        return Rewrite(_join(text, pieces), probability, "rewritten")
    had_style = pieces and all(piece.has_style for piece in pieces)
    return Rewrite(text, probability, "already in that style" if had_style else "not rewritten")
