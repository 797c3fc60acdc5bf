"""Continues many prompts that begin alike, reading what they share only once.

The network is transformers' own. Its attention is ours: every row looks at one copy of the shared
start's keys and values, and at its own few tokens, as in Hydragen (Juravsky et al. 2024).
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor
from transformers import AttentionInterface

ATTENTION = "tst_shared_start"
# Those whose layers are plain causal attention. Others are run by `generate`.
_ARCHITECTURES = ("granite", "llama", "mistral", "olmo2", "phi3", "qwen2", "qwen3", "smollm3")
_LEAST_WINDOW = 4096

# For each layer, the keys and values, each (row, key head, position, width).
Layers = dict[int, tuple[Tensor, Tensor]]
# Given a row and what it has written, changes its next logits in place.
Steer = Callable[[int, list[int], Tensor], None]


def can_share_start(config: Any) -> bool:
    """Tell whether our attention computes what this architecture's own does."""
    window = getattr(config, "sliding_window", None) or _LEAST_WINDOW
    return config.model_type in _ARCHITECTURES and window >= _LEAST_WINDOW


@dataclass
class Start:
    """The tokens that prompts share, once they have been read. Its layers have one row."""

    ids: list[int] = field(default_factory=list)
    layers: Layers = field(default_factory=dict)


class Rows:
    """A batch of prompts' own tokens, after a `Start`."""

    def __init__(self, network: Any, start: Start, endings: Sequence[list[int]]) -> None:
        self.network, self.start = network, start
        self.layers: Layers = {}
        width = max(map(len, endings))
        ids = [[-1] * (width - len(row)) + row for row in endings]
        self._unread = torch.tensor(ids, device=network.device)  # (row, new)
        self.is_real = self._unread[:, :0] >= 0  # (row, position)

    def next_logits(self) -> Tensor:
        """Read the unread tokens, and return the logits (row, vocabulary) of the next one."""
        self.is_real = torch.cat([self.is_real, self._unread >= 0], dim=1)
        positions = len(self.start.ids) + self.is_real.cumsum(1) - 1
        output = self.network(
            input_ids=self._unread.clamp(min=0),
            position_ids=positions[:, -self._unread.shape[1] :].clamp(min=0),
            use_cache=False,
            logits_to_keep=1,
            rows=self,
        )
        logits: Tensor = output.logits[:, -1].float()
        return logits

    def write(
        self, limits: Sequence[int], ends: Collection[int], steer: Steer
    ) -> list[list[int] | None]:
        """Return each row's likeliest tokens up to one of `ends`, or None past its limit."""
        written: list[list[int]] = [[] for _ in limits]
        live = list(range(len(limits)))
        while live:
            logits = self.next_logits()
            for place, row in enumerate(live):
                steer(row, written[row], logits[place])
            tokens, going = logits.argmax(-1), []
            for place, (row, token) in enumerate(zip(live, tokens.tolist(), strict=True)):
                if token not in ends:
                    written[row].append(token)
                    going += [place] * (len(written[row]) <= limits[row])
            if len(going) < len(live):
                for layer, (keys, values) in self.layers.items():
                    self.layers[layer] = keys[going], values[going]
            self._unread, self.is_real = tokens[going, None], self.is_real[going]
            live = [live[place] for place in going]
        return [
            row if len(row) <= most else None for row, most in zip(written, limits, strict=True)
        ]


