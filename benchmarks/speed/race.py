"""Times rivals in turn, each in a process of its own, so that each has its own peak memory."""

import re
import resource
import sys
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, redirect_stdout
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from stages.stage import Stage
from tst.errors import TstError
from tst.training.hardware import Hardware, wanted_hardware
from tst.workflow.artefacts import SHARED

Scores = dict[str, dict[str, float]]
Work = Callable[[], Any]
# Gets ready, which is not timed, and returns the work that is.
Rival = Callable[[], Work]
_ready: list[Work] = []


@dataclass(frozen=True)
class Track:
    dataset: str
    scratch: Path
    turns: int

    def artefact(self, name: str) -> Path:
        """A shared artefact of the pipeline, or a method's model."""
        stage = Stage(self.dataset)
        path = stage.path(name if name in SHARED else f"model.{name}")
        if not path.exists():
            raise TstError(f"There is no {path}. Run make with this DATASET first.")
        return path


class Finish(NamedTuple):
    seconds: list[float]
    peak_megabytes: float
    result: Any


def race(rivals: Mapping[str, Rival], turns: int, warm_up: bool = True) -> dict[str, Finish]:
    with ExitStack() as stack:
        lanes = {
            name: stack.enter_context(ProcessPoolExecutor(1, get_context("spawn")))
            for name in rivals
        }
        for name, lane in lanes.items():
            lane.submit(_get_ready, rivals[name], warm_up).result()
        # In turn, so that a change in the machine's load falls on all.
        laps = [{name: lanes[name].submit(_lap).result() for name in lanes} for _ in range(turns)]
    return {
        name: laps[-1][name]._replace(seconds=[lap[name].seconds[0] for lap in laps])
        for name in rivals
    }


def tabulate(finishes: Mapping[str, Finish]) -> Scores:
    """A ratio is a rival's time over the first one's."""
    first = median(next(iter(finishes.values())).seconds)
    return {
        name: {
            "seconds": median(one.seconds),
            "spread": max(one.seconds) - min(one.seconds),
            "ratio": median(one.seconds) / first,
            "peak_megabytes": one.peak_megabytes,
        }
        for name, one in finishes.items()
    }


def _get_ready(rival: Rival, warm_up: bool) -> None:
    wanted_hardware.set(Hardware(device="cpu"))
    with redirect_stdout(sys.stderr):
        _ready.append(rival())
    if warm_up:
        _lap()


def _lap() -> Finish:
    with redirect_stdout(sys.stderr):
        start = time.perf_counter()
        result = _ready[0]()
        return Finish([time.perf_counter() - start], _peak_megabytes(), result)


def _peak_megabytes() -> float:
    status = Path("/proc/self/status")
    # On Linux, getrusage starts from the peak of the process that forked this one.
    if status.exists() and (found := re.search(r"VmHWM:\s*(\d+)", status.read_text())):
        return int(found[1]) * 1024 / 1e6
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
