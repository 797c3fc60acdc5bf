"""What kind of corpus a stage is working on, as `prepare` wrote it down."""

from stages.stage import Stage
from tst.config import Settings, parse
from tst.storage.files import read_json


class Traits(Settings):
    sentiment: bool
    synthetic: bool
    private: bool


def read_traits(stage: Stage) -> Traits:
    return parse(Traits, read_json(stage.data / "traits.json"), "traits")
