"""The noise that the self loss undoes."""

import torch

from tst.methods.seq2seq.batch import Batch
from tst.methods.seq2seq.vocabulary import END


def swap_words(batch: Batch, share: float) -> Batch:
    """Replace a share of the words by the previous sentence's word at the same position."""
    others = batch.ids.roll(1, dims=0)
    is_drawn = torch.rand(others.shape, device=others.device) < share
    is_swapped = is_drawn & (batch.ids != END) & (others != END)
    return Batch(torch.where(is_swapped, others, batch.ids), batch.mask)
