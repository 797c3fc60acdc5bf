"""Linear layers in 8-bit integers, on processors that multiply those fast."""

from collections.abc import Callable
from functools import partial

import torch
from torch import nn

from tst.training.devices import choose_device

# From rounded rows (row, input) to their products with a layer's weights (row, output).
Product = Callable[[torch.Tensor], torch.Tensor]
_LARGEST = 127
# Smaller layers gain no time, and often make the final decisions.
_MIN_WEIGHTS = 2**16


def integer_instructions() -> str | None:
    """Without any, torch falls back on a slow loop."""
    if choose_device().type != "cpu" or not torch.backends.mkldnn.is_available():
        return None
    capabilities = torch.cpu.get_capabilities()
    return next((name for name in _PRODUCTS if capabilities.get(name)), None)


def use_eight_bits(network: nn.Module) -> None:
    """For a network that is ready for inference. On other hardware it stays as it is."""
    if not (instructions := integer_instructions()):
        return
    for layer in network.modules():
        if isinstance(layer, nn.Linear) and layer.weight.numel() >= _MIN_WEIGHTS:
            product = _PRODUCTS[instructions](layer.weight)
            layer.forward = partial(_multiply, product, layer.bias)  # type: ignore[method-assign]


def _with_vnni(weight: torch.Tensor) -> Product:
    rounded, scales = _round(weight)
    return lambda rows: torch._int_mm(rows, rounded.T).float().mul_(scales.T)


def _with_avx2(weight: torch.Tensor) -> Product:
    """AVX2 adds pairs of products in 16 bits, which weights of more than 7 bits would overflow."""
    rounded, scales = _round(weight, _LARGEST // 2)
    packed = torch.ops.onednn.qlinear_prepack(rounded, None)
    layer = packed, scales[:, 0], torch.zeros(len(weight), dtype=torch.long), None

    def multiply(rows: torch.Tensor) -> torch.Tensor:
        # oneDNN wants rows without a sign, in which 128 stands for zero.
        product: torch.Tensor = torch.ops.onednn.qlinear_pointwise(
            rows.view(torch.uint8) ^ 128, 1.0, 128, *layer, 1.0, 0, torch.float32, "none", [], ""
        )
        return product

    return multiply


_PRODUCTS = {"avx512_vnni": _with_vnni, "avx2": _with_avx2}


def _round(rows: torch.Tensor, limit: int = _LARGEST) -> tuple[torch.Tensor, torch.Tensor]:
    """Each row has its own scale, so that no sentence depends on the others in its batch."""
    largest = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True))
    scales = largest.clamp(min=1e-20) / limit
    return (rows / scales).round_().to(torch.int8), scales


def _multiply(product_of: Product, bias: torch.Tensor | None, rows: torch.Tensor) -> torch.Tensor:
    rounded, scales = _round(rows.flatten(0, -2))
    product = product_of(rounded).mul_(scales)
    product = product if bias is None else product.add_(bias)
    return product.view(*rows.shape[:-1], product.shape[1])
