"""How edits are scored, in nats, and how many are tried. docs/editor.md has the formula."""

from pydantic import Field

from tst.config import Settings


class Ranking(Settings):
    style_weight: float = Field(ge=0)
    # The log-odds of the target style from which more earns little.
    style_margin: float
    context_weight: float = Field(ge=0)
    tagger_weight: float = Field(ge=0)
    span_cost: float = Field(ge=0)
    word_cost: float = Field(ge=0)
    content_weight: float = Field(ge=0)
    style_discount: float = Field(ge=0, le=1)


class Effort(Settings):
    # Sets of spans that are read, and the best of those that are then filled.
    read: int = Field(gt=0)
    filled: int = Field(gt=0)
    beams: int = Field(gt=0)
    # The most candidates that the classifier reads.
    judged: int = Field(gt=0)
