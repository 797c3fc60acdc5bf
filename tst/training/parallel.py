"""Runs a training step in several processes under torchrun, of which only the first writes."""

import inspect
import logging
import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import wraps
from itertools import takewhile
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

import psutil
import torch

from tst.errors import TstError
from tst.storage.files import read_text, write_text
from tst.training import ranks
from tst.training.devices import choose_device
from tst.training.hardware import using, wanted_hardware
from tst.watchdog import has_ended, stopping_on

P = ParamSpec("P")
T = TypeVar("T")
_log = logging.getLogger(__name__)
# In a private folder that lasts as long as the processes do.
_CALL, _RESULT, _FAULT = "call.pickle", "result.pickle", "fault.txt"


def data_parallel(step: Callable[P, T]) -> Callable[P, T]:
    """Run `step` in every process. It must write only under `out` and `checkpoint_root`."""

    @wraps(step)
    def run(*arguments: P.args, **keywords: P.kwargs) -> T:
        named = inspect.signature(step).bind(*arguments, **keywords).arguments
        if ranks.rank_count() == 1 and wanted_hardware.get().processes > 1:
            return cast(T, _launch(run, named))
        if ranks.rank() == 0:
            return step(*arguments, **keywords)
        with tempfile.TemporaryDirectory() as unread:
            named |= {name: Path(unread, name) for name in ("out", "checkpoint_root")}
            return cast(Callable[..., T], step)(**named)

    return run


def _launch(step: Callable[..., object], arguments: dict[str, Any]) -> object:
    device, count = choose_device().type, wanted_hardware.get().processes
    shown = torch.cuda.get_device_name() if device == "cuda" else device
    _log.info(f"Training in {count} processes on {shown}")
    environment = os.environ | {
        "OMP_NUM_THREADS": str(max(1, torch.get_num_threads() // count)),
        # This copy of the library, whichever is installed.
        "PYTHONPATH": os.pathsep.join(sys.path),
        "PYTHONSAFEPATH": "1",
    }
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        call = step, arguments, wanted_hardware.get().on(device), os.getpid()
        (folder / _CALL).write_bytes(pickle.dumps(call))
        command = [sys.executable, "-m", "torch.distributed.run", f"--nproc-per-node={count}"]
        command += ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
        command += [f"--log-dir={folder}", "-m", __name__, name]
        status = _relay(command, environment, folder / _FAULT)
        if (folder / _FAULT).exists():
            raise TstError(read_text(folder / _FAULT))
        if status:
            raise TstError("A training process failed, as shown above. Its checkpoint is kept.")
        return pickle.loads((folder / _RESULT).read_bytes())


def _relay(command: list[str], environment: dict[str, str], fault: Path) -> int:
    """Shows the processes' output, except for the tracebacks that follow an explained fault."""
    pipe, merged = subprocess.PIPE, subprocess.STDOUT
    with subprocess.Popen(command, env=environment, stdout=pipe, stderr=merged) as torchrun:
        assert torchrun.stdout
        try:
            while output := os.read(torchrun.stdout.fileno(), 2**16):
                if not fault.exists():
                    print(output.decode(errors="replace"), end="", file=sys.stderr, flush=True)
        except BaseException:
            torchrun.terminate()
            raise
    return torchrun.returncode


def _work(folder: Path) -> None:
    step, arguments, hardware, launcher = pickle.loads((folder / _CALL).read_bytes())
    ancestors = psutil.Process().parents()
    needed = ancestors[: 1 + len(list(takewhile(lambda one: one.pid != launcher, ancestors)))]

    def find_fault() -> str | None:
        is_orphan = needed[-1].pid != launcher or any(map(has_ended, needed))
        return "The process that started this training has ended." if is_orphan else None

    try:
        with stopping_on(find_fault), using(hardware):
            ranks.join()
            result = step(**arguments)
            if ranks.rank() == 0:
                (folder / _RESULT).write_bytes(pickle.dumps(result))
            ranks.leave()
    except TstError as error:
        write_text(folder / _FAULT, str(error))
        sys.exit(1)


if __name__ == "__main__":
    _work(Path(sys.argv[1]))
