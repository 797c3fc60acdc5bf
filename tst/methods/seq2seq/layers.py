"""Defines the encoder and decoder of a pre-norm Transformer.

PyTorch's own layers recompute the prefix at every step of decoding. These keep its keys and values,
and gradients flow through what is kept, as soft sampling needs.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import torch
from torch import nn
from torch.nn.functional import scaled_dot_product_attention

from tst.methods.seq2seq.settings import FromScratch


class Memory(NamedTuple):
    """What a decoder attends to."""

    states: torch.Tensor  # (sentence, position, width)
    mask: torch.Tensor  # (sentence, position)


@dataclass
class Cache:
    """A decoder's keys and values, one (2, sentence, head, position, head width) per layer."""

    memory: list[torch.Tensor]
    memory_mask: torch.Tensor
    prefix: list[torch.Tensor] = field(default_factory=list)

    @property
    def length(self) -> int:
        return self.prefix[0].shape[3] if self.prefix else 0

    def keep(self, rows: torch.Tensor) -> None:
        """Drop every sentence but those numbered in `rows`."""
        self.memory = [layer.index_select(1, rows) for layer in self.memory]
        self.prefix = [layer.index_select(1, rows) for layer in self.prefix]
        self.memory_mask = self.memory_mask[rows]


class Attention(nn.Module):
    """Multi-head attention whose keys and values are made apart, so that they can be kept."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query, self.out = _linear(width, width), _linear(width, width)
        self.key_value = _linear(width, 2 * width)

    def keys_and_values(self, states: torch.Tensor) -> torch.Tensor:
        """Project `states` to keys and values (2, sentence, head, position, head width)."""
        projected: torch.Tensor = self.key_value(states).unflatten(-1, (2, self.heads, -1))
        return projected.permute(2, 0, 3, 1, 4)

    def forward(
        self, states: torch.Tensor, keys_and_values: torch.Tensor, mask: torch.Tensor | None
    ) -> torch.Tensor:
        """Return what `states` (sentence, position, width) gather from the keys and values.

        `mask` is (sentence, key). Without one, each position sees those up to itself.
        """
        keys, values = keys_and_values.unbind()
        # A lone key takes all the weight, whatever the query. ALE's latent is one.
        attended = values
        if keys.shape[2] > 1:
            queries = self.query(states).unflatten(-1, (self.heads, -1)).transpose(1, 2)
            # On a CPU, attention's backward pass is several times slower in bfloat16.
            exact = torch.promote_types(keys.dtype, torch.float32)
            with torch.autocast("cpu", enabled=False):
                attended = scaled_dot_product_attention(
                    queries.to(exact),
                    keys.to(exact),
                    values.to(exact),
                    attn_mask=None if mask is None else mask[:, None, None],
                    is_causal=mask is None and states.shape[1] > 1,
                )
        # Given strided rows, torch would multiply each sentence on its own.
        merged: torch.Tensor = self.out(attended.transpose(1, 2).flatten(2).contiguous())
        return merged


class Encoder(nn.Module):
    def __init__(self, sizes: FromScratch) -> None:
        super().__init__()
        self.layers = [_Layer(sizes) for _ in range(sizes.layers)]
        self.stack = nn.ModuleList(self.layers)
        self.dropout, self.norm = nn.Dropout(sizes.dropout), nn.LayerNorm(sizes.width)

    def forward(self, vectors: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        """Return the states of `vectors` (sentence, position, width). `mask` hides padding."""
        states: torch.Tensor = self.dropout(vectors)
        for layer in self.layers:
            normed = layer.attention_norm(states)
            own = layer.attention.keys_and_values(normed)
            states = states + self.dropout(layer.attention(normed, own, mask))
            states = states + self.dropout(layer.feed_forward(states))
        encoded: torch.Tensor = self.norm(states)
        return encoded


class Decoder(nn.Module):
    def __init__(self, sizes: FromScratch) -> None:
        super().__init__()
        self.layers = [_DecoderLayer(sizes) for _ in range(sizes.layers)]
        self.stack = nn.ModuleList(self.layers)
        self.dropout, self.norm = nn.Dropout(sizes.dropout), nn.LayerNorm(sizes.width)

    def begin(self, memory: Memory) -> Cache:
        """Return a fresh cache, which holds each layer's keys and values for `memory`."""
        projected = [layer.memory_attention.keys_and_values(memory.states) for layer in self.layers]
        return Cache(projected, memory.mask)

    def forward(self, vectors: torch.Tensor, cache: Cache) -> torch.Tensor:
        """Return a state for each of `vectors` (sentence, position, width), and extend `cache`.

        Give a fresh cache whole sentences, and a used one a single further position.
        """
        states: torch.Tensor = self.dropout(vectors)
        prefix = []
        for number, layer in enumerate(self.layers):
            normed = layer.attention_norm(states)
            own = layer.attention.keys_and_values(normed)
            prefix.append(torch.cat([cache.prefix[number], own], dim=3) if cache.prefix else own)
            states = states + self.dropout(layer.attention(normed, prefix[-1], None))
            recalled = layer.memory_attention(
                layer.memory_norm(states), cache.memory[number], cache.memory_mask
            )
            states = states + self.dropout(recalled)
            states = states + self.dropout(layer.feed_forward(states))
        cache.prefix = prefix
        decoded: torch.Tensor = self.norm(states)
        return decoded


class _Layer(nn.Module):
    def __init__(self, sizes: FromScratch) -> None:
        super().__init__()
        self.attention_norm = nn.LayerNorm(sizes.width)
        self.attention = Attention(sizes.width, sizes.heads)
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(sizes.width),
            _linear(sizes.width, sizes.feed_forward),
            nn.ReLU(),
            _linear(sizes.feed_forward, sizes.width),
        )


class _DecoderLayer(_Layer):
    def __init__(self, sizes: FromScratch) -> None:
        super().__init__(sizes)
        self.memory_norm = nn.LayerNorm(sizes.width)
        self.memory_attention = Attention(sizes.width, sizes.heads)


def _linear(inputs: int, outputs: int) -> nn.Linear:
    layer = nn.Linear(inputs, outputs)
    nn.init.xavier_uniform_(layer.weight)
    nn.init.zeros_(layer.bias)
    return layer
