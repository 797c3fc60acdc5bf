"""Ends this process when its work is no longer wanted, even in the middle of a long call."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import psutil

from tst.errors import TstError

_SECONDS_BETWEEN_LOOKS = 0.3


def has_ended(process: psutil.Process) -> bool:
    try:
        return bool(not process.is_running() or process.status() == psutil.STATUS_ZOMBIE)
    except psutil.NoSuchProcess:
        return True


@contextmanager
def stopping_on(find_fault: Callable[[], str | None]) -> Iterator[None]:
    """End the process once `find_fault` names one, as abruptly as a kill. Writes survive that."""
    finished = threading.Event()

    def check() -> None:
        if fault := find_fault():
            raise TstError(fault)

    def watch() -> None:
        earlier = None
        while not finished.wait(_SECONDS_BETWEEN_LOOKS):
            fault = find_fault()
            # Seen twice, since a file may be half saved at the first look.
            if fault and fault == earlier:
                with suppress(OSError):
                    os.write(2, f"\nerror: {fault}\n".encode())
                os._exit(1)
            earlier = fault

    check()
    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        finished.set()
        watcher.join()
    check()
