"""The state of an unfinished run, in one safetensors file that is replaced atomically."""

import json
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

import torch
from filelock import FileLock, Timeout
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from tst.errors import TstError
from tst.storage.files import atomic_file

Tensors = dict[str, torch.Tensor]
_STATE = "state.safetensors"


@dataclass
class Progress:
    step: int = 0
    seconds: float = 0.0
    curve: list[dict[str, float]] = field(default_factory=list)
    # Training losses since the last point of the curve.
    recent_losses: dict[str, list[float]] = field(default_factory=dict)
    best_point: dict[str, float] = field(default_factory=dict)


@contextmanager
def claim_checkpoints(folder: Path) -> Iterator[float]:
    """Hold `folder` for one run, and clear it once that run has succeeded.

    Yields the seconds that interrupted runs have already spent.
    """
    folder.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder.with_suffix(".lock"))
    try:
        lock.acquire(timeout=0)
    except Timeout as error:
        raise TstError(f"Another process is training in {folder}. Wait, or stop it.") from error
    try:
        for abandoned in folder.glob(".*"):
            abandoned.unlink()
        yield read_progress(folder).seconds
        shutil.rmtree(folder, ignore_errors=True)
    finally:
        lock.release()


def save_checkpoint(folder: Path, progress: Progress, groups: Mapping[str, Tensors]) -> None:
    tensors = {
        f"{group}/{name}": tensor.detach().cpu().contiguous()
        for group, members in groups.items()
        for name, tensor in members.items()
    }
    with atomic_file(folder / _STATE) as partial:
        try:
            save_file(tensors, partial, {"progress": json.dumps(asdict(progress))})
        except SafetensorError as error:
            raise OSError(str(error)) from error


def read_progress(folder: Path) -> Progress:
    if not (folder / _STATE).exists():
        return Progress()
    with _open(folder) as state:
        return Progress(**json.loads(state.metadata()["progress"]))


def read_group(folder: Path, group: str) -> Tensors:
    with _open(folder) as state:
        names = [name for name in list(state.keys()) if name.startswith(f"{group}/")]
        # Cloned, so that nothing stays mapped to a file that will be replaced.
        return {name.removeprefix(f"{group}/"): state.get_tensor(name).clone() for name in names}


def _open(folder: Path) -> safe_open:
    try:
        return safe_open(folder / _STATE, framework="pt")
    except SafetensorError as error:
        raise TstError(
            f"The checkpoint {folder / _STATE} is damaged ({error}). Delete it to start afresh."
        ) from error
