"""Each metric against people: python -m benchmarks.human_ratings RATINGS [DATASET...]

RATINGS has the columns dataset, system, source, output, target_style, grammar, content and style.
Sorted sources go alternately to the half that fits `joint` and the half that is reported.
"""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sacrebleu.metrics.bleu import BLEU
from scipy.stats import spearmanr

from stages.provenance import describe_commit
from stages.stage import plain_errors
from tst.api.sentence_sets import CatalogSet
from tst.corpus.benchmark import Benchmark
from tst.corpus.catalog import dataset_names
from tst.corpus.leaks import match_key
from tst.errors import TstError
from tst.evaluation import joint
from tst.evaluation.judges import Judges
from tst.evaluation.metrics import METRICS, Scorer
from tst.evaluation.rewrites import Pooled, Statistics
from tst.report.tables import markdown_table
from tst.storage.files import write_json
from tst.tables.table import open_table

_RATINGS = ["grammar", "content", "style"]
_COLUMNS = ["dataset", "system", "source", "output", "target_style", *_RATINGS]
_LEFT_OUT = {"unchanged", "corpus_perplexity"}
# The only corpus that `joint` is fitted on.
_FITTED_ON = "yelp"


def read_ratings(path: Path) -> pd.DataFrame:
    """Of systems' outputs. People's own rewrites would be scored against themselves."""
    with open_table(path, _COLUMNS) as table:
        places = list(map(table.place_of, _COLUMNS))
        rows = [[row.cells[place] for place in places] for row in table.rows if any(row.cells)]
    ratings = pd.DataFrame(rows, columns=_COLUMNS)
    try:
        ratings[_RATINGS] = ratings[_RATINGS].astype(float)
    except ValueError as error:
        raise TstError(f"A rating in {path} is no number: {error}.") from error
    ratings["mean"] = ratings[_RATINGS].mean(axis=1)
    return ratings[~ratings["system"].str.startswith("human")]


def correlate(rated: pd.DataFrame, benchmark: Benchmark, scorer: Scorer) -> dict[str, Any]:
    rated = rated.sort_values("system", kind="stable")
    systems = [_pool(rows, benchmark) for _, rows in rated.groupby("system")]
    values = pd.concat([_score_sentences(one, scorer) for one in systems], ignore_index=True)
    values.index = rated.index
    is_reported = rated["source"].isin(sorted(set(rated["source"]))[1::2])

    def spearman(metric: str, rating: str, rows: Any) -> float:
        found = spearmanr(values[metric][rows], rated[rating][rows], nan_policy="omit")
        return round(float(found.statistic), 3)

    table = {
        metric: {name: spearman(metric, name, is_reported) for name in (*_RATINGS, "mean")}
        | {"mean_all_sources": spearman(metric, "mean", slice(None))}
        for metric in values
    }
    return {"sentences": int(is_reported.sum()), "spearman": table}


def fit_joint(rated: pd.DataFrame, benchmark: Benchmark, judges: Judges) -> dict[str, float]:
    rated = rated[rated["source"].isin(sorted(set(rated["source"]))[::2])]
    terms = joint.measure_parts(_pool(rated, benchmark), judges).terms
    weights = np.linalg.lstsq(terms, rated["mean"].to_numpy())[0]
    return dict(zip(joint.WEIGHTS, weights.round(2).tolist(), strict=True))


def joint_by_system(rated: pd.DataFrame, benchmark: Benchmark, judges: Judges) -> dict[str, float]:
    """Beside three ways to cheat. The fixed sentence is each direction's first reference."""
    systems = {name: _pool(rows, benchmark) for name, rows in rated.groupby("system")}
    any_rows = next(iter(systems.values()))
    fixed = {one.target: one.references[0][0] for one in benchmark.directions}
    for name, outputs in {
        "copy": any_rows.sources,
        "empty": [""] * len(any_rows.sources),
        "fixed": [fixed[target] for target in any_rows.targets],
    }.items():
        systems[name] = Pooled(any_rows.sources, outputs, any_rows.targets, [])
    return {
        name: round(100 * float(joint.joint(joint.measure_parts(one, judges)).mean()), 2)
        for name, one in systems.items()
    }


def _pool(rated: pd.DataFrame, benchmark: Benchmark) -> Pooled:
    first_references = {
        (match_key(source), one.target): reference
        for one in benchmark.directions
        for source, reference in zip(one.sentences, one.references[0], strict=True)
    }
    keys = list(zip(map(match_key, rated["source"]), rated["target_style"], strict=True))
    if strangers := set(keys) - set(first_references):
        raise TstError(f"{len(strangers)} rated sources are not in the test set.")
    texts = (list(rated[name]) for name in ("source", "output", "target_style"))
    return Pooled(next(texts), next(texts), next(texts), [[first_references[key] for key in keys]])


def _score_sentences(rewrites: Pooled, scorer: Scorer) -> pd.DataFrame:
    return pd.DataFrame(
        {
            name: [_score_one(name, row) for row in METRICS[name].measure(rewrites, scorer.judges)]
            for name in scorer.metrics
        }
    )


def _score_one(metric: str, row: Statistics) -> float:
    """Higher is better. One sentence's n-gram counts need smoothing."""
    if metric.endswith("bleu"):
        length, reference_length, *counts = row.astype(int).tolist()
        smoothed = BLEU.compute_bleu(
            counts[:4], counts[4:], length, reference_length, "exp", None, True
        )
        return float(smoothed.score)
    score = METRICS[metric].aggregate(row.clip(1) if metric == "gleu" else row)
    return -score if metric == "perplexity" else score


def main(path: Path, datasets: list[str]) -> None:
    ratings = read_ratings(path)
    for name in datasets or sorted(set(ratings["dataset"])):
        rated = ratings[ratings["dataset"] == name]
        if rated.empty:
            raise TstError(f"{path} has no rating for {name}.")
        test = CatalogSet(f"{name}-small" if f"{name}-small" in dataset_names() else name)
        judges = test.judges()
        record = describe_commit() | correlate(
            rated, test.benchmark, Scorer(judges, set(METRICS) - _LEFT_OUT)
        )
        record["joint"] = joint_by_system(rated, test.benchmark, judges)
        if name == _FITTED_ON:
            record["fitted_weights"] = fit_joint(rated, test.benchmark, judges)
        print(markdown_table(record["spearman"], name, digits=2))
        print(
            *(f"{key}: {record[key]}" for key in ("joint", "fitted_weights") if key in record),
            sep="\n",
        )
        write_json(Path(f"metrics/benchmarks/human-ratings.{name}.json"), record)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    parser.add_argument("datasets", nargs="*")
    with plain_errors():
        main(**vars(parser.parse_args()))
