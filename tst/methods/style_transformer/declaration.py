"""Declares Style Transformer to the registry, with the settings that it rewrites by."""

from tst.config import Settings
from tst.methods.interface import Method
from tst.methods.style_transformer.settings import AdversarialTraining


class Interpolation(Settings):
    # The style vector is (1 - ratio) * source + ratio * target.
    ratio: float


STYLE_TRANSFORMER = Method(
    train="tst.methods.style_transformer.training:train",
    load="tst.methods.style_transformer.decoding:StyleTransformer",
    train_settings=AdversarialTraining,
    transfer_settings=Interpolation,
    trains_on=("classifier",),
    transfers_with=("classifier",),
    stronger=tuple({"ratio": ratio} for ratio in (1.2, 1.5, 2.0, 3.0)),
    word_level=True,
)