class WholePrompts:
    """What `Rows` offers, through transformers' own `generate`, for any architecture."""

    def __init__(self, network: Any, prompts: Sequence[list[int]]) -> None:
        width = max(map(len, prompts))
        ids = torch.tensor([[-1] * (width - len(row)) + row for row in prompts])
        self._network, self._ids = network, ids.to(network.device)

    def next_logits(self) -> Tensor:
        logits: Tensor = self._generate(1, output_logits=True).logits[0].float()
        return logits

    def write(
        self, limits: Sequence[int], ends: Collection[int], steer: Steer
    ) -> list[list[int] | None]:
        def steer_all(ids: Tensor, logits: Tensor) -> Tensor:
            for row, written in enumerate(ids[:, self._ids.shape[1] :].tolist()):
                steer(row, written, logits[row])
            return logits

        options = {"eos_token_id": sorted(ends), "logits_processor": [steer_all]}
        output = self._generate(max(limits) + 1, **options)
        written: list[list[int] | None] = []
        for row, limit in zip(output.sequences[:, self._ids.shape[1] :], limits, strict=True):
            stops = [i for i, token in enumerate(row[: limit + 1].tolist()) if token in ends]
            written.append(row[: stops[0]].tolist() if stops else None)
        return written

    def _generate(self, tokens: int, **options: Any) -> Any:
        return self._network.generate(
            input_ids=self._ids.clamp(min=0),
            attention_mask=(self._ids >= 0).long(),
            max_new_tokens=tokens,
            do_sample=False,
            repetition_penalty=1.0,
            pad_token_id=0,
            return_dict_in_generate=True,
            **options,
        )


def read_start(network: Any, ids: list[int], earlier: Start) -> Start:
    """Return `ids` as a read start. What it has in common with `earlier` is not read again."""
    known = common_length([ids, earlier.ids])
    layers = {n: (k[:, :, :known], v[:, :, :known]) for n, (k, v) in earlier.layers.items()}
    if known < len(ids):
        rows = Rows(network, Start(ids[:known], layers), [ids[known:]])
        rows.next_logits()
        layers = {n: _join(layers.get(n), *new) for n, new in rows.layers.items()}
    return Start(ids, layers)


def common_length(rows: Sequence[list[int]]) -> int:
    """Return how many tokens all of `rows` begin with."""
    first, last = min(rows), max(rows)
    return next((i for i, token in enumerate(first) if token != last[i]), len(first))


def _attend(
    layer: Any, query: Tensor, key: Tensor, value: Tensor, _: None, *, rows: Rows, **given: Any
) -> tuple[Tensor, None]:
    number, (count, heads, new, width) = layer.layer_idx, query.shape
    keys, values = rows.layers[number] = _join(rows.layers.get(number), key, value)
    key_heads, length = keys.shape[1:3]
    # (row, key head, query head in its group * new, width)
    query = query.reshape(count, key_heads, -1, width) * given["scaling"]
    is_past = torch.ones(new, length, dtype=torch.bool, device=query.device).tril(length - new)
    is_seen = (is_past & rows.is_real[:, None, None]).repeat(1, 1, heads // key_heads, 1)
    scores = (query @ keys.mT).masked_fill_(~is_seen, torch.finfo(query.dtype).min)
    mixed = scores.softmax(-1) @ values
    if rows.start.ids:
        # All the rows' queries form one sequence: (1, key head, row * query, width).
        found = _attend_to_all(
            query.transpose(0, 1).flatten(1, 2)[None], *rows.start.layers[number]
        )
        shared, mass = (one[0].unflatten(1, (count, -1)).transpose(0, 1) for one in found)
        share = (mass - scores.float().logsumexp(-1)).sigmoid()
        mixed = mixed.lerp(shared, share[..., None].to(mixed.dtype))
    return mixed.reshape(count, heads, new, width).transpose(1, 2).contiguous(), None


def _attend_to_all(query: Tensor, keys: Tensor, values: Tensor) -> tuple[Tensor, Tensor]:
    """Return the mixed values, and the logarithm of each softmax's denominator."""
    if query.device.type == "cpu":
        # Three times as fast. torch's public function hides the denominators.
        fused = torch.ops.aten._scaled_dot_product_flash_attention_for_cpu
        mixed, mass = fused(query, keys, values, scale=1.0)
        return mixed, mass
    scores = query @ keys.mT
    return scores.softmax(-1) @ values, scores.float().logsumexp(-1)


def _join(old: tuple[Tensor, Tensor] | None, keys: Tensor, values: Tensor) -> tuple[Tensor, Tensor]:
    if old is None:
        return keys.contiguous(), values.contiguous()
    return torch.cat([old[0], keys], dim=2), torch.cat([old[1], values], dim=2)


AttentionInterface.register(ATTENTION, _attend)
