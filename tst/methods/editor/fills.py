"""Beam search for a context's fills, drawn towards words that are like the removed ones."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import DynamicCache, EncoderDecoderCache

from tst.methods.editor.infiller import Infiller, Reading
from tst.text.tokens import Words


class Request(NamedTuple):
    holes: int
    # (removed word, word of the vocabulary): what writing the one makes up of the other's worth.
    # Each removed word is made up for once, by its best match.
    refunds: torch.Tensor


class Filling(NamedTuple):
    fills: list[Words]
    log_likelihood: float
    refund: float


@torch.no_grad()
def find_fills(
    infiller: Infiller,
    reading: Reading,
    requests: Sequence[Request],
    style: int,
    width: int,
    longest: int,
) -> list[list[Filling]]:
    """Up to `width` per context, best first."""
    device, close, vectors = infiller.device, infiller.close, infiller.vectors()
    holes = torch.tensor([one.holes for one in requests], device=device)
    refunds = pad_sequence([one.refunds for one in requests], batch_first=True)
    refunds = torch.nn.functional.pad(refunds, (0, 1))  # (context, removed word, word or close)

    # A beam is a slot. An open one has a row in the cache; a finished one only keeps its score.
    scores = torch.full((len(requests), width), -torch.inf, device=device)
    scores[:, 0] = 0
    is_open = scores.isfinite()
    contexts = torch.arange(len(requests), device=device).unsqueeze(1)
    closed, length = (torch.zeros_like(scores, dtype=torch.long) for _ in range(2))
    earned = scores.new_zeros(*scores.shape, refunds.shape[1])
    history = torch.empty(*scores.shape, 0, dtype=torch.long, device=device)
    ids = torch.tensor([[infiller.start, close]] * len(requests), device=device)
    cache = EncoderDecoderCache(DynamicCache(), DynamicCache())
    while is_open.any():
        owner = is_open.nonzero()[:, 0]
        states = infiller.write(
            vectors[ids], torch.full_like(owner, style), reading.take(owner), cache
        )
        following = infiller.predict(states[:, -1], vectors)
        following += (refunds[owner] - earned[is_open].unsqueeze(-1)).clamp_(min=0).sum(1)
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
        earned = torch.maximum(earned[contexts, parent], refunds[contexts, :, output])
        closed = closed[contexts, parent] + (output == close)
        length = (length[contexts, parent] + 1) * (output != close)
        row_of = is_open.flatten().cumsum(0).view_as(is_open) - 1
        is_open = (closed < holes.unsqueeze(1)) & scores.isfinite()
        cache.reorder_cache(row_of[contexts, parent][is_open])
        ids = (output + closed * (output == close))[is_open].unsqueeze(1)

    return [
        [
            Filling(_spell(infiller, row)[: request.holes], score - refund, refund)
            for row, score, refund in zip(*beams, strict=True)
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
