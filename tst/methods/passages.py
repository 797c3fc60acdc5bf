"""Lets a word-level method rewrite text as people type it.

The text is cut into sentences. The method's edits to each are put back into the typed string, and
are kept only if the model's classifier finds the result nearer the target style.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import accumulate, pairwise
from typing import Any, cast

from tst.attributes.classifier import StyleClassifier
from tst.methods.interface import Rewrite
from tst.methods.model import Model
from tst.methods.words import WordRewriter, divide
from tst.storage.files import read_json
from tst.text.edits import find_edits, is_loop
from tst.text.protection import Sentence
from tst.text.sentences import split_sentences
from tst.text.tokens import Token, Words, tokenize
from tst.text.typesetting import apply_edits

# Longer sentences are judged and rewritten in pieces, so that the classifier reads every word.
_MAX_TOKENS = 40


@dataclass
class _Attempt:
    """The best version of one sentence so far."""

    sentence: Sentence
    text: str
    probability: float = 0.0
    has_style: bool = False


class PassageRewriter:
    """Rewrites a user's texts, sentence by sentence, with a model that declares `word_level`."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._classifier = StyleClassifier.load(model.folder / "classifier")
        self._plain_words = frozenset(read_json(model.folder / "lexicon" / "plain-words.json"))

    def rewrite(
        self,
        texts: Sequence[str],
        source: str | None,
        target: str,
        strength: float,
        changes: dict[str, Any],
    ) -> list[Rewrite]:
        """Return each text's rewrite in the style `target`, with its probability and status.

        A rewrite is kept only if the classifier prefers it, so accuracy rises with strength.
        `changes` replace transfer settings.
        """
        by_text = [self._attempts(text) for text in texts]
        attempts = [attempt for group in by_text for attempt in group]
        verdicts = self._judge([attempt.sentence.words for attempt in attempts], target)
        for attempt, verdict in zip(attempts, verdicts, strict=True):
            attempt.probability, attempt.has_style = verdict
            # The user's word on the source style overrules the classifier's.
            attempt.has_style = attempt.has_style if source is None else source == target

        for settings in self.model.declaration.settings_up_to(strength):
            if waiting := [attempt for attempt in attempts if not attempt.has_style]:
                rewriter = cast(WordRewriter, self.model.with_settings(settings | changes).rewriter)
                words = [attempt.sentence.words for attempt in waiting]
                rewrites = rewriter.rewrite_words(words, source, target)
                self._improve(waiting, rewrites, target, strength)
        return [_assemble(text, group) for text, group in zip(texts, by_text, strict=True)]

    def _attempts(self, text: str) -> list[_Attempt]:
        pieces = [piece for tokens in split_sentences(text) for piece in _in_pieces(tokens)]
        sentences = [Sentence.of(text, tokens, self._plain_words) for tokens in pieces]
        return [_Attempt(one, _as_typed(one)) for one in sentences if _has_letter(one.words)]

    def _improve(
        self, attempts: list[_Attempt], rewrites: list[Words], target: str, strength: float
    ) -> None:
        texts = [
            apply_edits(attempt.sentence, find_edits(attempt.sentence, words))
            for attempt, words in zip(attempts, rewrites, strict=True)
        ]
        read = [Sentence.of(text, tokenize(text), ()).words for text in texts]
        verdicts = self._judge(read, target)
        for attempt, text, words, verdict in zip(attempts, texts, read, verdicts, strict=True):
            changed = 1 - SequenceMatcher(None, attempt.sentence.words, words, False).ratio()
            is_allowed = changed > 0 and (strength >= 0.5 or changed <= strength)
            is_sound = _has_letter(words) and not is_loop(attempt.sentence.words, words)
            if is_allowed and is_sound and verdict[0] > attempt.probability:
                attempt.text, (attempt.probability, attempt.has_style) = text, verdict

    def _judge(self, sentences: list[Words], target: str) -> list[tuple[float, bool]]:
        """For each sentence, the target style's probability, and whether it is the likeliest."""
        scores, column = (
            self._classifier.log_probabilities(sentences),
            self._classifier.styles.index(target),
        )
        is_likeliest = (scores.argmax(-1) == column).tolist()
        return list(zip(scores[:, column].exp().tolist(), is_likeliest, strict=True))


def _in_pieces(tokens: list[Token]) -> list[list[Token]]:
    parts = divide([token.word for token in tokens], lambda words: len(words) <= _MAX_TOKENS)
    return [tokens[start:end] for start, end in pairwise([0, *accumulate(map(len, parts))])]


def _as_typed(sentence: Sentence) -> str:
    return sentence.text[sentence.tokens[0].start : sentence.tokens[-1].end]


def _has_letter(words: Words) -> bool:
    return any(character.isalpha() for word in words for character in word)


def _assemble(text: str, attempts: list[_Attempt]) -> Rewrite:
    if not attempts:
        return Rewrite(text, None, "not rewritten")
    rewritten, end = "", 0
    for attempt in attempts:
        rewritten += text[end : attempt.sentence.tokens[0].start] + attempt.text
        end = attempt.sentence.tokens[-1].end
    rewritten += text[end:]
    total = sum(attempt.probability * len(attempt.sentence.shown) for attempt in attempts)
    probability = total / sum(len(attempt.sentence.shown) for attempt in attempts)
    if rewritten != text:
        return Rewrite(rewritten, probability, "rewritten")
    had_style = all(attempt.has_style for attempt in attempts)
    return Rewrite(text, probability, "already in that style" if had_style else "not rewritten")
