"""The judges that params.yaml names for a stage's dataset."""

from pathlib import Path

from stages.judge_settings import neural_settings
from stages.stage import Stage
from stages.traits import read_traits
from tst.evaluation.judge_kinds import FASTTEXT
from tst.evaluation.judges import Judges


def open_judges(stage: Stage) -> Judges:
    def trained(kind: str) -> Path:
        return stage.models / kind if kind == FASTTEXT else stage.models / "neural-judges" / kind

    return Judges(neural_settings(stage), read_traits(stage).sentiment, trained)
