"""Defines what G-GST's training adds to the usual fine-tuning settings."""

from pydantic import Field

from tst.training.schedule import FineTuning


class GuidedTraining(FineTuning):
    # The shares of examples that get another sentence's attributes.
    same_style_noise: float = Field(ge=0, le=0.5)
    other_style_noise: float = Field(ge=0, le=0.5)
