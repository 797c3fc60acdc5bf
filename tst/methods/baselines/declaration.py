"""Declares the three baselines to the registry."""

from tst.methods.interface import Method

COPY = Method(
    load="tst.methods.baselines.copy:Copy",
    is_baseline=True,
    word_level=True,
)
RETRIEVE_ONLY = Method(
    train="tst.methods.baselines.lookup:train_retrieve_only",
    load="tst.methods.baselines.lookup:RetrieveOnly",
    trains_on=("markers",),
    is_baseline=True,
    word_level=True,
)
TEMPLATE = Method(
    train="tst.methods.baselines.lookup:train_template",
    load="tst.methods.baselines.lookup:Template",
    trains_on=("markers",),
    is_baseline=True,
    word_level=True,
)
