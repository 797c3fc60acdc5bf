"""Beam search for a context's fills, drawn towards words that are like the removed ones."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from transformers import DynamicCache, EncoderDecoderCache

from tst.methods.editor.infiller import Infiller, Reading
from tst.methods.editor.spans import Context
from tst.text.tokens import Words

_ROWS_PER_BATCH = 384


class Request(NamedTuple):
    context: Context
    # Pairs of an amount and the share of it (word of the vocabulary,) that writing a word earns.
    # Each is earned once, by its best word.
    rewards: list[tuple[float, torch.Tensor]]


class Filling(NamedTuple):
    fills: list[Words]
    log_likelihood: float
    reward: float


@torch.no_grad()
def fill_contexts(
    infiller: Infiller,
    requests: Sequence[Request],
    style: int,
    width: int,
    longest: int,
    sampled: bool = False,
) -> list[list[Filling]]:
    """Up to `width` per request, best first. `sampled` fills have no true likelihood."""
    encoded = [infiller.encode(one.context) for one in requests]
    order = sorted(range(len(requests)), key=lambda number: len(encoded[number]))
    found: dict[int, list[Filling]] = {}
    size = max(1, _ROWS_PER_BATCH // width)
    for batch in (order[start : start + size] for start in range(0, len(order), size)):
        reading = infiller.read([encoded[i] for i in batch])
        beams = _search(infiller, reading, [requests[i] for i in batch], style, width, longest, sampled)
        found.update(zip(batch, beams, strict=True))
    return [found[i] for i in range(len(requests))]


def _search(
    infiller: Infiller,
    reading: Reading,
    requests: Sequence[Request],
    style: int,
    width: int,
    longest: int,
    sampled: bool,
) -> list[list[Filling]]:
    device, close, vectors = infiller.device, infiller.close, infiller.vectors()
    holes = torch.tensor([len(one.context.spans) for one in requests], device=device)
    # (context, reward, word or close)
    rewards = vectors.new_zeros(len(requests), max(len(one.rewards) for one in requests), close + 1)
    for rows, request in zip(rewards, requests, strict=True):
        for row, (amount, shares) in zip(rows, request.rewards, strict=False):
            row[:close] = amount * shares

    # A beam is a slot. An open one has a row in the cache; a finished one only keeps its score.
    scores = torch.full((len(requests), width), -torch.inf, device=device)
    scores[:, 0] = 0
    is_open = scores.isfinite()
    contexts = torch.arange(len(requests), device=device).unsqueeze(1)
    closed, length = (torch.zeros_like(scores, dtype=torch.long) for _ in range(2))
    earned = scores.new_zeros(*scores.shape, rewards.shape[1])
    history = torch.empty(*scores.shape, 0, dtype=torch.long, device=device)
    ids = torch.tensor([[infiller.start, close]] * len(requests), device=device)
    cache = EncoderDecoderCache(DynamicCache(), DynamicCache())
    while is_open.any():
        owner = is_open.nonzero()[:, 0]
        states = infiller.write(
            vectors[ids], torch.full_like(owner, style), reading.take(owner), cache
        )
        following = infiller.predict(states[:, -1], vectors)
        following += (rewards[owner] - earned[is_open].unsqueeze(-1)).clamp_(min=0).sum(1)
        if sampled:
            following -= torch.empty_like(following).exponential_().log_()
        following[length[is_open] == longest, :close] = -torch.inf

        # A finished beam has one continuation: itself, at no cost.
        best = following.topk(min(width, close + 1))
        gains = scores.new_full((*scores.shape, best.values.shape[1]), -torch.inf)
        gains[..., 0] = 0
        outputs = torch.full(gains.shape, close, device=device)  # (context, beam, continuation)
        gains[is_open], outputs[is_open] = best.values, best.indices
        scores, chosen = (scores.unsqueeze(-1) + gains).flatten(1).topk(width)
        parent, output = chosen // gains.shape[2], outputs.flatten(1).gather(1, chosen)

        history = torch.cat([history[contexts, parent], output.unsqueeze(-1)], dim=-1)
        earned = torch.maximum(earned[contexts, parent], rewards[contexts, :, output])
        closed = closed[contexts, parent] + (output == close)
        length = (length[contexts, parent] + 1) * (output != close)
        row_of = is_open.flatten().cumsum(0).view_as(is_open) - 1
        is_open = (closed < holes.unsqueeze(1)) & scores.isfinite()
        cache.reorder_cache(row_of[contexts, parent][is_open])
        ids = (output + closed * (output == close))[is_open].unsqueeze(1)

    return [
        [
            Filling(_spell(infiller, row)[: len(request.context.spans)], score - reward, reward)
            for row, score, reward in zip(*beams, strict=True)
            if score > -torch.inf
        ]
        for request, *beams in zip(
            requests, history.tolist(), scores.tolist(), earned.sum(-1).tolist(), strict=True
        )
    ]


def _spell(infiller: Infiller, ids: list[int]) -> list[Words]:
    fills: list[Words] = [[]]
    for number in ids:
        if number == infiller.close:
            fills.append([])
        else:
            fills[-1].append(infiller.words[number])
    return fills
