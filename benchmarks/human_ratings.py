"""Each metric against people: python -m benchmarks.human_ratings RATINGS [DATASET...]

RATINGS has the columns dataset, system, source, output, target_style, grammar, content and style.
Only the sources that `joint` was not fitted on count.
"""

import argparse
from pathlib import Path
from typing import Any

import pandas as pd
from scipy.stats import spearmanr

from benchmarks.joint.rated import ASPECTS, catalog_set, li_ratings
from stages.provenance import describe_commit
from stages.stage import plain_errors
from tst.corpus.benchmark import Benchmark
from tst.corpus.leaks import match_key
from tst.errors import TstError
from tst.evaluation.metrics import METRICS, Scorer, sentence_values
from tst.evaluation.rewrites import Pooled
from tst.report.tables import markdown_table
from tst.storage.files import write_json

_LEFT_OUT = {"unchanged", "corpus_perplexity"}


def correlate(rated: pd.DataFrame, benchmark: Benchmark, scorer: Scorer) -> dict[str, Any]:
    """Return each metric's Spearman correlation with each rating, and with their mean."""
    values = pd.concat([_score(rows, benchmark, scorer) for _, rows in rated.groupby("system")])
    ratings = rated.assign(mean=rated[ASPECTS].mean(axis=1)).rename(columns={"sense": "grammar"})

    def spearman(metric: str, rating: str) -> float:
        found = spearmanr(values[metric][rated.index], ratings[rating], nan_policy="omit")
        return round(float(found.statistic), 3)

    table = {
        metric: {name: spearman(metric, name) for name in ("grammar", "content", "style", "mean")}
        for metric in values
    }
    return {"sentences": len(rated), "spearman": table}


def _score(rated: pd.DataFrame, benchmark: Benchmark, scorer: Scorer) -> pd.DataFrame:
    """One system's value of each metric for each sentence. Higher is better."""
    first_references = {
        (match_key(source), one.target): reference
        for one in benchmark.directions
        for source, reference in zip(one.sentences, one.references[0], strict=True)
    }
    keys = list(zip(map(match_key, rated["source"]), rated["target"], strict=True))
    if strangers := set(keys) - set(first_references):
        raise TstError(f"{len(strangers)} rated sources are not in the test set.")
    sources, outputs, targets = (list(rated[name]) for name in ("source", "output", "target"))
    pooled = Pooled(sources, outputs, targets, [[first_references[key] for key in keys]])
    # People's rewrites are the references, and would be scored against themselves.
    is_human = set(rated["system"]) == {"human"}
    values = {
        name: sentence_values(name, METRICS[name].measure(pooled, scorer.judges))
        * (-1 if name == "perplexity" else 1)
        for name in scorer.metrics
        if not (is_human and METRICS[name].needs_references)
    }
    return pd.DataFrame(values, rated.index)


def main(path: Path, datasets: list[str]) -> None:
    ratings = li_ratings(path)
    for name in datasets or sorted(set(ratings["corpus"])):
        rated = ratings[(ratings["corpus"] == name) & ~ratings["fitted"]]
        if rated.empty:
            raise TstError(f"{path} has no rating for {name}.")
        test = catalog_set(name)
        scorer = Scorer(test.judges(), set(METRICS) - _LEFT_OUT)
        record = describe_commit() | correlate(rated, test.benchmark, scorer)
        print(markdown_table(record["spearman"], name, digits=2))
        write_json(Path(f"metrics/benchmarks/human-ratings.{name}.json"), record)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    parser.add_argument("datasets", nargs="*")
    with plain_errors():
        main(**vars(parser.parse_args()))
