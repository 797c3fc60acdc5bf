"""Deletes the words that one head of the classifier attends to most (Sudhakar et al., 2019).

The head is the one whose favourite words leave the classifier least sure (equations 2 to 5).
"""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from tqdm import tqdm

from tst.attributes.classifier import Pieces, StyleClassifier
from tst.attributes.deletion import Deletion
from tst.attributes.settings import HeadSettings
from tst.text.tokens import Words

# The authors' list.
_NEVER_DELETED_TEXT = (
    ". ? ! a an and are had has have he her him his how i in is it my our shall she that the "
    "their them there these they this those us was we were will you your"
)
NEVER_DELETED = frozenset(_NEVER_DELETED_TEXT.split())


def count_to_delete(candidates: int, length: int, gamma: float | None) -> int:
    """Return how many words to delete from a sentence of `length` words.

    That is a share `gamma` of them, but at least one. Without `gamma` it is one of up to three
    `candidates`, two of up to seven, or three of more.
    """
    if gamma is not None:
        return max(1, int(round(gamma * length, 9)))
    return 1 if candidates <= 3 else 2 if candidates <= 7 else 3


@dataclass(frozen=True)
class AttentionDeleter:
    """Divides sentences into content and attributes by one head's attention."""

    classifier: StyleClassifier
    layer: int
    head: int
    gamma: float | None

    def delete(self, sentences: Sequence[Words], style: str | None) -> list[Deletion]:
        return self.delete_and_classify(sentences)[0]

    def delete_and_classify(
        self, sentences: Sequence[Words]
    ) -> tuple[list[Deletion], torch.Tensor]:
        """Return the divided sentences, and the whole ones' probabilities (sentence, style).

        One pass of the classifier gives both.
        """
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


def score_heads(
    classifier: StyleClassifier, sentences: Sequence[Words], settings: HeadSettings
) -> torch.Tensor:
    """Return how unsure the classifier is without each head's favourite pieces, (layer, head)."""
    encoded = classifier.encode(sentences)
    # Many heads remove the same pieces, so each remainder is classified once.
    remainders: dict[tuple[int, ...], int] = {}
    chosen = []  # (sentence, layer, head) -> number of the remainder
    for index, _, attention in classifier.attend([pieces.ids for pieces in encoded]):
        numbers = [
            remainders.setdefault(reduce(encoded[index], weights, settings.share), len(remainders))
            for weights in attention.flatten(0, 1).tolist()
        ]
        chosen.append(torch.tensor(numbers).view(attention.shape[:2]))
    probabilities = classifier.classify_ids(list(remainders)).exp()
    return confusion(probabilities, settings.smoothing)[torch.stack(chosen)].mean(0)


def reduce(pieces: Pieces, weights: Sequence[float], share: float) -> tuple[int, ...]:
    """Return a sentence's piece ids without the `share` that has the highest `weights`.

    [CLS] and [SEP] count in the length, and stay.
    """
    removable = [i for i, word in enumerate(pieces.word_indices) if word is not None]
    removed = sorted(removable, key=lambda i: -weights[i])[: int(share * len(pieces.ids))]
    return tuple(piece for i, piece in enumerate(pieces.ids) if i not in removed)


def confusion(probabilities: torch.Tensor, smoothing: float) -> torch.Tensor:
    """Return, for each row of probabilities, all other styles' against the likeliest's.

    This is the reciprocal of equation 4.
    """
    likeliest = probabilities.max(-1).values
    return (1 - likeliest + smoothing) / (likeliest + smoothing)
