"""A key-value cache that follows the beams and grows in one copy, where transformers' takes two."""

from typing import Any

import torch
from transformers.cache_utils import DynamicLayer


def follow_beams(cache: Any, parents: torch.Tensor) -> None:
    """As `cache.reorder_cache(parents)`. The cache is next used by a forward pass."""
    for number, layer in enumerate(cache.layers):
        # Not subclasses, such as sliding windows, which keep more than keys and values.
        if type(layer) in (DynamicLayer, _Reordered) and parents.is_cpu:
            cache.layers[number] = _Reordered(layer, parents)
        else:
            layer.reorder_cache(parents)


class _Reordered(DynamicLayer):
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
