"""Linear layers in 8-bit integers, on processors that multiply those fast."""

from functools import partial

import torch
from torch import nn

from tst.training.devices import choose_device

_LARGEST = 127
# Smaller layers gain no time, and often make the final decisions.
_MIN_WEIGHTS = 2**16


def multiplies_integers() -> bool:
    """Without these instructions, torch falls back on a slow loop."""
    has_instructions = bool(torch.cpu.get_capabilities().get("avx512_vnni"))
    return choose_device().type == "cpu" and has_instructions


def use_eight_bits(network: nn.Module) -> None:
    """For a network that is ready for inference. On other hardware it stays as it is."""
    if not multiplies_integers():
        return
    for layer in network.modules():
        if isinstance(layer, nn.Linear) and layer.weight.numel() >= _MIN_WEIGHTS:
            weight, scales = _round(layer.weight)
            layer.forward = partial(_multiply, weight.T, scales.T, layer.bias)  # type: ignore[method-assign]


def _round(rows: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """Each row has its own scale, so that no sentence depends on the others in its batch."""
    largest = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True))
    scales = largest.clamp(min=1e-20) / _LARGEST
    return (rows / scales).round_().to(torch.int8), scales


def _multiply(
    weight: torch.Tensor, scales: torch.Tensor, bias: torch.Tensor | None, rows: torch.Tensor
) -> torch.Tensor:
    rounded, row_scales = _round(rows.flatten(0, -2))
    product = torch._int_mm(rounded, weight).float().mul_(row_scales).mul_(scales)
    return (product if bias is None else product.add_(bias)).view(*rows.shape[:-1], len(weight.T))
