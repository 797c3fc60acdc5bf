"""Defines the settings by which Style Transformer is trained."""

from typing import Literal, Self

from pydantic import Field, model_validator

from tst.methods.seq2seq.settings import FromScratch


class AdversarialTraining(FromScratch):
    """`steps` includes the pretraining, after which a step is one adversarial iteration."""

    word_swap: float = Field(ge=0, le=1)
    discriminator: Literal["multi-class", "conditional"]
    discriminator_rate: float = Field(gt=0)
    pretraining_steps: int = Field(ge=0)
    pretraining_rate: float = Field(gt=0)
    pretrain_discriminator: bool
    discriminator_updates: int = Field(gt=0)
    generator_updates: int = Field(gt=0)
    self_weight: float = Field(ge=0)
    cycle_weight: float = Field(ge=0)
    style_weight: float = Field(ge=0)
    temperature: float = Field(gt=0)

    @model_validator(mode="after")
    def _pretraining_ends(self) -> Self:
        if self.steps <= self.pretraining_steps:
            raise ValueError(
                f"steps ({self.steps}) includes pretraining_steps ({self.pretraining_steps}), "
                "and must be larger"
            )
        return self

    def rate_factor(self, step: int) -> float:
        """Return the learning rate's factor at `step`. Each of two phases warms up and decays."""
        if step < self.pretraining_steps:
            return self._factor_within(step, self.pretraining_steps)
        return self._factor_within(
            step - self.pretraining_steps, self.steps - self.pretraining_steps
        )
