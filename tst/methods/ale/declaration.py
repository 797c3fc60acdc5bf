"""Declares ALE to the registry, with the settings that it rewrites by."""

from typing import Literal

from pydantic import Field

from tst.config import Settings
from tst.methods.ale.settings import AutoencoderTraining
from tst.methods.interface import Method


class LatentEditing(Settings):
    """How a latent is moved: by the same steps for every sentence, or by a search for each."""

    rule: Literal["fixed", "search"]
    step_size: float = Field(ge=0)
    steps: int = Field(gt=0)
    decay: float = Field(gt=0, le=1)
    # The search tries 1, 2, ... `tries` times the step size, until 1 - P(target) < `threshold`.
    tries: int = Field(gt=0)
    threshold: float = Field(gt=0, lt=1)
    # Whether P(target) is read from the decoded sentence, encoded again.
    reencode: bool


ALE = Method(
    train="tst.methods.ale.training:train",
    load="tst.methods.ale.decoding:LatentEditor",
    train_settings=AutoencoderTraining,
    transfer_settings=LatentEditing,
    stronger=tuple({"rule": "search", "reencode": True, "threshold": x} for x in (0.1, 0.03, 0.01)),
    word_level=True,
)
