"""Beam search for a context's fills, drawn towards words that are like the removed ones."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import DynamicCache, EncoderDecoderCache

from tst.methods.editor.infiller import Infiller, Reading
from tst.methods.editor.spans import Context
from tst.text.tokens import Words
from tst.training.batches import pad

_ROWS_PER_BATCH = 384
# Exact rewards are worked out for this many words a step.
_SHORTLIST = 32


class Request(NamedTuple):
    context: Context
    # (reward, word of the vocabulary). Each reward is earned once, by its best word.
    rewards: torch.Tensor


class Filling(NamedTuple):
    fills: list[Words]
    # The log-likelihood, plus rewards, less the cost of repeats.
    score: float


@dataclass(frozen=True)
class Filler:
    infiller: Infiller
    style: int
    longest: int
    # (word of the vocabulary,): for writing a word that the sentence already has.
    repeat_costs: torch.Tensor
    width: int = 1
    # A beam is dropped once it falls this far behind the best.
    reach: float = math.inf
    # Draws words at random; scores then mean nothing.
    sampled: bool = False

    @torch.no_grad()
    def fill(self, requests: Sequence[Request]) -> list[list[Filling]]:
        """Up to `width` per request, best first."""
        encoded = [self.infiller.encode(one.context) for one in requests]
        order = sorted(range(len(requests)), key=lambda number: len(encoded[number]))
        found: dict[int, list[Filling]] = {}
        size = max(1, _ROWS_PER_BATCH // self.width)
        for batch in (order[start : start + size] for start in range(0, len(order), size)):
            reading = self.infiller.read([encoded[i] for i in batch])
            beams = self._search(reading, [requests[i] for i in batch])
            found.update(zip(batch, beams, strict=True))
        return [found[i] for i in range(len(requests))]

    def _search(self, reading: Reading, requests: Sequence[Request]) -> list[list[Filling]]:
        infiller, width = self.infiller, self.width
        device, close, vectors = infiller.device, infiller.close, infiller.vectors()
        holes = torch.tensor([[len(one.context.spans)] for one in requests], device=device)
        # (context, reward, word or close)
        rewards = pad_sequence([one.rewards for one in requests], batch_first=True)
        rewards = _with_close(rewards.to(device))
        most_rewards, repeat_costs = rewards.sum(1), _with_close(self.repeat_costs.to(device))
        kept = pad([self._kept_ids(one.context) for one in requests], close, device).long()

        # A beam is a slot. An open one has a row in the cache; a finished one only keeps its score.
        scores = torch.full((len(requests), width), -torch.inf, device=device)
        scores[:, 0] = 0
        is_open = scores.isfinite()
        contexts = torch.arange(len(requests), device=device).unsqueeze(1)
        closed, length = (torch.zeros_like(scores, dtype=torch.long) for _ in range(2))
        earned = scores.new_zeros(*scores.shape, rewards.shape[1])
        history = torch.empty(*scores.shape, 0, dtype=torch.long, device=device)
        ids = torch.full((len(requests), 1), close, device=device)
        cache = EncoderDecoderCache(DynamicCache(), DynamicCache())
        while is_open.any():
            owner = is_open.nonzero()[:, 0]
            styles = torch.full_like(owner, self.style)
            states = infiller.write(vectors[ids], styles, reading.take(owner), cache)
            following = infiller.predict(states[:, -1], vectors)
            present = torch.cat([kept[owner], history[is_open]], 1)
            following.scatter_(1, present, following.gather(1, present) - repeat_costs[present])
            if self.sampled:
                following -= torch.empty_like(following).exponential_().log_()
            following[length[is_open] == self.longest, :close] = -torch.inf
            listed = (following + most_rewards[owner]).topk(min(_SHORTLIST, close + 1)).indices
            unearned = rewards[owner.unsqueeze(1), :, listed] - earned[is_open].unsqueeze(1)

            # (context, beam, continuation). A finished beam has one: itself, at no cost.
            gains = scores.new_full((*scores.shape, listed.shape[1]), -torch.inf)
            gains[..., 0] = 0
            gains[is_open] = following.gather(1, listed) + unearned.clamp(min=0).sum(-1)
            outputs = torch.full(gains.shape, close, device=device)
            outputs[is_open] = listed
            scores, chosen = (scores.unsqueeze(-1) + gains).flatten(1).topk(width)
            scores[scores < scores[:, :1] - self.reach] = -torch.inf
            parent, output = chosen // gains.shape[2], outputs.flatten(1).gather(1, chosen)

            history = torch.cat([history[contexts, parent], output.unsqueeze(-1)], dim=-1)
            earned = torch.maximum(earned[contexts, parent], rewards[contexts, :, output])
            closed = closed[contexts, parent] + (output == close)
            length = (length[contexts, parent] + 1) * (output != close)
            row_of = is_open.flatten().cumsum(0).view_as(is_open) - 1
            is_open = (closed < holes) & scores.isfinite()
            cache.reorder_cache(row_of[contexts, parent][is_open])  # type: ignore[arg-type]
            ids = (output + closed * (output == close))[is_open].unsqueeze(1)

        return [
            [
                Filling(self._spell(row)[: len(request.context.spans)], score)
                for row, score in zip(*beams, strict=True)
                if score > -math.inf
            ]
            for request, *beams in zip(requests, history.tolist(), scores.tolist(), strict=True)
        ]

    def _kept_ids(self, context: Context) -> list[int]:
        ids = self.infiller.ids
        return [ids[word] for run in context.runs for word in run if word in ids]

    def _spell(self, ids: list[int]) -> list[Words]:
        fills: list[Words] = [[]]
        for number in ids:
            if number == self.infiller.close:
                fills.append([])
            else:
                fills[-1].append(self.infiller.words[number])
        return fills


def _with_close(by_word: torch.Tensor) -> torch.Tensor:
    """Closing a fill neither earns nor costs."""
    return torch.nn.functional.pad(by_word, (0, 1))
