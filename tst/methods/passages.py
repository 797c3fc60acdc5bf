"""Lets a word-level method rewrite text as people type it.

The text is cut into sentences. The method's edits to each are put back into the typed string, and
are kept only if the model's classifier finds the result in the target style.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import accumulate, pairwise
from typing import Any, cast

from tst.attributes.classifier import StyleClassifier
from tst.methods.model import Model
from tst.methods.typed import (
    Outcome,
    Part,
    Request,
    Version,
    is_in_style,
    mean_verdict,
    readable,
    report,
    rough_quality,
)
from tst.methods.words import WordRewriter, divide
from tst.text.edits import find_edits, is_loop
from tst.text.lexicon import Lexicon
from tst.text.placeholders import STAND_IN, hide, keeps_markup
from tst.text.prose import WORD
from tst.text.protection import Sentence, join_masked_words
from tst.text.sentences import split_sentences
from tst.text.tokens import Token, Words, tokenize
from tst.text.typesetting import apply_edits

# Longer sentences are judged and rewritten in pieces, so that the classifier reads every word.
_MAX_TOKENS = 40


@dataclass
class _Attempt(Part):
    sentence: Sentence = field(kw_only=True)


class PassageRewriter:
    """Rewrites a user's texts, sentence by sentence, with a model that declares `word_level`."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._classifier = StyleClassifier.load(model.folder / "classifier")
        self._lexicon = Lexicon.load(model.folder / "lexicon")

    def rewrite(self, texts: Sequence[str], request: Request) -> list[Outcome]:
        """Return each text's rewrite. Bolder settings are tried on the sentences that need them."""
        hidden = [hide(text, request.keep) for text in texts]
        by_text = [self._attempts(one.text, request.protect) for one in hidden]
        attempts = readable([attempt for group in by_text for attempt in group], self._lexicon)
        verdicts = self._judge([attempt.sentence.words for attempt in attempts], request.target)
        for attempt, verdict in zip(attempts, verdicts, strict=True):
            is_plain = self._lexicon.lacks_style(attempt.source, request.target)
            attempt.take_verdict(verdict, is_plain, request)
        before = list(map(mean_verdict, by_text))

        tried = [attempt for attempt in attempts if attempt.is_waiting]
        for settings in self.model.declaration.settings_up_to(request.strength):
            waiting = [attempt for attempt in attempts if attempt.is_waiting]
            for attempt, version in self._versions(waiting, settings, request):
                if version.probabilities[0] > attempt.probabilities[0]:
                    attempt.text, attempt.probabilities, attempt.quality = version
                    attempt.has_style = is_in_style(version.probabilities)
        for settings in self.model.declaration.settings_up_to(float(request.alternatives > 1)):
            changed = [attempt for attempt in tried if attempt.text != attempt.source]
            for attempt, version in self._versions(changed, settings, request):
                attempt.offer(version)
        reported = zip(texts, hidden, by_text, before, strict=True)
        return [report(*one, request) for one in reported]

    def _attempts(self, text: str, guesses: bool) -> list[_Attempt]:
        attempts = []
        for whole in split_sentences(text):
            for tokens in _in_pieces(join_masked_words(whole)):
                start, end = tokens[0].start, tokens[-1].end
                if _has_word(typed := text[start:end]):
                    one = Sentence.of(text, tokens, self._lexicon if guesses else None)
                    attempts.append(
                        _Attempt(start, end, typed, typed, len(one.shown), sentence=one)
                    )
        return attempts

    def _versions(
        self, attempts: list[_Attempt], settings: dict[str, Any], request: Request
    ) -> Iterator[tuple[_Attempt, Version]]:
        """Yield the sound rewrites that the method makes with these changes to its settings."""
        if not attempts:
            return
        rewriter = cast(WordRewriter, self.model.with_settings(settings | request.changes).rewriter)
        sources = [attempt.sentence.words for attempt in attempts]
        rewrites = rewriter.rewrite_words(sources, request.source, request.target)
        texts = [
            apply_edits(attempt.sentence, find_edits(attempt.sentence, words))
            for attempt, words in zip(attempts, rewrites, strict=True)
        ]
        read = [Sentence.of(text, join_masked_words(tokenize(text)), None).words for text in texts]
        verdicts = self._judge(read, request.target)
        for attempt, text, words, verdict in zip(attempts, texts, read, verdicts, strict=True):
            changed = 1 - SequenceMatcher(None, attempt.sentence.words, words, False).ratio()
            is_enough = (
                changed <= request.strength if request.strength < 0.5 else is_in_style(verdict)
            )
            if changed > 0 and is_enough and _is_sound(attempt, text, words):
                yield (
                    attempt,
                    Version(text, verdict, rough_quality(attempt.source, text, verdict[0])),
                )

    def _judge(self, sentences: list[Words], target: str) -> list[list[float]]:
        """For each sentence, the probability of the target style, and then of each other."""
        styles = self._classifier.styles
        order = sorted(range(len(styles)), key=lambda place: styles[place] != target)
        return list(self._classifier.log_probabilities(sentences)[:, order].exp().tolist())


def _in_pieces(tokens: list[Token]) -> list[list[Token]]:
    parts = divide([token.word for token in tokens], lambda words: len(words) <= _MAX_TOKENS)
    return [tokens[start:end] for start, end in pairwise([0, *accumulate(map(len, parts))])]


def _has_word(text: str) -> bool:
    return bool(WORD.search(STAND_IN.sub("", text)))


def _is_sound(attempt: _Attempt, text: str, words: Words) -> bool:
    before = attempt.sentence.words
    opens_with_ending = words[:1] != before[:1] and words[:1] in (["n't"], ["'s"], ["'t"])
    is_broken = opens_with_ending or not _has_word(text) or is_loop(before, words)
    return not is_broken and keeps_markup(attempt.source, text)
