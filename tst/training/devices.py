"""Finds the device that networks run on, and the precision in which it multiplies fastest."""

import logging
from functools import cache

import torch

from tst.errors import TstError
from tst.training.hardware import Hardware, wanted_hardware

_log = logging.getLogger(__name__)


def choose_device() -> torch.device:
    """Return the device of the hardware that is in use now."""
    return find_device(wanted_hardware.get())


@cache
def find_device(hardware: Hardware) -> torch.device:
    """Return the device that `hardware` asks for, or raise a TstError if the machine lacks it."""
    name, processes, gpus = hardware.device, hardware.processes, torch.cuda.device_count()
    if name == "auto":
        fault = _cuda_fault() if torch.cuda.is_available() else "No CUDA GPU was found"
        name = "cpu" if fault else "cuda"
        if fault:
            _log.warning(f"{fault}, so this runs on the CPU.")
    elif name == "cuda" and torch.cuda.is_available() and (fault := _cuda_fault()):
        raise TstError(f"{fault}. Install a torch that supports it, or ask for cpu or auto.")
    if name != "cpu" and not getattr(torch, name).is_available():
        raise TstError(
            f"The device {name} was asked for, but torch {torch.__version__} finds none here. "
            "Ask for cpu or auto."
        )
    if name != "cpu" and processes > (most := gpus if name == "cuda" else 1):
        raise TstError(
            f"hardware.processes is {processes}, but each needs a {name} device of its own, and "
            f"this machine has {most}."
        )
    return torch.device(name)


def _cuda_fault() -> str | None:
    """torch lists a GPU that is too old or too new for it, and fails only at the first kernel."""
    try:
        square = torch.ones(2, 2, device="cuda")
        (square @ square).sum().item()
    except RuntimeError as error:
        reason = str(error).strip().partition("\n")[0].rstrip(".")
        return f"torch {torch.__version__} cannot run on this machine's GPU ({reason})"
    return None


def multiplies_bfloat16(device: torch.device) -> bool:
    """Tell whether `device` has bfloat16 in hardware. Emulated, it is slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    capabilities = torch.cpu.get_capabilities()
    has_instructions = capabilities.get("avx512_bf16") or capabilities.get("amx_bf16")
    return device.type == "cpu" and bool(has_instructions)


def mixed_precision(device: torch.device, wanted: bool) -> torch.autocast:
    """Return a context that multiplies in bfloat16, if that is wanted and `device` has it."""
    enabled = wanted and multiplies_bfloat16(device)
    return torch.autocast(device.type, torch.bfloat16, enabled=enabled)


def exact_logits(hidden: torch.Tensor, output_layer: torch.Tensor) -> torch.Tensor:
    """Return logits in float32. GPT-2's lie near -100, where bfloat16 moves in steps of 0.5."""
    with torch.autocast(hidden.device.type, enabled=False):
        return hidden.float() @ output_layer.T
