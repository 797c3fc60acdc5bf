"""Defines Style Transformer's generator f(x, s), its soft sampling, and its two discriminators.

From Dai et al. (2019). The generator reads a style as one more input token. Soft sampling feeds
each step the expected word vector, so that gradients pass through decoding.
"""

from typing import NamedTuple

import torch
from torch import nn
from torch.nn.functional import cross_entropy, embedding, pad

from tst.methods.seq2seq.layers import Encoder, Memory
from tst.methods.seq2seq.network import END, Batch, EncoderDecoder, vector_table
from tst.methods.seq2seq.settings import FromScratch
from tst.methods.style_transformer.settings import AdversarialTraining


def input_scale(sizes: FromScratch) -> float:
    """Return the factor by which input vectors are multiplied.

    Tied vectors have unit length, which would be lost beside the layers' outputs.
    """
    return sizes.width**0.5 if sizes.tie_embeddings else 1.0


class StyleGenerator(EncoderDecoder):
    """The encoder-decoder f(x, s), which writes a sentence x in a style s."""

    def __init__(self, sizes: FromScratch, words: int, styles: int) -> None:
        super().__init__(sizes, words, input_scale(sizes))
        self.positions = vector_table(sizes.max_words + 1, sizes)
        self.styles = vector_table(styles, sizes)

    def position_vectors(self) -> torch.Tensor:
        return self.positions * self.scale

    def read(self, vectors: torch.Tensor, mask: torch.Tensor, style: torch.Tensor) -> Memory:
        """Return the encoder's memory of word vectors (sentence, position, width) and a style.

        `style` is (sentence, width). It comes first, and has no position.
        """
        vectors = torch.cat([style[:, None] * self.scale, self.place(vectors)], dim=1)
        mask = pad(mask, (1, 0), value=True)
        return Memory(self.encoder(vectors, mask), mask)

    def read_words(self, batch: Batch, style: torch.Tensor) -> Memory:
        """Return the encoder's memory of a batch of words, under `style` (sentence, width)."""
        return self.read(self.embed(batch.ids), batch.mask, style)

    def reconstruction_loss(self, memory: Memory, batch: Batch) -> torch.Tensor:
        """Return the loss of decoding `batch`, summed over tokens and averaged over sentences."""
        logits = self.teacher_forced(memory, batch)
        return cross_entropy(logits, batch.ids[batch.mask], reduction="sum") / len(batch.ids)


class SoftSentences(NamedTuple):
    """Generated sentences, each of whose tokens is a distribution over the words."""

    # Tokens are packed without padding: every first token, then every second, and so on.
    distributions: torch.Tensor  # (token, word)
    own_vectors: torch.Tensor  # (token, width), under the generator's word vectors
    mask: torch.Tensor  # (sentence, position)

    def unpack(self, vectors: torch.Tensor) -> torch.Tensor:
        """Return packed vectors (token, width) as padded ones (sentence, position, width)."""
        padded = vectors.new_zeros(*self.mask.T.shape, vectors.shape[1])
        padded[self.mask.T] = vectors
        return padded.transpose(0, 1)


def sample_softly(network: EncoderDecoder, memory: Memory, temperature: float) -> SoftSentences:
    """Return the sentences that `memory` decodes to, as distributions that carry gradients.

    A sentence stops at the first position whose likeliest token is the end token.
    """
    cache, count = network.decoder.begin(memory), len(memory.states)
    rows, previous = torch.arange(count, device=network.device), network.start.expand(count, -1)
    mask = torch.zeros(count, network.max_words + 1, dtype=torch.bool, device=network.device)
    distributions, vectors = [], []
    for position in range(network.max_words + 1):
        logits = network.next_logits(previous, cache)
        distribution = (logits if temperature == 1 else logits / temperature).softmax(-1)
        previous = distribution @ network.words
        distributions.append(distribution)
        vectors.append(previous)
        mask[rows, position] = True
        # amax is several times faster than argmax on a CPU.
        going = (logits[:, END] < logits.detach().amax(-1)).nonzero()[:, 0]
        if len(going) == 0:
            break
        if len(going) < len(rows):
            cache.keep(going)
            rows, previous = rows[going], previous[going]
    return SoftSentences(torch.cat(distributions), torch.cat(vectors), mask[:, : len(vectors)])


class Claims(NamedTuple):
    """For each sentence, a style that it is said to be genuine text of, and whether it is."""

    styles: torch.Tensor  # (sentence,)
    are_true: torch.Tensor  # (sentence,)


class Discriminator(nn.Module):
    """Tells each style's genuine text from fakes. It is either multi-class or conditional."""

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
        """Return the cross-entropy of its verdicts on `claims`, summed over the sentences."""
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
