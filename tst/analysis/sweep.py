"""Rewrites a sample of dev under several transfer settings, and scores each."""

from collections.abc import Mapping, Sequence
from itertools import permutations
from pathlib import Path
from statistics import fmean

import pandas as pd

from tst.analysis.settings import ProbeSettings, Sweep
from tst.attributes.classifier import StyleClassifier
from tst.corpus.benchmark import Direction
from tst.corpus.splits import read_split, sample_each_style
from tst.errors import TstError
from tst.evaluation.metrics import Scorer
from tst.evaluation.rewrites import Rewrites
from tst.methods.model import Model
from tst.text.tokens import words_of

# The row of the settings that rewrite the test set.
DEFAULT = "default"


def dev_directions(corpus: Path, settings: ProbeSettings, seed: int) -> list[Direction]:
    """Return a sample of each style's dev sentences, once for every other style."""
    dev = {}
    for style, lines in read_split(corpus, "dev").items():
        dev[style] = [line for line in lines if len(line.split()) >= settings.min_words]
        if not dev[style]:
            raise TstError(
                f"No {style} dev sentence has {settings.min_words} words. Lower probe.min_words."
            )
    sample = sample_each_style(dev, settings.sentences_per_style, seed)
    return [Direction(a, b, sample[a], references=[]) for a, b in permutations(sample, 2)]


def run_sweep(
    packaged: Model, sweep: Sweep, directions: Sequence[Direction]
) -> dict[str, list[Rewrites]]:
    """Return the rewrites under each of the sweep's settings, and last under the model's own."""
    by_settings: dict[str, list[Rewrites]] = {}
    rows = {}
    for name, changes in [*sweep.changes.items(), (DEFAULT, {})]:
        model = packaged.with_settings(changes)
        key = model.settings.model_dump_json()
        if key not in by_settings:
            by_settings[key] = [
                Rewrites(one, model.transfer(one.sentences, one.target, one.source))
                for one in directions
            ]
        rows[name] = by_settings[key]
    return rows


def score_sweep(
    rows: Mapping[str, Sequence[Rewrites]], scorer: Scorer, classifier: StyleClassifier
) -> pd.DataFrame:
    """Return a table of each row's scores, with the accuracy by `classifier` beside the judges'.

    Settings are chosen by that `transformer_accuracy`. The judges' columns are for the plots.
    """
    scored = []
    for name, directions in rows.items():
        outputs = [words_of(line) for one in directions for line in one.outputs]
        targets = [one.direction.target for one in directions for _ in one.outputs]
        predicted = classifier.log_probabilities(outputs).argmax(-1).tolist()
        share = fmean(classifier.styles[a] == b for a, b in zip(predicted, targets, strict=True))
        own = {"name": name, "transformer_accuracy": round(100 * share, 2)}
        scored.append(own | scorer.score(directions))
    return pd.DataFrame(scored)
