"""Readies a trained network to be run, and no longer changed."""

import os
from functools import partial
from typing import TypeVar

import torch
from torch import nn
from transformers.pytorch_utils import Conv1D

from tst.training.devices import choose_device

Network = TypeVar("Network", bound=nn.Module)
# oneDNN and torch each keep compiled kernels for the last 1,024 shapes of a product. Batches of
# sentences seldom repeat a shape, so hundreds of megabytes would fill up for nothing.
_KERNEL_CACHES = ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY")
_KERNELS_KEPT = 64


def for_inference(network: Network) -> Network:
    """On its device, with weights laid out once for oneDNN where that is faster.

    torch multiplies float32 through MKL, which lays them out anew for every batch, and leaves
    AVX-512 unused on AMD's processors.
    """
    network.to(choose_device()).eval().requires_grad_(False)
    is_x86 = torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
    if choose_device().type == "cpu" and is_x86 and torch.backends.mkldnn.is_available():
        for variable in _KERNEL_CACHES:
            os.environ.setdefault(variable, str(_KERNELS_KEPT))
        for layer in network.modules():
            if isinstance(layer, nn.Linear | Conv1D):
                weight = layer.weight.T if isinstance(layer, Conv1D) else layer.weight
                packed = torch.ops.mkldnn._reorder_linear_weight(weight.contiguous())
                layer.forward = partial(_multiply, packed, layer.bias)  # type: ignore[method-assign]
    return network


def _multiply(weight: torch.Tensor, bias: torch.Tensor | None, rows: torch.Tensor) -> torch.Tensor:
    product: torch.Tensor = torch.ops.mkldnn._linear_pointwise(rows, weight, bias, "none", [], "")
    return product
