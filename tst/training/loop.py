"""The training loop: seeded, resumable, and ending on the weights that did best on dev."""

import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from statistics import fmean
from typing import Any, Protocol

import numpy as np
import torch
from accelerate import Accelerator
from accelerate.utils import set_seed
from torch import nn
from tqdm import tqdm

from tst.errors import TstError
from tst.training.checkpoints import Progress, Tensors, read_group, read_progress, save_checkpoint
from tst.training.devices import choose_device
from tst.training.precision import mixed_precision
from tst.training.schedule import Schedule

CHECKPOINT_SECONDS = 120.0


class Task(Protocol):
    """What a trainer gives the loop. Several optimisers allow for adversarial training."""

    @property
    def network(self) -> nn.Module:
        """Every weight that training changes."""

    def optimizers(self) -> Mapping[str, torch.optim.Optimizer]: ...

    def losses(self, step: int) -> Iterator[tuple[str, torch.Tensor]]:
        """Yield an optimiser's name and a loss for it. Each update is made before the next."""

    def validate(self) -> dict[str, float]:
        """Scores on dev, under names that begin with `dev_`."""

    def merit(self, scores: dict[str, float]) -> float:
        """How good those scores are. The highest wins."""


def make_adamw(network: nn.Module, schedule: Schedule) -> torch.optim.Optimizer:
    trained = [weight for weight in network.parameters() if weight.requires_grad]
    groups = [
        {"params": [w for w in trained if w.ndim > 1], "weight_decay": schedule.weight_decay},
        {"params": [w for w in trained if w.ndim <= 1], "weight_decay": 0.0},
    ]
    return torch.optim.AdamW(groups, lr=schedule.learning_rate, fused=True)


def fit(task: Task, schedule: Schedule, seed: int, checkpoints: Path, label: str) -> Progress:
    """Train `task.network` in place, going on from `checkpoints` if a run was interrupted."""
    run = _Run(task, schedule, checkpoints)
    progress = run.progress
    if progress.step:
        print(f"{label}: resuming from step {progress.step} of {schedule.steps}")
    last_saved = time.monotonic()
    with tqdm(
        desc=f"{label} on {run.accelerator.device.type}",
        total=schedule.steps,
        initial=progress.step,
        unit="step",
        mininterval=2,
        smoothing=0.02,
    ) as bar:
        while progress.step < schedule.steps:
            # Seeding every step makes a resumed run equal an unbroken one.
            set_seed(int(np.random.SeedSequence([seed, progress.step]).generate_state(1)[0]))
            run.take_step()
            is_due = progress.step % schedule.validate_every == 0 or progress.step == schedule.steps
            if is_due:
                bar.set_postfix(run.validate(), refresh=False)
            if is_due or time.monotonic() - last_saved > CHECKPOINT_SECONDS:
                progress.seconds += time.monotonic() - last_saved
                last_saved = time.monotonic()
                run.save()
            bar.update()
    task.network.load_state_dict(run.best_weights, strict=False)
    task.network.zero_grad()
    task.network.eval()
    return progress


class _Run:
    def __init__(self, task: Task, schedule: Schedule, checkpoints: Path) -> None:
        self.task, self.schedule, self.checkpoints = task, schedule, checkpoints
        self.accelerator = Accelerator(cpu=choose_device().type == "cpu")
        self.network = self.accelerator.prepare(task.network)
        self.optimizers = {
            name: self.accelerator.prepare(optimizer)
            for name, optimizer in task.optimizers().items()
        }
        self.peak_rates = {
            name: [group["lr"] for group in optimizer.param_groups]
            for name, optimizer in self.optimizers.items()
        }
        self.best_weights: Tensors = {}
        self.progress = read_progress(checkpoints)
        if self.progress.step:
            self._restore()

    def take_step(self) -> None:
        self.network.train()
        step = self.progress.step
        for name, loss in self._losses(step):
            optimizer = self.optimizers[name]
            for group, peak in zip(optimizer.param_groups, self.peak_rates[name], strict=True):
                group["lr"] = peak * self.schedule.rate_factor(step)
            optimizer.zero_grad()
            self.accelerator.backward(loss)
            weights = [weight for group in optimizer.param_groups for weight in group["params"]]
            norm = self.accelerator.clip_grad_norm_(weights, self.schedule.max_gradient_norm)
            if not torch.isfinite(loss + norm):
                raise TstError(
                    f"Training diverged at step {step + 1}: {name} or its gradient is not finite. "
                    f"Lower the learning rate. Any earlier checkpoint is in {self.checkpoints}."
                )
            optimizer.step()
            self.progress.recent_losses.setdefault(name, []).append(loss.item())
        self.progress.step += 1

    def validate(self) -> dict[str, float]:
        progress = self.progress
        self.network.eval()
        with torch.no_grad():
            scores = self.task.validate()
        if not np.isfinite(list(scores.values())).all():
            raise TstError(f"Training diverged by step {progress.step}. Lower the learning rate.")
        losses = {f"train_{name}": fmean(seen) for name, seen in progress.recent_losses.items()}
        shown = {name: round(value, 5) for name, value in (losses | scores).items()}
        point = {"step": progress.step, **shown}
        progress.curve.append(point)
        progress.recent_losses = {}
        if not progress.best_point or self.task.merit(point) >= self.task.merit(
            progress.best_point
        ):
            progress.best_point = point
            self.best_weights = {n: w.to("cpu", copy=True) for n, w in self._weights().items()}
        return shown

    def save(self) -> None:
        groups = {"weights": self._weights(), "best": self.best_weights}
        for name, optimizer in self.optimizers.items():
            groups[f"optimizer-{name}"] = {
                f"{index}/{key}": value
                for index, moments in optimizer.state_dict()["state"].items()
                for key, value in moments.items()
            }
        save_checkpoint(self.checkpoints, self.progress, groups)

    def _losses(self, step: int) -> Iterator[tuple[str, torch.Tensor]]:
        """Autocast ends before each update, or it would keep its copies of the old weights."""
        losses = self.task.losses(step)
        while True:
            with mixed_precision(self.accelerator.device, self.schedule.mixed_precision):
                named_loss = next(losses, None)
            if named_loss is None:
                return
            yield named_loss

    def _restore(self) -> None:
        self.task.network.load_state_dict(read_group(self.checkpoints, "weights"), strict=False)
        self.best_weights = read_group(self.checkpoints, "best")
        for name, optimizer in self.optimizers.items():
            state: dict[int, Any] = {}
            for place, value in read_group(self.checkpoints, f"optimizer-{name}").items():
                index, key = place.split("/")
                state.setdefault(int(index), {})[key] = value
            optimizer.load_state_dict(optimizer.state_dict() | {"state": state})

    def _weights(self) -> Tensors:
        """What training can change, with tied weights once."""
        network = self.task.network
        trained = {n: w.detach() for n, w in network.named_parameters() if w.requires_grad}
        saved = network.state_dict()
        return trained | {n: buffer for n, buffer in network.named_buffers() if n in saved}
