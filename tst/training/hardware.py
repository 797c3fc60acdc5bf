"""Holds the hardware that the user asked for. `devices` finds out what the machine has."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal, get_args

from pydantic import PositiveInt

from tst.config import Settings, describe_unknown
from tst.errors import TstError

DeviceName = Literal["auto", "cpu", "cuda", "mps"]


class Hardware(Settings):
    device: DeviceName = "auto"
    # Trainers share each batch among this many.
    processes: PositiveInt = 1

    def on(self, device: str | None) -> "Hardware":
        """Return these settings with another device, if one is given."""
        if device is not None and device not in get_args(DeviceName):
            raise TstError(describe_unknown("device", device, get_args(DeviceName)))
        return self.model_copy(update={"device": device or self.device})


_DEFAULT = Hardware()
wanted_hardware = ContextVar("wanted_hardware", default=_DEFAULT)


@contextmanager
def using(hardware: Hardware) -> Iterator[None]:
    """Run the networks of the block on `hardware`."""
    token = wanted_hardware.set(hardware)
    try:
        yield
    finally:
        wanted_hardware.reset(token)


def limit_kernel_caches() -> None:
    """Keep memory level. Only our own programs call this, since it changes the whole process.

    oneDNN and torch each keep compiled kernels for the last 1,024 shapes of a product. Batches of
    sentences seldom repeat a shape, so hundreds of megabytes would fill up for nothing.
    """
    for variable in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(variable, "64")
