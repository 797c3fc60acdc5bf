"""Decoding that gradients can pass through: each step is fed the expected word vector."""

from typing import NamedTuple

import torch

from tst.methods.seq2seq.layers import Memory
from tst.methods.seq2seq.network import EncoderDecoder
from tst.methods.seq2seq.vocabulary import END


class SoftSentences(NamedTuple):
    # Tokens are packed without padding: every first token, then every second, and so on.
    distributions: torch.Tensor  # (token, word)
    own_vectors: torch.Tensor  # (token, width), under the generator's word vectors
    mask: torch.Tensor  # (sentence, position)

    def unpack(self, vectors: torch.Tensor) -> torch.Tensor:
        """(token, width) -> (sentence, position, width)"""
        padded = vectors.new_zeros(*self.mask.T.shape, vectors.shape[1])
        padded[self.mask.T] = vectors
        return padded.transpose(0, 1)


def sample_softly(network: EncoderDecoder, memory: Memory, temperature: float) -> SoftSentences:
    """A sentence stops at the first position whose likeliest token is the end token."""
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
