"""How the generators decode."""

from pydantic import Field

from tst.config import Settings


class Decoding(Settings):
    beams: int = Field(gt=0)
    # Beams are ranked by log-likelihood + style_weight * log P(target style).
    # None ranks by style alone, as the paper does.
    style_weight: float | None = Field(ge=0)
    # The share of words that the Delete Transformer removes. None deletes as in training.
    gamma: float | None = Field(default=None, gt=0, le=1)


class GuidedDecoding(Decoding):
    # Target style -> words to use in place of the retrieved attributes.
    attributes: dict[str, str]
