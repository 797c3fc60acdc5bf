"""Declares `paired` to the registry, with the settings that a student rewrites by."""

from typing import Literal

from pydantic import Field, PositiveInt

from tst.config import Settings
from tst.methods.interface import Method
from tst.methods.paired.settings import StudentTraining

STRONGER = ({"sure": 0.97, "style_weight": 8.0}, {"sure": 1.0, "beams": 16, "style_weight": 20.0})


class Choosing(Settings):
    """When a student writes more candidates, and how it ranks them."""

    # Its first rewrite stands if it has no fault, and is this likely to have the style.
    sure: float = Field(ge=0, le=1)
    beams: PositiveInt
    # A score is log-likelihood + style_weight * log P(style) + faithfulness_weight * share kept.
    style_weight: float = Field(ge=0)
    faithfulness_weight: float = Field(ge=0)
    # Added to that, unless the student was taught to turn a sentiment round, which changes facts.
    # A first rewrite that strays far from its source then does not stand.
    meaning_weight: float = Field(default=0, ge=0)
    # What a rewrite loses for adding the teacher's last resort. It never stands unsearched either.
    stock_cost: float = Field(default=0, ge=0)
    # The same, for each word of over three letters that it repeats more than its source does.
    repeat_cost: float = Field(default=0, ge=0)
    # CTranslate2's. Where torch runs the student, it is float32.
    precision: Literal["int8", "float32"] = "int8"


PAIRED = Method(
    train="tst.methods.paired.training:train",
    load="tst.methods.paired.decoding:StudentRewriter",
    train_settings=StudentTraining,
    transfer_settings=Choosing,
    trains_on=("pairs",),
    transfers_with=("lexicon",),
    stronger=STRONGER,
)
