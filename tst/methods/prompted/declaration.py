"""Declares `prompted` to the registry, with the settings that it rewrites by."""

from pydantic import Field, NonNegativeFloat, PositiveInt

from tst.chat.settings import ChatSettings
from tst.methods.interface import Method


class Asking(ChatSettings):
    """How often and how boldly a chat model is asked for one rewrite."""

    # The boldness of each: how far a local model is pushed away from copying.
    attempts: list[NonNegativeFloat] = Field(min_length=1)
    # No more are made once a rewrite is this likely to have the style.
    sure: float = Field(ge=0, le=1)


class Prompting(Asking):
    # So many sentences of a paragraph are rewritten together.
    sentences_at_once: PositiveInt


PROMPTED = Method(
    train="tst.methods.prompted.corpus:train",
    load="tst.methods.prompted.decoding:load",
    transfer_settings=Prompting,
    trains_on=("examples",),
    stronger=({"attempts": [1.0, 2.5, 4.0]}, {"attempts": [2.0, 3.5, 5.0], "sure": 0.97}),
)
