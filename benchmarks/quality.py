"""Checks and fits a student's estimate of quality: python -m benchmarks.quality TALLY...

Beside each tally X.json lies X.signals.json, which `benchmarks.reading --signals` wrote.
"""

import argparse
from pathlib import Path
from typing import Any
from unittest.mock import patch

import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from stages.stage import plain_errors
from tst.corpus.benchmark import Direction
from tst.methods.model import Model
from tst.methods.paired import decoding
from tst.methods.typed import Request
from tst.report.tables import markdown_table
from tst.storage.files import read_json
from tst.survey.readings import read_tally

SIGNALS = "signals.json"
_FITTED = [name for name in decoding.QUALITY_WEIGHTS if name != "constant"]


def record_signals(model: Model, direction: Direction) -> list[dict[str, float]]:
    """Return each rewrite's quality and, if the student wrote it as one piece, its signals."""
    request, records = Request(direction.target, direction.source), []
    for source in direction.sentences:
        with patch.object(decoding, "estimate_quality", wraps=decoding.estimate_quality) as spy:
            rewrite = model.rewrite([source], request)[0].rewrite
        calls = [call.args for call in spy.call_args_list if call.args[0].text == rewrite.text]
        record = {"quality": rewrite.quality or 0.0}
        record |= decoding.signals(*calls[-1]) if calls else {}
        records.append({name: round(value, 4) for name, value in record.items()})
    return records


def read_labelled(path: Path) -> pd.DataFrame:
    """Return a row for each label that a reader gave to a student's rewrite."""
    tally, signals = read_tally(path), read_json(path.with_suffix(f".{SIGNALS}"))
    rows: list[dict[str, Any]] = [
        {"row": f"{tally.dataset}, {path.stem}, {system}", "is_good": label == "good"}
        | signals[system][direction][line - 1]
        for system in signals
        for direction, lines in tally.systems[system].labels.items()
        for line, labels in lines.items()
        for label in labels
        if label
    ]
    return pd.DataFrame(rows)


def describe(rows: pd.DataFrame) -> dict[str, float]:
    """By the estimate that the student gave before anyone read its rewrites."""
    ranked = rows.sort_values("quality", ascending=False, kind="stable")["is_good"]
    scores = {
        "good": ranked.mean(),
        "mean_quality": rows["quality"].mean(),
        "good_in_better_half": ranked[: len(ranked) // 2].mean(),
        "good_in_worse_half": ranked[len(ranked) // 2 :].mean(),
        "area_under_curve": roc_auc_score(rows["is_good"], rows["quality"]),
    }
    return {name: 100 * float(value) for name, value in scores.items()}


def fit(rows: pd.DataFrame) -> dict[str, float]:
    """Return weights for `QUALITY_WEIGHTS`."""
    whole = rows.dropna()
    fitted = LogisticRegression().fit(whole[_FITTED], whole["is_good"])
    weights = zip(["constant", *_FITTED], [*fitted.intercept_, *fitted.coef_[0]], strict=True)
    return {name: round(float(weight), 2) for name, weight in weights}


def main(tallies: list[Path]) -> None:
    rows = pd.concat(read_labelled(path) for path in tallies if not path.name.endswith(SIGNALS))
    print(markdown_table({name: describe(own) for name, own in rows.groupby("row")}))
    print(f"Fitted to all of these: {fit(rows)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("tallies", type=Path, nargs="+")
    with plain_errors():
        main(**vars(parser.parse_args()))
