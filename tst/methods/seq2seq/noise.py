"""Swaps the words that tell a sentence's style, so that a network learns to put them right."""

from itertools import chain

import torch
from torch import nn

from tst.methods.seq2seq.network import FIRST_WORD, Batch

# Added to each word's count, so that a rare word does not seem one-sided by chance.
_SMOOTHING = 2
# Of the words drawn for swapping, this share is dropped. As many others are inserted anywhere.
_DROPPED = 0.2


class WordSwapper(nn.Module):
    """Adds noise to a sentence's telling words: those commoner in its style than in others."""

    lean: torch.Tensor  # (style, word), from 0 for a neutral word to 1 for the style's own
    weights: torch.Tensor  # (style, word)

    def __init__(self, train: list[list[list[int]]], words: int, positions: int) -> None:
        """`train` is (style, sentence, word)."""
        super().__init__()
        self._positions = positions
        counts = torch.stack(
            [torch.tensor(list(chain.from_iterable(one))).bincount(None, words) for one in train]
        )
        rates = counts / counts.sum(1, keepdim=True) + _SMOOTHING / counts.sum(1).float().mean()
        lean = ((len(train) * rates / rates.sum(0) - 1) / (len(train) - 1)).clamp(min=0) ** 2
        lean[:, :FIRST_WORD] = 0
        weights = counts * lean
        # Styles that no word tells apart still need something to draw.
        weights[:, FIRST_WORD:] += 1e-9
        self.register_buffer("lean", lean, persistent=False)
        self.register_buffer("weights", weights, persistent=False)

    def forward(self, x: Batch, own: torch.Tensor, donors: torch.Tensor, share: float) -> Batch:
        """Return `x` with up to `share` of its telling words replaced by a donor style's.

        `own` and `donors` are each sentence's styles. A few words are dropped or inserted too.
        """
        chances = share * self.lean[own[:, None], x.ids]
        draws = torch.rand(2, *chances.shape, device=chances.device)
        foreign = self.weights[donors].multinomial(2 * x.ids.shape[1], replacement=True)
        replacements, insertions = foreign.chunk(2, dim=1)
        ids = torch.where(draws[0] < chances, replacements, x.ids)
        is_kept = x.mask & (draws[0] >= _DROPPED * chances)
        is_inserted = x.mask & (draws[1] < _DROPPED * chances.sum() / x.mask.sum())
        # A sentence of the longest kind has no position for another word.
        is_inserted &= is_kept.sum(1, keepdim=True) + is_inserted.cumsum(1) <= self._positions
        ids, mask = (
            torch.stack(pair, dim=2).flatten(1)
            for pair in [(insertions, ids), (is_inserted, is_kept)]
        )
        # Dropping nothing closes the gaps.
        return Batch(ids, mask).drop_words(0)
