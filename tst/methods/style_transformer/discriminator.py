"""The two discriminators. Each turns a claim about a sentence into a loss."""

from typing import NamedTuple

import torch
from torch import nn
from torch.nn.functional import cross_entropy, embedding, pad

from tst.methods.seq2seq.batch import Batch
from tst.methods.seq2seq.layers import Encoder
from tst.methods.seq2seq.network import vector_table
from tst.methods.style_transformer.generator import input_scale
from tst.methods.style_transformer.soft_sampling import SoftSentences
from tst.methods.style_transformer.train_settings import AdversarialTraining


class Claims(NamedTuple):
    """That each sentence is genuine text of a style, and whether that is so."""

    styles: torch.Tensor  # (sentence,)
    are_true: torch.Tensor  # (sentence,)


class Discriminator(nn.Module):
    def __init__(self, settings: AdversarialTraining, words: int, styles: int) -> None:
        super().__init__()
        self.scale = input_scale(settings)
        self.words, self.lead = vector_table(words, settings), vector_table(1, settings)
        self.positions = vector_table(settings.max_words + 1, settings)
        is_conditional = settings.discriminator == "conditional"
        self.styles = vector_table(styles, settings) if is_conditional else None
        self.encoder = Encoder(settings)
        # Conditional: no, yes. Multi-class: fake, then one class per style.
        self.head = nn.Linear(settings.width, 2 if is_conditional else 1 + styles)

    def forward(self, sentences: Batch | SoftSentences, claims: Claims) -> torch.Tensor:
        """Cross-entropy, summed over the sentences."""
        if isinstance(sentences, Batch):
            vectors = embedding(sentences.ids, self.words)
        else:
            vectors = sentences.unpack(sentences.distributions @ self.words)
        leading = [self.lead.expand(len(vectors), 1, -1)]
        if self.styles is None:
            labels = (1 + claims.styles) * claims.are_true
        else:
            labels = claims.are_true.long()
            leading.append(embedding(claims.styles, self.styles)[:, None])
        vectors = torch.cat([*leading, vectors + self.positions[: vectors.shape[1]]], dim=1)
        mask = pad(sentences.mask, (len(leading), 0), value=True)
        logits = self.head(self.encoder(vectors * self.scale, mask)[:, 0])
        return cross_entropy(logits, labels, reduction="sum")
