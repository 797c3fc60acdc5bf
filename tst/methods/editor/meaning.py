"""What an edit costs in content: each removed word's worth, less what new words make up for."""

from collections.abc import Sequence

import torch

from tst.attributes.classifier import StyleClassifier
from tst.methods.editor.ranking import Ranking
from tst.methods.editor.word_counts import WordCounts
from tst.text.tokens import Words


class Meanings:
    """In pretrained embeddings a word lies near its opposite, which is what a rewrite needs."""

    def __init__(self, classifier: StyleClassifier, counts: WordCounts, vocabulary: Words) -> None:
        self._tokenizer, self._counts = classifier.tokenizer, counts
        self._table = classifier.network.get_input_embeddings().weight.detach()
        uncentred = self._embed(vocabulary)
        self._centre = uncentred.mean(0)
        self._vocabulary = torch.nn.functional.normalize(uncentred - self._centre)

    def worth(self, word: str, ranking: Ranking) -> float:
        """A rare word says more than a common one, and more of content if no style favours it."""
        neutrality = 1 - ranking.style_discount * self._counts.strongest_lean(word)
        return ranking.word_cost + ranking.content_weight * self._counts.rarity(word) * neutrality

    def likeness(self, words: Sequence[str]) -> torch.Tensor:
        """(word, word of the vocabulary), from 0 to 1."""
        vectors = torch.nn.functional.normalize(self._embed(words) - self._centre)
        return (vectors @ self._vocabulary.T).clamp(min=0)

    def _embed(self, words: Sequence[str]) -> torch.Tensor:
        if not words:
            return self._table[:0]
        rows = self._tokenizer(list(words), add_special_tokens=False)["input_ids"]
        unknown = [self._tokenizer.unk_token_id]
        return torch.stack([self._table[row or unknown].mean(0) for row in rows])
