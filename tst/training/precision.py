"""Mixed precision: matrix products in bfloat16, weights and sums in float32."""

import torch


def multiplies_bfloat16(device: torch.device) -> bool:
    """In hardware. Emulated, it is slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    capabilities = torch.cpu.get_capabilities()
    has_instructions = capabilities.get("avx512_bf16") or capabilities.get("amx_bf16")
    return device.type == "cpu" and bool(has_instructions)


def mixed_precision(device: torch.device, wanted: bool) -> torch.autocast:
    enabled = wanted and multiplies_bfloat16(device)
    return torch.autocast(device.type, torch.bfloat16, enabled=enabled)


def exact_logits(hidden: torch.Tensor, output_layer: torch.Tensor) -> torch.Tensor:
    """Always in float32: GPT-2's logits lie near -100, where bfloat16 moves in steps of 0.5."""
    with torch.autocast(hidden.device.type, enabled=False):
        return hidden.float() @ output_layer.T
