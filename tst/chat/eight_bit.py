"""Stores a language model's linear layers in eight bits, for x86 processors.

That takes a quarter of float32's memory, and multiplies twice as fast even with AVX2 alone.
"""

import warnings
from multiprocessing.pool import ThreadPool
from typing import Any

import torch
from scipy.linalg import hadamard
from torch import Tensor, nn

# A few of a language model's features are hundreds of times the others, and would take up all the
# levels. A rotation of both factors spreads them over so many features, and keeps the product.
_BLOCK = 64
_ROTATION = torch.tensor(hadamard(_BLOCK) / _BLOCK**0.5, dtype=torch.float32)
# Inputs get seven bits, or AVX2's 16-bit sums would overflow.
_INPUT_LEVELS, _WEIGHT_LEVELS = 63, 127
# More rows at once fall out of the processor's cache.
_ROWS = 128


def is_available() -> bool:
    """Tell whether this processor and this torch have the eight-bit product."""
    has_engine = torch.backends.quantized.engine in ("x86", "fbgemm")
    return has_engine and hasattr(torch, "quantize_per_channel")


def is_worthwhile() -> bool:
    """Eight bits beat AVX-512's bfloat16 too. With AMX the stored weights are fast as they are."""
    return is_available() and not torch.cpu.get_capabilities().get("amx_bf16")


def to_eight_bits(network: nn.Module) -> None:
    """Replace the network's linear layers in place, and turn all else into float32."""
    names = [
        name
        for name, layer in network.named_modules()
        if isinstance(layer, nn.Linear) and layer.in_features % _BLOCK == 0
    ]

    def replace(name: str) -> None:
        network.set_submodule(name, EightBitLinear(network.get_submodule(name)))

    # torch packs a layer on one thread. Its eight-bit tensors are deprecated: see `is_available`.
    with (
        warnings.catch_warnings(action="ignore"),
        ThreadPool(min(4, torch.get_num_threads())) as pool,
    ):
        pool.map(replace, names, chunksize=1)
    network.float()


class EightBitLinear(nn.Module):
    """Each row has its own scale, so a sentence's result does not depend on its batch."""

    def __init__(self, layer: Any) -> None:
        super().__init__()
        weight = _rotate(layer.weight.detach().float())
        scales = _largest(weight)[:, 0] / _WEIGHT_LEVELS
        zeros = torch.zeros(len(weight), dtype=torch.long)
        levels = torch.quantize_per_channel(weight, scales, zeros, 0, torch.qint8)
        self._packed = torch.ops.quantized.linear_prepack(levels, None)
        self.bias = layer.bias

    def forward(self, inputs: Tensor) -> Tensor:
        parts = [self._multiply(rows) for rows in inputs.flatten(0, -2).split(_ROWS)]
        outputs: Tensor = (torch.cat(parts) if parts[1:] else parts[0]).unflatten(
            0, inputs.shape[:-1]
        )
        return outputs if self.bias is None else outputs + self.bias

    def _multiply(self, rows: Tensor) -> Tensor:
        rows = _rotate(rows)
        scales = _largest(rows)  # (row, 1)
        product: Tensor = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32(
            rows.div_(scales), 1 / _INPUT_LEVELS, _INPUT_LEVELS + 1, self._packed
        )
        return product.mul_(scales)


def _rotate(rows: Tensor) -> Tensor:
    return (rows.reshape(-1, _BLOCK) @ _ROTATION).view(rows.shape)


def _largest(rows: Tensor) -> Tensor:
    return rows.abs().amax(-1, keepdim=True).clamp_(min=1e-12)
