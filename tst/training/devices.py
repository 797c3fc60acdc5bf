"""Where networks run."""

import logging
from functools import cache

import torch

from tst.errors import TstError
from tst.training.hardware import Hardware, wanted_hardware

_log = logging.getLogger(__name__)


def choose_device() -> torch.device:
    return find_device(wanted_hardware.get())


@cache
def find_device(hardware: Hardware) -> torch.device:
    name, processes, gpus = hardware.device, hardware.processes, torch.cuda.device_count()
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
        if name == "cpu":
            _log.warning("No CUDA GPU was found, so this runs on the CPU.")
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
