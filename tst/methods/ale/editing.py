"""Moves latents down the gradient of the classifier's loss for the target style."""

import math
from collections.abc import Callable, Iterator

import torch
from torch import nn

from tst.methods.ale.transfer_settings import Editing

# Edited latents and their row numbers, to the latents of the sentences that they decode to.
Reencoder = Callable[[torch.Tensor, torch.Tensor], torch.Tensor]


def edit(
    latents: torch.Tensor,
    classifier: nn.Module,
    target: int,
    settings: Editing,
    reencode: Reencoder,
) -> torch.Tensor:
    """(sentence, width). Each row is edited as it would be alone."""
    if settings.rule == "fixed":
        *_, last = _descend(latents, classifier, target, settings.step_size, settings)
        return last
    edited, lowest = latents.clone(), torch.full_like(latents[:, 0], torch.inf)
    waiting = torch.arange(len(latents), device=latents.device)
    for multiple in range(1, settings.tries + 1):
        step_size = multiple * settings.step_size
        for moved in _descend(latents, classifier, target, step_size, settings):
            judged = reencode(moved[waiting], waiting) if settings.reencode else moved[waiting]
            # Compared as logarithms: far from the target, every probability rounds to zero.
            losses = -_log_probability(judged, classifier, target)
            is_nearer = losses < lowest[waiting]
            rows = waiting[is_nearer]
            edited[rows], lowest[rows] = moved[rows], losses[is_nearer]
            waiting = waiting[losses >= -math.log1p(-settings.threshold)]
            if len(waiting) == 0:
                return edited
    return edited


def _descend(
    latents: torch.Tensor, classifier: nn.Module, target: int, step_size: float, settings: Editing
) -> Iterator[torch.Tensor]:
    """The latents after each step."""
    for step in range(settings.steps):
        with torch.enable_grad():
            start = latents.detach().requires_grad_()
            # Summed, not averaged, so that the batch's size does not scale a row's gradient.
            loss = -_log_probability(start, classifier, target).sum()
            (gradient,) = torch.autograd.grad(loss, start)
        latents = latents - step_size * settings.decay**step * gradient
        yield latents


def _log_probability(latents: torch.Tensor, classifier: nn.Module, target: int) -> torch.Tensor:
    logits: torch.Tensor = classifier(latents)
    return logits.log_softmax(-1)[..., target]
