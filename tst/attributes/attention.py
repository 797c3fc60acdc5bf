"""Sudhakar et al.'s deleter: the words that one head of the classifier attends to most."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from tqdm import tqdm

from tst.attributes.classifier import Pieces, StyleClassifier
from tst.attributes.deletion import Deletion
from tst.text.tokens import Words

# The authors' list.
_NEVER_DELETED_TEXT = (
    ". ? ! a an and are had has have he her him his how i in is it my our shall she that the "
    "their them there these they this those us was we were will you your"
)
NEVER_DELETED = frozenset(_NEVER_DELETED_TEXT.split())


def count_to_delete(candidates: int, length: int, gamma: float | None) -> int:
    """A share `gamma` of the sentence, but at least one word; without it, the 1/2/3 rule."""
    if gamma is not None:
        return max(1, int(round(gamma * length, 9)))
    return 1 if candidates <= 3 else 2 if candidates <= 7 else 3


@dataclass(frozen=True)
class AttentionDeleter:
    classifier: StyleClassifier
    layer: int
    head: int
    gamma: float | None

    def delete(self, sentences: Sequence[Words], style: str | None) -> list[Deletion]:
        return self.delete_and_classify(sentences)[0]

    def delete_and_classify(
        self, sentences: Sequence[Words]
    ) -> tuple[list[Deletion], torch.Tensor]:
        """Also return the whole sentences' style probabilities, which the same pass gives."""
        encoded = self.classifier.encode(sentences)
        deletions = {}
        probabilities = torch.empty(len(sentences), len(self.classifier.styles))
        attended = self.classifier.attend([pieces.ids for pieces in encoded])
        for index, predicted, attention in tqdm(
            attended, "deleting", len(sentences), unit="sentence", delay=10, mininterval=2
        ):
            weights = attention[self.layer, self.head].tolist()
            deletions[index] = self._choose(sentences[index], encoded[index], weights)
            probabilities[index] = predicted
        return [deletions[i] for i in range(len(sentences))], probabilities

    def _choose(self, words: Words, pieces: Pieces, weights: list[float]) -> Deletion:
        names = self.classifier.tokenizer.convert_ids_to_tokens(pieces.ids)
        importance: dict[int, float] = {}
        for name, word, weight in zip(names, pieces.word_indices, weights, strict=True):
            is_candidate = not name.startswith("##") and name not in (".", "?", "!")
            if is_candidate and word is not None and words[word] not in NEVER_DELETED:
                # BERT reads "n't" as three words; here it goes or stays whole.
                importance[word] = max(weight, importance.get(word, 0.0))
        ranked = sorted(importance, key=lambda word: -importance[word])
        count = count_to_delete(len(ranked), len(words), self.gamma)
        return Deletion(words, sorted(ranked[:count]))
