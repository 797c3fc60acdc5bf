"""Scores a method's transfer settings on dev.

python -m benchmarks.tuning DATASET METHOD [KEY=VALUE...] [--items N]

Every combination of the values that are lists is tried, as in `beams=[5,10] hole_cost=[0,2]`. The
model is the one that the `train` stage made last. This chooses settings, so none of the
evaluation's judges takes part.
"""

import argparse
import math
from itertools import product
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.reading import draw
from stages.stage import Stage, plain_errors
from tst.attributes.classifier import StyleClassifier
from tst.attributes.linear import LinearClassifier
from tst.config import parse_setting
from tst.corpus.benchmark import Direction
from tst.corpus.splits import read_split
from tst.errors import TstError
from tst.evaluation.bleu import bleu_from, bleu_statistics
from tst.evaluation.perplexity import FluencyJudge
from tst.methods.model import Model
from tst.report.tables import markdown_table
from tst.storage.model_folder import read_model
from tst.text.tokens import words_of
from tst.workflow.building import build

# Not the evaluation's language model.
_LANGUAGE_MODEL = "distilbert/distilgpt2"


class Gauges:
    """The classifiers and the language model that stand in for the judges."""

    def __init__(self, stage: Stage) -> None:
        self._transformer = StyleClassifier.load(stage.path("classifier"))
        self._linear = LinearClassifier(read_split(stage.path("text"), "train"))
        self._fluency = FluencyJudge(_LANGUAGE_MODEL)

    def score(self, directions: list[Direction], outputs: list[list[str]]) -> dict[str, float]:
        by_transformer, by_linear = [], []
        for one, texts in zip(directions, outputs, strict=True):
            guesses = self._transformer.log_probabilities(list(map(words_of, texts))).argmax(-1)
            by_transformer += (guesses == self._transformer.styles.index(one.target)).tolist()
            by_linear += list(self._linear.probabilities(texts, one.target) > 0.5)
        sources = [" ".join(words_of(text)) for one in directions for text in one.sentences]
        rewrites = [" ".join(words_of(text)) for texts in outputs for text in texts]
        loss, tokens = self._fluency.statistics(rewrites).sum(0)
        scores = {
            "transformer_accuracy": 100 * fmean(by_transformer),
            "linear_accuracy": 100 * fmean(by_linear),
            "self_bleu": bleu_from(bleu_statistics(rewrites, [sources]).sum(0)),
            "small_perplexity": math.exp(loss / tokens),
        }
        return {name: round(score, 2) for name, score in scores.items()}


def main(dataset: str, method: str, settings: list[str], items: int) -> None:
    stage = Stage(dataset, method)
    if not stage.path(f"trained.{method}").exists():
        raise TstError(f"First train it: dvc repro train@{dataset}-{method}")
    with TemporaryDirectory() as scratch:
        build(stage, f"model.{method}", out=Path(scratch, method))
        compare(stage, Model(Path(scratch, method)), dict(map(parse_setting, settings)), items)


def compare(stage: Stage, model: Model, given: dict[str, Any], items: int) -> None:
    method, gauges, directions = stage.method, Gauges(stage), draw(stage, items, stage.seed)
    varied = {key: values for key, values in given.items() if isinstance(values, list)}
    scores = {"copy": gauges.score(directions, [one.sentences for one in directions])}
    for values in product(*varied.values()):
        changes = dict(zip(varied, values, strict=True))
        changed = model.with_settings(given | changes)
        outputs = [changed.transfer(one.sentences, one.target, one.source) for one in directions]
        name = ", ".join(f"{key} {value}" for key, value in changes.items()) or method
        scores[name] = gauges.score(directions, outputs)
    print(markdown_table(scores, "settings"))
    stage.record(
        stage.metrics / "benchmarks" / f"tuning.{method}.json",
        sentences=sum(len(one.sentences) for one in directions),
        train=read_model(stage.path(f"trained.{method}")).settings,
        transfer=model.settings.model_dump() | given,
        scores=scores,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("dataset")
    parser.add_argument("method")
    parser.add_argument("settings", nargs="*")
    parser.add_argument("--items", default=600, type=int)
    with plain_errors():
        main(**vars(parser.parse_args()))
