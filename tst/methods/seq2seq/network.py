"""Defines an encoder-decoder over whole words, with its vocabulary and its batches.

Style Transformer (Dai et al., 2019) and ALE (Wang et al., 2019) both build on it.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

import torch
from safetensors.torch import load_file
from torch import nn
from torch.nn.functional import embedding, linear

from tst.methods.seq2seq.layers import Cache, Decoder, Encoder, Memory
from tst.methods.seq2seq.settings import FromScratch
from tst.storage.files import read_json
from tst.text.tokens import Words
from tst.training.batches import pad
from tst.training.devices import choose_device

END, UNKNOWN = 0, 1
FIRST_WORD = 2
WEIGHTS_FILE, WORDS_FILE = "weights.safetensors", "words.json"

Network = TypeVar("Network", bound=nn.Module)


class Vocabulary:
    """Numbers the words from `FIRST_WORD` on, after the end token and the unknown word."""

    def __init__(self, words: Words) -> None:
        self.words = words  # the commonest first
        self._ids = {word: number for number, word in enumerate(words, start=FIRST_WORD)}

    @classmethod
    def count(cls, sentences: Iterable[Words], min_count: int) -> "Vocabulary":
        """Return the vocabulary of the words that occur at least `min_count` times."""
        counts = Counter(word for sentence in sentences for word in sentence)
        return cls([word for word, count in counts.most_common() if count >= min_count])

    def __len__(self) -> int:
        return FIRST_WORD + len(self.words)

    def encode(self, sentence: Words) -> list[int]:
        """Return each word's number, or `UNKNOWN`."""
        return [self._ids.get(word, UNKNOWN) for word in sentence]

    def word(self, number: int) -> str:
        """Return the word that has `number`, which must be neither `END` nor `UNKNOWN`."""
        return self.words[number - FIRST_WORD]


class Batch(NamedTuple):
    """Sentences as word numbers, padded to one length."""

    ids: torch.Tensor  # (sentence, position); each sentence's words, then the end token
    mask: torch.Tensor  # (sentence, position); false on padding

    @classmethod
    def of(cls, sentences: Sequence[Sequence[int]], device: torch.device) -> "Batch":
        """Return the sentences as one batch on `device`, with an end token after each."""
        ids = pad([[*sentence, END] for sentence in sentences], -1, device)
        return cls(ids.masked_fill(ids < 0, END), ids >= 0)

    def hide_words(self, share: float) -> "Batch":
        """Return a copy in which a random `share` of the words are unknown."""
        return Batch(self.ids.masked_fill(self._draw_words(share), UNKNOWN), self.mask)

    def drop_words(self, share: float) -> "Batch":
        """Return a copy without a random `share` of the words, and with the gaps closed."""
        kept = self.mask & ~self._draw_words(share)
        order = (~kept).byte().argsort(dim=1, stable=True)[:, : int(kept.sum(1).max())]
        mask = kept.gather(1, order)
        return Batch(self.ids.gather(1, order).masked_fill(~mask, END), mask)

    def _draw_words(self, share: float) -> torch.Tensor:
        return (torch.rand(self.ids.shape, device=self.ids.device) < share) & (self.ids != END)


def vector_table(rows: int, sizes: FromScratch) -> nn.Parameter:
    """Return a trainable table (row, width) of random vectors."""
    table = torch.empty(rows, sizes.width)
    if sizes.tie_embeddings:
        # Unit length, so that a word stands out in the output layer from the first step.
        return nn.Parameter(nn.init.normal_(table, std=sizes.width**-0.5))
    return nn.Parameter(nn.init.xavier_uniform_(table))


class EncoderDecoder(nn.Module):
    """An encoder and a decoder that share their word vectors and positions."""

    def __init__(self, sizes: FromScratch, words: int, scale: float) -> None:
        super().__init__()
        self.scale, self.max_words = scale, sizes.max_words
        self.words, self.start = vector_table(words, sizes), vector_table(1, sizes)
        self.encoder, self.decoder = Encoder(sizes), Decoder(sizes)
        self.output = None if sizes.tie_embeddings else vector_table(words, sizes)
        self.output_bias = nn.Parameter(torch.zeros(words))

    def position_vectors(self) -> torch.Tensor:
        """Return the vector that is added at each position, (max_words + 1, width)."""
        raise NotImplementedError

    @property
    def device(self) -> torch.device:
        return self.words.device

    def embed(self, ids: torch.Tensor) -> torch.Tensor:
        """Return the word vector of each of `ids`, unscaled."""
        return embedding(ids, self.words)

    def place(self, vectors: torch.Tensor, first: int = 0) -> torch.Tensor:
        """Return `vectors` scaled, and with the positions from `first` on added."""
        return vectors * self.scale + self.position_vectors()[first : first + vectors.shape[1]]

    def logits(self, states: torch.Tensor) -> torch.Tensor:
        """Return logits (..., word) for the decoder's states (..., width)."""
        return linear(states, self.words if self.output is None else self.output, self.output_bias)

    def teacher_forced(self, memory: Memory, batch: Batch) -> torch.Tensor:
        """Return logits (token, word) for `batch.ids[batch.mask]`, given the true prefixes."""
        start = self.start.expand(len(batch.ids), 1, -1)
        vectors = torch.cat([start, self.embed(batch.ids[:, :-1])], dim=1)
        states = self.decoder(self.place(vectors), self.decoder.begin(memory))
        return self.logits(states[batch.mask])

    def next_logits(self, previous: torch.Tensor, cache: Cache) -> torch.Tensor:
        """Return the logits (sentence, word) that follow `previous` (sentence, width)."""
        return self.logits(self.decoder(self.place(previous[:, None], cache.length), cache)[:, 0])

    @torch.no_grad()
    def decode_greedily(self, memory: Memory, sources: Batch) -> list[list[int]]:
        """Return the word numbers that `memory` decodes to, without the end token.

        A sentence is never empty, and has unknown words only if its source has some.
        """
        cache, count = self.decoder.begin(memory), len(memory.states)
        knows_every_word = (sources.ids != UNKNOWN).all(dim=1)
        rows, previous = torch.arange(count, device=self.device), self.start.expand(count, -1)
        decoded = torch.full((count, self.max_words + 1), END, device=self.device)
        for position in range(self.max_words):
            logits = self.next_logits(previous, cache)
            logits[:, UNKNOWN].masked_fill_(knows_every_word[rows], -torch.inf)
            if position == 0:
                logits[:, END] = -torch.inf
            decoded[rows, position] = chosen = logits.argmax(-1)
            going = (chosen != END).nonzero()[:, 0]
            if len(going) == 0:
                break
            if len(going) < len(rows):
                cache.keep(going)
            rows, previous = rows[going], self.embed(chosen[going])
        return [row[: row.index(END)] for row in decoded.tolist()]


def load_vocabulary(folder: Path) -> Vocabulary:
    """Return the vocabulary that training saved in `folder`."""
    return Vocabulary(read_json(folder / WORDS_FILE))


def load_weights(network: Network, folder: Path) -> Network:
    """Return `network` with the weights saved in `folder`, frozen and on the chosen device."""
    network.load_state_dict(load_file(folder / WEIGHTS_FILE))
    return network.to(choose_device()).eval().requires_grad_(False)
