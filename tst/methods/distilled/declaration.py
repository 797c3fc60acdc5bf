"""Declares `distilled` to the registry. Its student is `paired`'s."""

from tst.methods.interface import Method
from tst.methods.paired.declaration import STRONGER, Choosing
from tst.methods.paired.settings import StudentTraining

DISTILLED = Method(
    train="tst.methods.distilled.training:train",
    load="tst.methods.paired.decoding:StudentRewriter",
    train_settings=StudentTraining,
    transfer_settings=Choosing,
    trains_on=("taught-pairs", "examples"),
    transfers_with=("lexicon",),
    stronger=STRONGER,
)
