"""Moves latents down the gradient of the classifier's loss for the target style."""

import math

import torch
from torch import nn

from tst.methods.ale.transfer_settings import Editing


def edit(
    latents: torch.Tensor, classifier: nn.Module, target: int, settings: Editing
) -> torch.Tensor:
    """(sentence, width). Each row is edited as it would be alone."""
    if settings.rule == "fixed":
        steps = _descend(latents, classifier, target, settings.step_size, settings)
        return steps[-1]
    # (candidate, sentence, width), in the order that the search meets them
    candidates = torch.stack(
        [
            candidate
            for multiple in range(1, settings.tries + 1)
            for candidate in _descend(
                latents, classifier, target, multiple * settings.step_size, settings
            )
        ]
    )
    # Compared as logarithms: far from the target, every probability rounds to the same zero.
    losses = -_log_probability(candidates, classifier, target)
    has_passed = losses < -math.log1p(-settings.threshold)
    # All that pass the threshold tie, and argmin gives the first. Otherwise it gives the nearest.
    chosen = losses.masked_fill(has_passed, 0).argmin(dim=0)
    return candidates[chosen, torch.arange(len(latents), device=latents.device)]


def _descend(
    latents: torch.Tensor, classifier: nn.Module, target: int, step_size: float, settings: Editing
) -> list[torch.Tensor]:
    """The latents after each step."""
    path = []
    for step in range(settings.steps):
        with torch.enable_grad():
            latents = latents.detach().requires_grad_()
            # Summed, not averaged, so that the batch's size does not scale a row's gradient.
            loss = -_log_probability(latents, classifier, target).sum()
            (gradient,) = torch.autograd.grad(loss, latents)
        latents = latents.detach() - step_size * settings.decay**step * gradient
        path.append(latents)
    return path


def _log_probability(latents: torch.Tensor, classifier: nn.Module, target: int) -> torch.Tensor:
    logits: torch.Tensor = classifier(latents)
    return logits.log_softmax(-1)[..., target]
