"""The user's file behind a stage's dataset, if there is one."""

from stages.stage import Stage
from tst.corpus.own_source import OwnSource


def own_source(stage: Stage) -> OwnSource | None:
    return None if stage.corpus(object, "own") is None else stage.corpus(OwnSource, "own")
