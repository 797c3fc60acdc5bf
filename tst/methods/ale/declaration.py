"""ALE, as the registry knows it."""

from tst.methods.ale.train_settings import AutoencoderTraining
from tst.methods.ale.transfer_settings import Editing
from tst.methods.interface import Method

ALE = Method(
    train="tst.methods.ale.training:train",
    load="tst.methods.ale.rewriting:LatentEditor",
    train_settings=AutoencoderTraining,
    transfer_settings=Editing,
    stronger=tuple({"rule": "search", "reencode": True, "threshold": x} for x in (0.1, 0.03, 0.01)),
)
