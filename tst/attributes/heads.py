"""Finds the attention head that best points at style (Sudhakar et al., equations 2 to 5)."""

from collections.abc import Sequence

import torch

from tst.attributes.classifier import Pieces, StyleClassifier
from tst.attributes.settings import HeadSettings
from tst.text.tokens import Words


def score_heads(
    classifier: StyleClassifier, sentences: Sequence[Words], settings: HeadSettings
) -> torch.Tensor:
    """(layer, head): how unsure the classifier is once a head's favourite pieces are gone."""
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
    """Remove the most attended pieces. [CLS] and [SEP] count in the length, and stay."""
    removable = [i for i, word in enumerate(pieces.word_indices) if word is not None]
    removed = sorted(removable, key=lambda i: -weights[i])[: int(share * len(pieces.ids))]
    return tuple(piece for i, piece in enumerate(pieces.ids) if i not in removed)


def confusion(probabilities: torch.Tensor, smoothing: float) -> torch.Tensor:
    """The reciprocal of equation 4: all other styles against the likeliest."""
    likeliest = probabilities.max(-1).values
    return (1 - likeliest + smoothing) / (likeliest + smoothing)
