"""Makes batches of similar length, so that little arithmetic goes to padding."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from tst.training.ranks import own_share

_BATCHES_PER_POOL = 50


class BalancedBatches:
    """Endless batches that draw equally on every style.

    A batch depends only on the seed and its number, so a resumed run needs no sampler state.
    """

    def __init__(self, lengths: Sequence[Sequence[int]], batch_size: int, seed: int) -> None:
        self._lengths = lengths  # (style, sentence)
        self._batch_size = batch_size
        self._seed = seed
        self._pool_number = -1
        self._pool: list[list[tuple[int, int]]] = []

    def __getitem__(self, number: int) -> list[tuple[int, int]]:
        """Pairs of style index and sentence index: this rank's share of the batch."""
        pool_number, place = divmod(number, _BATCHES_PER_POOL)
        if pool_number != self._pool_number:
            self._pool_number, self._pool = pool_number, self._make_pool(pool_number)
        return own_share(self._pool[place])

    def _make_pool(self, number: int) -> list[list[tuple[int, int]]]:
        size, styles = self._batch_size, len(self._lengths)
        turns = np.arange(_BATCHES_PER_POOL * size) + number * _BATCHES_PER_POOL * size
        pool = [
            (style, int(sentence))
            for style in range(styles)
            for sentence in self._draw(style, turns[turns % styles == style] // styles)
        ]
        random = np.random.default_rng([self._seed, 0, number])
        # Shuffled first, or sentences of one length would stay grouped by style.
        pool = [pool[i] for i in random.permutation(len(pool))]
        pool.sort(key=lambda pair: self._lengths[pair[0]][pair[1]])
        return [pool[i * size : (i + 1) * size] for i in random.permutation(_BATCHES_PER_POOL)]

    def _draw(self, style: int, positions: NDArray[np.int64]) -> Iterator[int]:
        """Read `positions` of the style's endless stream of shuffled epochs."""
        count = len(self._lengths[style])
        epochs, places = np.divmod(positions, count)
        for epoch in np.unique(epochs):
            order = np.random.default_rng([self._seed, 1, style, epoch]).permutation(count)
            yield from order[places[epochs == epoch]]


def batches_by_length(lengths: Sequence[int], max_tokens: int) -> Iterator[list[int]]:
    """Yield every index once, in batches of a single length, for inference without padding."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        length = lengths[index]
        if batch and (length != lengths[batch[0]] or (len(batch) + 1) * length > max_tokens):
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def pad(rows: Sequence[Sequence[int]], value: int, device: torch.device) -> torch.Tensor:
    """Return `rows` as one tensor (row, position), filled out on the right with `value`."""
    width = max(map(len, rows))
    return torch.tensor([[*row, *[value] * (width - len(row))] for row in rows], device=device)
