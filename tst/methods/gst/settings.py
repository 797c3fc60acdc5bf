"""Defines what G-GST's training adds to the usual fine-tuning settings."""

from pydantic import Field

from tst.training.schedule import FineTuning


class GuidedTraining(FineTuning):
    # The shares of examples that get another sentence's attributes.
    same_style_noise: float = Field(ge=0, le=0.5)
    other_style_noise: float = Field(ge=0, le=0.5)
    # Of more than two attributes, this share is shown, shuffled. None shows all, in order.
    attributes_kept: float | None = Field(default=None, gt=0, le=1)
