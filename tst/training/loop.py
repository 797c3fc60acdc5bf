"""Trains a network: seeded, resumable, and ending on the weights that did best on dev."""

import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from statistics import fmean
from typing import Any, Protocol

import numpy as np
import torch
from accelerate.utils import set_seed
from torch import nn
from tqdm import tqdm

from tst.errors import TstError
from tst.training.checkpoints import Checkpoint, Progress, Tensors, read_checkpoint, save_checkpoint
from tst.training.devices import choose_device, mixed_precision
from tst.training.ranks import average_gradients, from_first_rank, rank, rank_count
from tst.training.schedule import Schedule

CHECKPOINT_SECONDS = 120.0


class Task(Protocol):
    """What a trainer gives the loop. Several optimisers allow for adversarial training."""

    @property
    def network(self) -> nn.Module:
        """Every weight that training changes."""

    def optimizers(self) -> Mapping[str, torch.optim.Optimizer]:
        """Return each optimiser, under the name that `losses` gives with its loss."""

    def losses(self, step: int) -> Iterator[tuple[str, torch.Tensor]]:
        """Yield an optimiser's name and a loss for it. Each update is made before the next."""

    def validate(self) -> dict[str, float]:
        """Return scores on dev, under names that begin with `dev_`."""

    def merit(self, scores: dict[str, float]) -> float:
        """Return how good those scores are. The highest wins."""


def make_adamw(network: nn.Module, schedule: Schedule) -> torch.optim.Optimizer:
    """Return an AdamW for the network's trainable weights, which decays no bias or norm."""
    trained = [weight for weight in network.parameters() if weight.requires_grad]
    groups = [
        {"params": [w for w in trained if w.ndim > 1], "weight_decay": schedule.weight_decay},
        {"params": [w for w in trained if w.ndim <= 1], "weight_decay": 0.0},
    ]
    return torch.optim.AdamW(groups, lr=schedule.learning_rate, fused=True)


def fit(task: Task, schedule: Schedule, seed: int, checkpoints: Path, label: str) -> Progress:
    """Train `task.network` in place, going on from `checkpoints` if a run was interrupted."""
    run = Run(task, schedule, checkpoints)
    progress = run.progress
    if progress.step and rank() == 0:
        print(f"{label}: resuming from step {progress.step} of {schedule.steps}")
    last_saved = time.monotonic()
    with tqdm(
        desc=f"{label} on {run.device.type}",
        total=schedule.steps,
        initial=progress.step,
        unit="step",
        mininterval=2,
        smoothing=0.02,
        disable=rank() > 0,
    ) as bar:
        while progress.step < schedule.steps:
            # Seeding every step makes a resumed run equal an unbroken one.
            seeds = np.random.SeedSequence([seed, progress.step, rank()])
            set_seed(int(seeds.generate_state(1)[0]))
            run.take_step()
            is_due = progress.step % schedule.validate_every == 0 or progress.step == schedule.steps
            if is_due:
                bar.set_postfix(run.validate(), refresh=False)
            if rank() == 0 and (is_due or time.monotonic() - last_saved > CHECKPOINT_SECONDS):
                progress.seconds += time.monotonic() - last_saved
                last_saved = time.monotonic()
                run.save()
            bar.update()
    task.network.load_state_dict(run.best_weights, strict=False)
    task.network.zero_grad()
    task.network.eval()
    return progress


class Run:
    """A task with its optimisers and progress. Every rank holds the same."""

    def __init__(self, task: Task, schedule: Schedule, checkpoints: Path) -> None:
        self.task, self.schedule, self.checkpoints = task, schedule, checkpoints
        if schedule.batch_size < rank_count():
            raise TstError(
                f"{rank_count()} processes cannot share a batch_size of {schedule.batch_size}."
            )
        self.device = choose_device()
        self.network = task.network.to(self.device)
        self.optimizers = task.optimizers()
        self.peak_rates = {
            name: [group["lr"] for group in optimizer.param_groups]
            for name, optimizer in self.optimizers.items()
        }
        self.best_weights: Tensors = {}
        checkpoint = from_first_rank(lambda: read_checkpoint(checkpoints))
        self.progress = checkpoint.progress
        if self.progress.step:
            self._restore(checkpoint.groups)

    def take_step(self) -> None:
        self.network.train()
        step = self.progress.step
        for name, loss in self._losses(step):
            optimizer = self.optimizers[name]
            for group, peak in zip(optimizer.param_groups, self.peak_rates[name], strict=True):
                group["lr"] = peak * self.schedule.rate_factor(step)
            optimizer.zero_grad()
            loss.backward()
            weights = [weight for group in optimizer.param_groups for weight in group["params"]]
            loss = average_gradients(weights, loss, self.schedule.batch_size)
            norm = nn.utils.clip_grad_norm_(weights, self.schedule.max_gradient_norm)
            if not torch.isfinite(loss + norm):
                raise TstError(
                    f"Training diverged at step {step + 1}: {name} or its gradient is not finite. "
                    f"Lower the learning rate. Any earlier checkpoint is in {self.checkpoints}."
                )
            optimizer.step()
            self.progress.recent_losses.setdefault(name, []).append(loss.item())
        self.progress.step += 1

    def validate(self) -> dict[str, float]:
        """Score dev, note it on the curve, and keep the weights if they are the best so far."""
        progress = self.progress
        self.network.eval()
        with torch.no_grad():
            scores = from_first_rank(self.task.validate)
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
        save_checkpoint(self.checkpoints, Checkpoint(self.progress, groups))

    def _losses(self, step: int) -> Iterator[tuple[str, torch.Tensor]]:
        """Autocast ends before each update, or it would keep its copies of the old weights."""
        losses = self.task.losses(step)
        while True:
            with mixed_precision(self.device, self.schedule.mixed_precision):
                named_loss = next(losses, None)
            if named_loss is None:
                return
            yield named_loss

    def _restore(self, groups: dict[str, Tensors]) -> None:
        self.task.network.load_state_dict(groups["weights"], strict=False)
        self.best_weights = groups.get("best", {})
        for name, optimizer in self.optimizers.items():
            state: dict[int, Any] = {}
            for place, value in groups.get(f"optimizer-{name}", {}).items():
                index, key = place.split("/")
                state.setdefault(int(index), {})[key] = value
            optimizer.load_state_dict(optimizer.state_dict() | {"state": state})

    def _weights(self) -> Tensors:
        """What training can change, with tied weights once."""
        network = self.task.network
        trained = {n: w.detach() for n, w in network.named_parameters() if w.requires_grad}
        saved = network.state_dict()
        return trained | {n: buffer for n, buffer in network.named_buffers() if n in saved}
