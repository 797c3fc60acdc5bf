"""Lets the processes of a data-parallel run work together. A lone process is rank 0 of 1."""

from collections.abc import Callable, Sequence
from datetime import timedelta
from typing import TypeVar, cast

import torch
from accelerate import Accelerator, InitProcessGroupKwargs
from accelerate.utils import broadcast_object_list, reduce

from tst.training.devices import choose_device

T = TypeVar("T")
# The others wait while the first validates or searches.
_PATIENCE = timedelta(days=1)
_joined: list[Accelerator] = []


def join() -> None:
    """Join the other processes that torchrun started."""
    is_cpu = choose_device().type == "cpu"
    group = InitProcessGroupKwargs(backend="gloo" if is_cpu else "nccl", timeout=_PATIENCE)
    _joined.append(Accelerator(cpu=is_cpu, kwargs_handlers=[group]))


def leave() -> None:
    accelerator = _joined.pop()
    accelerator.wait_for_everyone()
    accelerator.end_training()


def rank() -> int:
    return int(_joined[0].process_index) if _joined else 0


def rank_count() -> int:
    return int(_joined[0].num_processes) if _joined else 1


def own_share(items: Sequence[T]) -> list[T]:
    """Return this process's share of a batch."""
    return list(items[rank() :: rank_count()])


def from_first_rank(compute: Callable[[], T]) -> T:
    """Return what the first rank computes, so that all agree and no other needs its files."""
    if rank_count() == 1:
        return compute()
    return cast(T, broadcast_object_list([None if rank() else compute()])[0])


def average_gradients(
    weights: Sequence[torch.Tensor], loss: torch.Tensor, batch_size: int
) -> torch.Tensor:
    """Give every rank the whole batch's gradients, and return the whole batch's loss.

    DistributedDataParallel expects one forward pass per backward pass, through one module. The
    adversarial losses make many, through several.
    """
    if rank_count() == 1:
        return loss
    gradients = [torch.zeros_like(w) if w.grad is None else w.grad for w in weights]
    # A weight that no rank used must keep no gradient, or Adam would go on moving it.
    used = gradients[0].new_tensor([weight.grad is not None for weight in weights])
    parts = [loss.detach().float(), used, *gradients]
    share = len(own_share(range(batch_size))) / batch_size
    total = reduce(torch.cat([part.flatten() for part in parts]).mul_(share), "sum")
    loss, used, *gradients = total.split([part.numel() for part in parts])
    for weight, gradient, is_used in zip(weights, gradients, used.tolist(), strict=True):
        weight.grad = gradient.view_as(weight) if is_used else None
    return loss.squeeze()
