"""The neural judges' settings, with a corpus's own changes."""

from stages.stage import Stage
from tst.config import parse
from tst.evaluation.settings import NeuralJudgeSettings


def neural_settings(stage: Stage) -> NeuralJudgeSettings:
    block = stage.param(dict, "judges", "neural") | stage.corpus(dict, "judges")
    return parse(NeuralJudgeSettings, block, "judges.neural")
