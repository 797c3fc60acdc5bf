"""Saves and restores an unfinished run, as safetensors. The last two checkpoints are kept."""

import json
import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

import torch
from filelock import FileLock, Timeout
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from tst.errors import TstError
from tst.storage.digests import digest_value
from tst.storage.files import atomic_file
from tst.training.devices import choose_device
from tst.training.ranks import rank_count

Tensors = dict[str, torch.Tensor]
_NEWEST, _PREVIOUS = "state.safetensors", "previous.safetensors"
# Long enough for the processes of a killed run to notice, and end.
_LOCK_SECONDS = 2
_log = logging.getLogger(__name__)


@dataclass
class Progress:
    """How far a run has come, and how it has scored."""

    step: int = 0
    seconds: float = 0.0
    curve: list[dict[str, float]] = field(default_factory=list)
    # Training losses since the last point of the curve.
    recent_losses: dict[str, list[float]] = field(default_factory=dict)
    best_point: dict[str, float] = field(default_factory=dict)


@dataclass
class Checkpoint:
    """A run's progress, with its weights and its optimisers' state in named groups."""

    progress: Progress
    groups: dict[str, Tensors]


def checkpoint_folder(root: Path, kind: str, *made_from: object) -> Path:
    """Return a run's folder. A change to anything that the weights depend on gives another."""
    return root / f"{kind}-{digest_value([*made_from, choose_device().type, rank_count()])[:16]}"


@contextmanager
def claim_checkpoints(folder: Path) -> Iterator[float]:
    """Hold `folder` for one run, and clear it once that run has succeeded.

    Yields the seconds that interrupted runs have already spent.
    """
    folder.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder.with_suffix(".lock"))
    try:
        lock.acquire(timeout=_LOCK_SECONDS)
    except Timeout as error:
        raise TstError(f"Another process is training in {folder}. Wait, or stop it.") from error
    try:
        parts = {path.parent for path in folder.rglob("*.safetensors")}
        yield sum(read_progress(part).seconds for part in parts)
        shutil.rmtree(folder, ignore_errors=True)
    finally:
        lock.release()


def save_checkpoint(folder: Path, checkpoint: Checkpoint) -> None:
    tensors = {
        f"{group}/{name}": tensor.detach().cpu().contiguous()
        for group, members in checkpoint.groups.items()
        for name, tensor in members.items()
    }
    with atomic_file(folder / _NEWEST) as partial:
        save_file(tensors, partial, {"progress": json.dumps(asdict(checkpoint.progress))})
        if (folder / _NEWEST).exists():
            (folder / _NEWEST).replace(folder / _PREVIOUS)


def read_progress(folder: Path) -> Progress:
    state = _open_last_good(folder)
    return Progress(**json.loads(state.metadata()["progress"])) if state else Progress()


def read_checkpoint(folder: Path) -> Checkpoint:
    """Return the last whole checkpoint in `folder`, or an empty one at step 0."""
    checkpoint = Checkpoint(read_progress(folder), {})
    if state := _open_last_good(folder):
        for key in list(state.keys()):
            group, _, name = key.partition("/")
            # Cloned, so that nothing stays mapped to a file that will be replaced.
            checkpoint.groups.setdefault(group, {})[name] = state.get_tensor(key).clone()
    return checkpoint


def _open_last_good(folder: Path) -> safe_open | None:
    newest, previous = folder / _NEWEST, folder / _PREVIOUS
    for path in filter(Path.exists, (newest, previous)):
        try:
            return safe_open(path, framework="pt")
        except SafetensorError as error:
            fault = f"The checkpoint {path} is damaged ({error})."
            if path == previous or not previous.exists():
                raise TstError(f"{fault} Delete it to start afresh.") from error
            _log.warning(f"{fault} Going on from the one before it.")
            path.unlink()
    return None
