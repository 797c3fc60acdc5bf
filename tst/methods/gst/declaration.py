"""Declares B-GST and G-GST to the registry, with the settings that they rewrite by."""

from pydantic import Field

from tst.config import Settings
from tst.methods.gst.settings import GuidedTraining
from tst.methods.interface import Method
from tst.training.schedule import FineTuning

_STRONGER = tuple({"gamma": gamma, "style_weight": None} for gamma in (0.1, 0.35, 0.5, 0.7))


class Decoding(Settings):
    beams: int = Field(gt=0)
    # Beams are ranked by log-likelihood + style_weight * log P(target style).
    # None ranks by style alone, as the paper does.
    style_weight: float | None = Field(ge=0)
    # Taken off that for each word by which a beam is shorter than its source.
    hole_cost: float = Field(default=0, ge=0)
    # Times the language model's score for the beam. A model folder needs one only above 0.
    fluency_weight: float = Field(default=0, ge=0)
    # Only one word is deleted, if the rest is then less likely than this to have another style.
    one_word_below: float = Field(default=0, ge=0, le=1)
    # The share of words that the Delete Transformer removes. None deletes as in training.
    gamma: float | None = Field(default=None, gt=0, le=1)


class GuidedDecoding(Decoding):
    # Target style -> words to use in place of the retrieved attributes.
    attributes: dict[str, str]
    # So many of the nearest sentences each lend their attributes to a search of their own.
    neighbours: int = Field(default=1, gt=0)


B_GST = Method(
    train="tst.methods.gst.training:train",
    load="tst.methods.gst.decoding:BlindRewriter",
    train_settings=FineTuning,
    transfer_settings=Decoding,
    trains_on=("contents",),
    transfers_with=("classifier", "deleter", "language-model"),
    stronger=_STRONGER,
    word_level=True,
)
G_GST = Method(
    train="tst.methods.gst.training:train",
    load="tst.methods.gst.decoding:GuidedRewriter",
    train_settings=GuidedTraining,
    transfer_settings=GuidedDecoding,
    trains_on=("contents",),
    transfers_with=("classifier", "deleter", "index", "language-model"),
    stronger=_STRONGER,
    word_level=True,
)
