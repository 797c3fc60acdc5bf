"""Tries a newly trained model on held-out sentences, as a user would get its rewrites."""

import warnings
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tst.api.model import StyleModel
from tst.corpus.benchmark import Direction, read_benchmark
from tst.errors import TstError
from tst.evaluation.judges import Judges
from tst.evaluation.metrics import LIGHT_METRICS, Scorer
from tst.evaluation.rewrites import Rewrites
from tst.text.prose import detokenize
from tst.workflow.workspace import Workspace

_SAMPLES = 6


class Trial(NamedTuple):
    """The model's scores, those of its sources unchanged, and a few of its rewrites."""

    scores: dict[str, float]
    unchanged: dict[str, float]
    samples: list[str]


def sentences_to_try(space: Workspace, method: str) -> list[Direction]:
    """Return some of the test set, spaced as typed. A prompted model is slow, and gets less."""
    wanted = [
        one
        for one in read_benchmark(space.path("test")).directions
        if space.to in (None, one.target)
    ]
    if not wanted:
        raise TstError(f"No held-out pair has a {space.to} text. Fill that column in more rows.")
    size = max(1, (40 if method == "prompted" else 200) // len(wanted))
    return [
        replace(
            one,
            sentences=list(map(detokenize, one.sentences[:size])),
            references=[lines[:size] for lines in one.references],
        )
        for one in wanted
    ]


def try_model(space: Workspace, folder: Path, directions: list[Direction]) -> Trial:
    """Rewrite and score the sentences of `directions`."""
    model = StyleModel(folder, device=space.hardware.device)
    rewrites = [
        Rewrites(one, model.transfer(one.sentences, one.target, source=one.source))
        for one in directions
    ]
    rows = rewrites, [Rewrites(one, one.sentences) for one in directions]
    judges = Judges(space.neural_judges, read_benchmark(space.path("test")).sentiment, space.path)
    try:
        scores, unchanged = map(Scorer(judges, [*LIGHT_METRICS, "perplexity"]).score, rows)
    except TstError as error:
        # Or a machine that is offline would lose the training.
        warnings.warn(f"Fluency is not scored. {error}", stacklevel=1)
        scores, unchanged = map(Scorer(judges, LIGHT_METRICS).score, rows)
    shown = max(1, _SAMPLES // len(rewrites))
    samples = [
        f"{one.direction.source}: {source}\n{one.direction.target}: {output}"
        for one in rewrites
        for source, output in zip(one.direction.sentences, one.outputs[:shown], strict=False)
    ]
    count = sum(len(one.outputs) for one in rewrites)
    return Trial(scores | {"sentences": count}, unchanged, samples[:_SAMPLES])
