"""Rewrites with ALE: encodes a sentence, moves its latent towards a style, and decodes it."""

import math
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import torch
from torch import nn

from tst.config import parse
from tst.methods.ale.declaration import LatentEditing
from tst.methods.ale.network import LatentModel
from tst.methods.ale.settings import AutoencoderTraining
from tst.methods.interface import TRAINED
from tst.methods.seq2seq.decoding import NetworkRewriter
from tst.methods.seq2seq.network import Batch, load_weights
from tst.text.tokens import Words

# Edited latents and their row numbers, to the latents of the sentences that they decode to.
Reencoder = Callable[[torch.Tensor, torch.Tensor], torch.Tensor]


class LatentEditor(NetworkRewriter):
    """A trained ALE model, loaded from its folder."""

    def __init__(self, folder: Path, settings: LatentEditing) -> None:
        super().__init__(folder)
        self._settings = settings
        sizes = parse(AutoencoderTraining, self._trained_with, "train")
        model = LatentModel(sizes, len(self.vocabulary), len(self.styles))
        self._model = load_weights(model, folder / TRAINED)

    def configure(self, settings: LatentEditing) -> None:
        self._settings = settings

    def rewrite_words(
        self, sentences: Sequence[Words], source: str | None, target: str
    ) -> list[Words]:
        def decode(parts: list[Words]) -> list[list[int]]:
            autoencoder = self._model.autoencoder
            _, edited = self.latents(parts, target)
            return autoencoder.decode_greedily(autoencoder.as_memory(edited), self.batch_of(parts))

        return self._rewrite_with(decode, sentences)

    def latents(self, sentences: Sequence[Words], target: str) -> tuple[torch.Tensor, torch.Tensor]:
        autoencoder, style = self._model.autoencoder, self.styles.index(target)
        batch = self.batch_of(list(filter(self.fits, sentences)))

        def reencode(edited: torch.Tensor, rows: torch.Tensor) -> torch.Tensor:
            sources = Batch(batch.ids[rows], batch.mask[rows])
            decoded = autoencoder.decode_greedily(autoencoder.as_memory(edited), sources)
            return autoencoder.encode(Batch.of(decoded, autoencoder.device))

        encoded = autoencoder.encode(batch)
        return encoded, edit(encoded, self._model.classifier, style, self._settings, reencode)


def edit(
    latents: torch.Tensor,
    classifier: nn.Module,
    target: int,
    settings: LatentEditing,
    reencode: Reencoder,
) -> torch.Tensor:
    """Return `latents` (sentence, width), moved towards the style numbered `target`.

    Each row is edited as it would be alone.
    """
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
    latents: torch.Tensor,
    classifier: nn.Module,
    target: int,
    step_size: float,
    settings: LatentEditing,
) -> Iterator[torch.Tensor]:
    """Yield the latents after each step down the gradient of the classifier's loss."""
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
