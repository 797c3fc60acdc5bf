"""One model's rewrites of dev under several transfer settings, and their scores."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean

import pandas as pd

from tst.analysis.settings import Sweep
from tst.attributes.classifier import StyleClassifier
from tst.corpus.benchmark import Direction
from tst.evaluation.rewrites import Rewrites
from tst.evaluation.scoring import Scorer
from tst.methods.model import Model
from tst.text.tokens import words_of

# The row of the settings that rewrite the test set.
DEFAULT = "default"


def run_sweep(
    folder: Path, sweep: Sweep, directions: Sequence[Direction]
) -> dict[str, list[Rewrites]]:
    by_settings: dict[str, list[Rewrites]] = {}
    rows = {}
    for name, changes in [*sweep.changes.items(), (DEFAULT, {})]:
        model = Model(folder, **changes)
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
    """Settings are chosen by `transformer_accuracy`. The judges' columns are for the plots."""
    scored = []
    for name, directions in rows.items():
        outputs = [words_of(line) for one in directions for line in one.outputs]
        targets = [one.direction.target for one in directions for _ in one.outputs]
        predicted = classifier.log_probabilities(outputs).argmax(-1).tolist()
        share = fmean(classifier.styles[a] == b for a, b in zip(predicted, targets, strict=True))
        own = {"name": name, "transformer_accuracy": round(100 * share, 2)}
        scored.append(own | scorer.score(directions))
    return pd.DataFrame(scored)
