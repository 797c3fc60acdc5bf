"""What an edit costs in content: each removed word's worth, less what new words make up for."""

from functools import lru_cache

import torch
from torch.nn.functional import normalize

from tst.attributes.classifier import StyleClassifier
from tst.methods.editor.fills import Request
from tst.methods.editor.ranking import Ranking
from tst.methods.editor.spans import Context
from tst.methods.editor.word_counts import WordCounts
from tst.text.tokens import Words


class Meanings:
    """In pretrained embeddings a word lies near its opposite, which is what a rewrite needs."""

    def __init__(self, classifier: StyleClassifier, counts: WordCounts, vocabulary: Words) -> None:
        self._tokenizer, self._counts = classifier.tokenizer, counts
        self._table = classifier.network.get_input_embeddings().weight.detach().cpu()
        uncentred = torch.stack([self._embed(word) for word in vocabulary])
        self._centre = uncentred.mean(0)
        self._vocabulary = normalize(uncentred - self._centre)
        leans = [[counts.lean(word, style) for word in vocabulary] for style in classifier.styles]
        self._leans = self._table.new_tensor(leans) ** 2
        self.likeness = lru_cache(maxsize=4096)(self._compare)

    def worth(self, word: str, ranking: Ranking) -> float:
        """A rare word says more than a common one, and more of content if no style favours it."""
        neutrality = 1 - ranking.style_discount * self._counts.strongest_lean(word)
        return ranking.word_cost + ranking.content_weight * self._counts.rarity(word) * neutrality

    def request(self, context: Context, target: int, ranking: Ranking) -> Request:
        """A fill earns for being like each removed word, and for leaning to the target style."""
        rewards = [self.worth(word, ranking) * self.likeness(word) for word in context.removed]
        return Request(context, torch.stack([*rewards, ranking.lean_weight * self._leans[target]]))

    def repeat_costs(self, target: int, ranking: Ranking) -> torch.Tensor:
        """(word of the vocabulary,). Two holes would often get the style's commonest word twice."""
        return torch.mul(self._leans[target], ranking.repeat_cost)

    def _compare(self, word: str) -> torch.Tensor:
        """(word of the vocabulary,), from 0 to 1."""
        vector = normalize(self._embed(word) - self._centre, dim=0)
        return self._vocabulary.mv(vector).clamp(min=0)

    def _embed(self, word: str) -> torch.Tensor:
        pieces = self._tokenizer(word, add_special_tokens=False)["input_ids"]
        vector: torch.Tensor = self._table[pieces or [self._tokenizer.unk_token_id]].mean(0)
        return vector
