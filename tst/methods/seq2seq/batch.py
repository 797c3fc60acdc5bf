"""Sentences as tensors, and the noise that training adds to them."""

from collections.abc import Sequence
from typing import NamedTuple

import torch

from tst.methods.seq2seq.vocabulary import END, UNKNOWN
from tst.training.batches import pad


class Batch(NamedTuple):
    ids: torch.Tensor  # (sentence, position); each sentence's words, then the end token
    mask: torch.Tensor  # (sentence, position); false on padding

    @classmethod
    def of(cls, sentences: Sequence[Sequence[int]], device: torch.device) -> "Batch":
        ids = pad([[*sentence, END] for sentence in sentences], -1, device)
        return cls(ids.masked_fill(ids < 0, END), ids >= 0)

    def hide_words(self, share: float) -> "Batch":
        return Batch(self.ids.masked_fill(self._draw_words(share), UNKNOWN), self.mask)

    def drop_words(self, share: float) -> "Batch":
        kept = self.mask & ~self._draw_words(share)
        order = (~kept).byte().argsort(dim=1, stable=True)[:, : int(kept.sum(1).max())]
        mask = kept.gather(1, order)
        return Batch(self.ids.gather(1, order).masked_fill(~mask, END), mask)

    def _draw_words(self, share: float) -> torch.Tensor:
        return (torch.rand(self.ids.shape, device=self.ids.device) < share) & (self.ids != END)
