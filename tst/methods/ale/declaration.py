"""ALE, as the registry knows it."""

from tst.methods.ale.train_settings import AutoencoderTraining
from tst.methods.ale.transfer_settings import Editing
from tst.methods.interface import Method

ALE = Method(
    train="tst.methods.ale.training:train",
    load="tst.methods.ale.rewriting:LatentEditor",
    train_settings=AutoencoderTraining,
    transfer_settings=Editing,
)
