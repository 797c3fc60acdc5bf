"""B-GST and G-GST, as the registry knows them."""

from tst.methods.gst.train_settings import GuidedTraining
from tst.methods.gst.transfer_settings import Decoding, GuidedDecoding
from tst.methods.interface import Method
from tst.training.schedule import FineTuning

_STRONGER = tuple({"gamma": gamma, "style_weight": None} for gamma in (0.1, 0.35, 0.5, 0.7))
B_GST = Method(
    train="tst.methods.gst.training:train_blind",
    load="tst.methods.gst.rewriting:BlindRewriter",
    train_settings=FineTuning,
    transfer_settings=Decoding,
    trains_on=("contents",),
    transfers_with=("classifier", "deleter"),
    stronger=_STRONGER,
)
G_GST = Method(
    train="tst.methods.gst.training:train_guided",
    load="tst.methods.gst.rewriting:GuidedRewriter",
    train_settings=GuidedTraining,
    transfer_settings=GuidedDecoding,
    trains_on=("contents",),
    transfers_with=("classifier", "deleter", "index"),
    stronger=_STRONGER,
)
