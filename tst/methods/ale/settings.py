"""Defines the settings by which ALE's autoencoder and latent classifier are trained."""

from pydantic import Field

from tst.methods.seq2seq.settings import FromScratch


class AutoencoderTraining(FromScratch):
    label_smoothing: float = Field(ge=0, le=0.5)
    centre_latent: bool
    classifier_rate: float = Field(gt=0)
    word_swap: float = Field(default=0, ge=0, le=1)
    # The standard deviation of the noise in the latents that the decoder and classifier learn from.
    latent_noise: float = Field(default=0, ge=0)
