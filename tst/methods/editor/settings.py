"""Defines the settings by which the editor is trained, and by which its search scores edits.

Scores are in nats. docs/editor.md has the formula.
"""

from pydantic import Field, PositiveFloat, PositiveInt

from tst.config import Settings
from tst.training.schedule import FineTuning


class Ranking(Settings):
    """The weights of the terms in a rewrite's score."""

    style_weight: float = Field(ge=0)
    # The log-odds of the target style from which more earns little.
    style_margin: float
    leftover_weight: float = Field(ge=0)
    lean_weight: float = Field(ge=0)
    tagger_weight: float = Field(ge=0)
    span_cost: float = Field(ge=0)
    word_cost: float = Field(ge=0)
    repeat_cost: float = Field(ge=0)
    content_weight: float = Field(ge=0)
    style_discount: float = Field(ge=0, le=1)


class Effort(Settings):
    """One pass of the search: which sentences it takes up, and how many edits it tries."""

    # Only sentences whose best rewrite so far scores below this get the effort.
    below: float
    # Sets of spans that are filled: untried ones of the source, and ones of its best rewrite.
    fresh: int = Field(ge=0)
    further: int = Field(ge=0)
    beams: int = Field(gt=0)
    # The most rewrites that the tagger checks.
    checked: int = Field(gt=0)


class EditorTraining(FineTuning):
    """How the infiller and the tagger are trained. The inherited `steps` are the infiller's."""

    decoder_layers: PositiveInt
    vocabulary: PositiveInt
    longest_fill: PositiveInt
    # Sentences for each of the infiller's steps, so that `steps` scales the whole training.
    spoiled_per_step: PositiveFloat
    searched_per_step: list[PositiveFloat]  # by round
    ranking: Ranking
    efforts: list[Effort] = Field(min_length=1)
    tagger_epochs: PositiveFloat
    tagger_rate: PositiveFloat
