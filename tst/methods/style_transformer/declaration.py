"""Style Transformer, as the registry knows it."""

from tst.methods.interface import Method
from tst.methods.style_transformer.train_settings import AdversarialTraining
from tst.methods.style_transformer.transfer_settings import Interpolation

STYLE_TRANSFORMER = Method(
    train="tst.methods.style_transformer.training:train",
    load="tst.methods.style_transformer.rewriting:StyleTransformer",
    train_settings=AdversarialTraining,
    transfer_settings=Interpolation,
    trains_on=("classifier",),
    transfers_with=("classifier",),
    stronger=tuple({"ratio": ratio} for ratio in (1.2, 1.5, 2.0, 3.0)),
)
