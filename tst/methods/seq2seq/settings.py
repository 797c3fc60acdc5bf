"""Defines the sizes, noise and schedule of a network that is trained from scratch."""

from typing import Literal, Self

from pydantic import Field, model_validator

from tst.training.schedule import Schedule


class FromScratch(Schedule):
    width: int = Field(gt=0, multiple_of=2)
    heads: int = Field(gt=0)
    layers: int = Field(gt=0)
    feed_forward: int = Field(gt=0)
    dropout: float = Field(ge=0, lt=1)
    tie_embeddings: bool
    min_count: int = Field(gt=0)
    max_words: int = Field(gt=0)
    word_drop: float = Field(ge=0, lt=1)
    # Words hidden at random, so that a corpus without rare words still teaches unknown ones.
    unknown_share: float = Field(ge=0, lt=1)
    rate_decay: Literal["linear", "inverse-sqrt", "none"]

    @model_validator(mode="after")
    def _heads_share_the_width(self) -> Self:
        if self.width % self.heads:
            raise ValueError(f"width {self.width} is not a multiple of heads {self.heads}")
        return self

    def rate_factor(self, step: int) -> float:
        """Return the learning rate's factor at `step`: a warm-up, and then `rate_decay`."""
        return self._factor_within(step, self.steps)

    def _factor_within(self, step: int, steps: int) -> float:
        warmup_steps = round(self.warmup * steps)
        if step < warmup_steps:
            return (step + 1) / warmup_steps
        if self.rate_decay == "linear":
            return (steps - step) / (steps - warmup_steps)
        if self.rate_decay == "inverse-sqrt":
            return float((max(1, warmup_steps) / (step + 1)) ** 0.5)
        return 1.0
