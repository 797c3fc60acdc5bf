"""Defines ALE's networks: an autoencoder with one latent vector, and that vector's classifier.

From Wang et al. (2019).
"""

import torch
from torch import nn

from tst.methods.ale.settings import AutoencoderTraining
from tst.methods.seq2seq.layers import Memory
from tst.methods.seq2seq.network import Batch, EncoderDecoder


class Autoencoder(EncoderDecoder):
    """Squeezes a sentence into one latent vector, and rebuilds the sentence from it."""

    sinusoids: torch.Tensor

    def __init__(self, settings: AutoencoderTraining, words: int) -> None:
        super().__init__(settings, words, scale=settings.width**0.5)
        self._centre_latent = settings.centre_latent
        frequencies = 10000 ** -(torch.arange(0, settings.width, 2) / settings.width)
        angles = torch.arange(settings.max_words + 1)[:, None] * frequencies
        sinusoids = torch.stack([angles.sin(), angles.cos()], dim=-1).flatten(1)
        self.register_buffer("sinusoids", sinusoids, persistent=False)

    def position_vectors(self) -> torch.Tensor:
        return self.sinusoids

    def encode(self, batch: Batch) -> torch.Tensor:
        """Return the latents (sentence, width), each a sum of sigmoids over real positions."""
        states: torch.Tensor = self.encoder(self.place(self.embed(batch.ids)), batch.mask)
        # Uncentred, every coordinate is mostly the sentence's length, which slows learning.
        gates = states.sigmoid() - (0.5 if self._centre_latent else 0.0)
        return (gates * batch.mask[..., None]).sum(dim=1)

    def as_memory(self, latents: torch.Tensor) -> Memory:
        """Return latents (sentence, width) as a memory of one position, for the decoder."""
        return Memory(latents[:, None], torch.ones_like(latents[:, :1], dtype=torch.bool))


class LatentModel(nn.Module):
    """The autoencoder, and the classifier that turns its latents into style logits."""

    def __init__(self, settings: AutoencoderTraining, words: int, styles: int) -> None:
        super().__init__()
        self.autoencoder = Autoencoder(settings, words)
        # With two styles, this softmax is the paper's sigmoid.
        self.classifier = nn.Sequential(
            nn.Linear(settings.width, 100),
            nn.LeakyReLU(0.2),
            nn.Linear(100, 50),
            nn.LeakyReLU(0.2),
            nn.Linear(50, styles),
        )
