"""Finds the generator's likeliest outputs by beam search, without length normalisation.

An output may use the corpus's word pieces and those of its own prompt.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from tqdm import tqdm
from transformers.cache_utils import DynamicLayer

from tst.methods.gst.network import PieceGenerator
from tst.training.batches import batches_by_length

_TOKENS_PER_BATCH = 4096
# How far an output may outgrow its prompt.
EXTRA_TOKENS = 16


class Beam(NamedTuple):
    """One finished output, as piece ids."""

    ids: list[int]  # without the end marker
    log_likelihood: float


def search(
    generator: PieceGenerator, prompts: Sequence[list[int]], corpus_pieces: set[int], width: int
) -> list[list[Beam]]:
    """Return up to `width` finished beams for each prompt, likeliest first."""
    found: dict[int, list[Beam]] = {}
    # Prompts of one length need no padding, so no result depends on the rest of its batch.
    batches = batches_by_length([len(one) for one in prompts], _TOKENS_PER_BATCH // width)
    with tqdm(desc="decoding", total=len(prompts), unit="sentence", delay=5, mininterval=2) as bar:
        for batch in batches:
            beams = _search_batch(generator, [prompts[i] for i in batch], corpus_pieces, width)
            found.update(zip(batch, beams, strict=True))
            bar.update(len(batch))
    return [found[i] for i in range(len(prompts))]


@torch.no_grad()
def _search_batch(
    generator: PieceGenerator, prompts: list[list[int]], corpus_pieces: set[int], width: int
) -> list[list[Beam]]:
    device, prompt_length = generator.device, len(prompts[0])
    ids, penalty = _allowed_outputs(generator, prompts, corpus_pieces)
    layer, end = generator.output_layer(ids[:-1]), len(ids) - 1
    last_step = min(prompt_length + EXTRA_TOKENS, generator.max_positions - prompt_length)

    # A beam is a slot. An open one has a row in `sequences`; a finished one only keeps its score.
    scores = torch.full((len(prompts), width), -torch.inf, device=device)
    scores[:, 0] = 0
    is_open = scores.isfinite()
    history = torch.empty(len(prompts), width, 0, dtype=torch.long, device=device)
    sequences, cache = torch.tensor(prompts, device=device), None
    for step in range(last_step + 1):
        hidden, cache = generator(sequences if cache is None else sequences[:, -1:], cache, True)
        owner = is_open.nonzero()[:, 0]
        following = (hidden[:, -1] @ layer.T + penalty[owner]).log_softmax(-1)  # (row, output)
        if step == 0:
            following[:, end] = -torch.inf
        elif step == last_step:
            following[:, :end] = -torch.inf

        # A finished beam has one continuation: itself, at no cost.
        best = following.topk(min(width, len(ids)))
        gains = torch.full((*scores.shape, best.values.shape[1]), -torch.inf, device=device)
        gains[..., 0] = 0
        outputs = torch.full(gains.shape, end, device=device)  # (prompt, beam, continuation)
        gains[is_open], outputs[is_open] = best.values, best.indices
        scores, chosen = (scores.unsqueeze(-1) + gains).flatten(1).topk(width)
        parent, output = chosen // gains.shape[2], outputs.flatten(1).gather(1, chosen)
        history = history.gather(1, parent.unsqueeze(-1).expand_as(history))
        history = torch.cat([history, ids[output].unsqueeze(-1)], dim=-1)

        row_of = is_open.flatten().cumsum(0).view_as(is_open) - 1
        is_open = (output != end) & scores.isfinite()
        if not is_open.any():
            break
        parent_rows = row_of.gather(1, parent)[is_open]
        sequences = torch.cat([sequences[parent_rows], ids[output[is_open]].unsqueeze(-1)], dim=1)
        if cache is not None:
            follow_beams(cache, parent_rows)

    end_id = generator.vocabulary.end
    return [
        [
            Beam(row[: row.index(end_id)], score)
            for row, score in zip(rows, row_scores, strict=True)
            if score > -torch.inf
        ]
        for rows, row_scores in zip(history.tolist(), scores.tolist(), strict=True)
    ]


def _allowed_outputs(
    generator: PieceGenerator, prompts: list[list[int]], corpus_pieces: set[int]
) -> tuple[torch.Tensor, torch.Tensor]:
    """The batch's output ids, and -inf (prompt, output) for pieces that only other prompts hold."""
    vocabulary, device = generator.vocabulary, generator.device
    novel = sorted(
        {i for one in prompts for i in one if i < vocabulary.piece_count} - corpus_pieces
    )
    ids = torch.tensor([*sorted(corpus_pieces), *novel, vocabulary.end], device=device)
    penalty = torch.zeros(len(prompts), len(ids), device=device)
    penalty[:, len(corpus_pieces) : -1] = torch.tensor(
        [[0.0 if piece in prompt else -torch.inf for piece in novel] for prompt in prompts]
    )
    return ids, penalty


def follow_beams(cache: Any, parents: torch.Tensor) -> None:
    """Make each row of `cache` continue its parent, as `cache.reorder_cache(parents)` does.

    The copy may be put off, so the cache must next be used by a forward pass.
    """
    for number, layer in enumerate(cache.layers):
        # Not subclasses, such as sliding windows, which keep more than keys and values.
        if type(layer) in (DynamicLayer, _Reordered) and parents.is_cpu:
            cache.layers[number] = _Reordered(layer, parents)
        else:
            layer.reorder_cache(parents)


class _Reordered(DynamicLayer):
    """A cache layer that follows the beams and grows in one copy, where transformers' takes two."""

    def __init__(self, layer: DynamicLayer, parents: torch.Tensor) -> None:
        vars(self).update(vars(layer))
        self._parents = parents

    def update(
        self, key_states: torch.Tensor, value_states: torch.Tensor, *args: Any, **kwargs: Any
    ) -> tuple[torch.Tensor, torch.Tensor]:
        assert self.keys is not None and self.values is not None
        self.keys = _extend(self.keys, self._parents, key_states)
        self.values = _extend(self.values, self._parents, value_states)
        return self.keys, self.values


def _extend(past: torch.Tensor, parents: torch.Tensor, new: torch.Tensor) -> torch.Tensor:
    rows, heads, added, width = new.shape
    extended = new.new_empty(rows, heads, past.shape[2] + added, width)
    torch.index_select(past, 0, parents, out=extended[:, :, :-added])
    extended[:, :, -added:] = new
    return extended
