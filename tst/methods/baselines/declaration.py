"""The baselines, as the registry knows them."""

from tst.methods.interface import Method

COPY = Method(
    train="tst.methods.baselines.copy:train",
    load="tst.methods.baselines.copy:Copy",
    is_baseline=True,
)
RETRIEVE_ONLY = Method(
    train="tst.methods.baselines.retrieve_only:train",
    load="tst.methods.baselines.retrieve_only:RetrieveOnly",
    trains_on=("markers",),
    is_baseline=True,
)
TEMPLATE = Method(
    train="tst.methods.baselines.template:train",
    load="tst.methods.baselines.template:Template",
    trains_on=("markers",),
    is_baseline=True,
)
