"""The generator f(x, s): an encoder-decoder that reads a style as one more input token."""

import torch
from torch.nn.functional import cross_entropy, pad

from tst.methods.seq2seq.batch import Batch
from tst.methods.seq2seq.layers import Memory
from tst.methods.seq2seq.network import EncoderDecoder, vector_table
from tst.methods.seq2seq.settings import FromScratch


def input_scale(sizes: FromScratch) -> float:
    """Tied vectors have unit length, which would be lost beside the layers' outputs."""
    return sizes.width**0.5 if sizes.tie_embeddings else 1.0


class Generator(EncoderDecoder):
    def __init__(self, sizes: FromScratch, words: int, styles: int) -> None:
        super().__init__(sizes, words, input_scale(sizes))
        self.positions = vector_table(sizes.max_words + 1, sizes)
        self.styles = vector_table(styles, sizes)

    def position_vectors(self) -> torch.Tensor:
        return self.positions * self.scale

    def read(self, vectors: torch.Tensor, mask: torch.Tensor, style: torch.Tensor) -> Memory:
        """`style` is (sentence, width). It comes first, and has no position."""
        vectors = torch.cat([style[:, None] * self.scale, self.place(vectors)], dim=1)
        mask = pad(mask, (1, 0), value=True)
        return Memory(self.encoder(vectors, mask), mask)

    def read_words(self, batch: Batch, style: torch.Tensor) -> Memory:
        return self.read(self.embed(batch.ids), batch.mask, style)

    def reconstruction_loss(self, memory: Memory, batch: Batch) -> torch.Tensor:
        """Summed over each sentence's tokens, and averaged over sentences."""
        logits = self.teacher_forced(memory, batch)
        return cross_entropy(logits, batch.ids[batch.mask], reduction="sum") / len(batch.ids)
