"""How a latent is edited."""

from typing import Literal

from pydantic import Field

from tst.config import Settings


class Editing(Settings):
    rule: Literal["fixed", "search"]
    step_size: float = Field(ge=0)
    steps: int = Field(gt=0)
    decay: float = Field(gt=0, le=1)
    # The search tries 1, 2, ... `tries` times the step size, until 1 - P(target) < `threshold`.
    tries: int = Field(gt=0)
    threshold: float = Field(gt=0, lt=1)
    # Whether P(target) is read from the decoded sentence, encoded again.
    reencode: bool
