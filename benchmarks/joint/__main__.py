"""Fits and checks `joint`: python -m benchmarks.joint TASK [FOLDER]

docs/checks.md describes the tasks. `fit`, `dev` and `ratings` need the FOLDER of people's ratings.
"""

import argparse
import json
import tempfile
from functools import partial
from pathlib import Path
from typing import Any
from zlib import crc32

import pandas as pd

from benchmarks.joint.checks import (
    against_ratings,
    against_reading,
    ready_to_score,
    score_tricks,
    unfitted_directions,
    with_joint,
)
from benchmarks.joint.fitting import MADE, TERMS, fit_joint, fitting_table, judges_of
from benchmarks.joint.rated import DATASETS, DEV, catalog_set, fitted_sources, labelled, li_ratings
from benchmarks.speed.race import race
from stages.provenance import describe_commit, describe_hardware
from stages.stage import plain_errors
from tst.corpus.benchmark import Direction
from tst.corpus.leaks import match_key
from tst.evaluation.joint import ANY_STYLE, FIT_FILE, SENTIMENT, describe
from tst.evaluation.judges import Judges
from tst.evaluation.rewrites import Pooled
from tst.storage.files import write_json, write_text
from tst.survey.readings import read_tally

_FOLDS, _TRICKED_ON_DEV = 3, 20
_OUTPUTS = Path("metrics/yelp-small/outputs")
_READING = Path("readings/yelp-small/fifteen-systems.json")


def fit(folder: Path) -> None:
    found = fit_joint(fitting_table(folder), {case: judges_of("yelp", case) for case in TERMS})
    # A probe takes one line.
    probes = ",\n".join(f'  "{name}": {json.dumps(one)}' for name, one in found.probes.items())
    weights = json.dumps({"weights": found.weights}, indent=1).removesuffix("\n}")
    write_text(FIT_FILE, f'{weights},\n "probes": {{\n{probes}\n }}\n}}\n')
    print(json.dumps(found.weights, indent=1))


def dev(folder: Path) -> dict[str, Any]:
    """For trying a change: cross-validation within the fit's own data, and tricks on dev."""
    table, cases = fitting_table(folder), {case: judges_of("yelp", case) for case in TERMS}
    folds = table["source"].map(lambda source: crc32(match_key(source).encode()) % _FOLDS)
    fits = [fit_joint(table[folds != fold], cases) for fold in range(_FOLDS)]
    is_read = (table["corpus"] == DEV) & (table["system"] != MADE)
    rated, read = table[table["corpus"] == "yelp"], table[is_read]
    free = read[read["system"] == "free"].groupby("target", sort=False).head(_TRICKED_ON_DEV)
    directions = [
        Direction("source", target, list(rows["source"]), [list(rows["output"])])
        for target, rows in free.groupby("target")
    ]

    def scored(rows: pd.DataFrame, judges: Judges) -> pd.DataFrame:
        parts = rows.groupby(folds[rows.index])
        return pd.concat(with_joint(part, judges, fits[fold]) for fold, part in parts)

    real = catalog_set("yelp").splits()["dev"]
    return {
        case: {
            "ratings": against_ratings(scored(rated, judges)),
            "reading": against_reading(scored(read, judges)),
            "tricks": score_tricks(directions, real, judges, fits[0]),
        }
        for case, judges in cases.items()
    }


def ratings(folder: Path) -> dict[str, Any]:
    """Li et al.'s ratings outside the fit. Amazon and Captions also get a fit without them."""
    rated, table = li_ratings(folder / "human_ratings.csv"), fitting_table(folder)
    unfitted = dict(list(rated[~rated["fitted"]].groupby("corpus")))
    record = {
        f"yelp, {case}": against_ratings(with_joint(unfitted["yelp"], judges_of("yelp", case)))
        for case in TERMS
    }
    cases = {case: judges_of("yelp", case) for case in (SENTIMENT, ANY_STYLE)}
    for corpus in ("amazon", "captions"):
        record[corpus] = against_ratings(with_joint(unfitted[corpus], judges_of(corpus)))
        without = fit_joint(table[table["corpus"] != corpus], cases)
        record[f"{corpus}, left out of the fit"] = against_ratings(
            with_joint(rated[rated["corpus"] == corpus], judges_of(corpus), without)
        )
    return record


def reading() -> dict[str, Any]:
    """The committed blind reading of Yelp's test, less the sources that are in the fit."""
    tally = read_tally(_READING)
    systems = [x if x.startswith(("human", "published/")) else _OUTPUTS / x for x in tally.systems]
    read = labelled(tally, catalog_set("yelp").read(systems))
    read = read[~read["source"].map(match_key).isin(fitted_sources("yelp"))]
    return {case: against_reading(with_joint(read, judges_of("yelp", case))) for case in TERMS}


def tricks() -> dict[str, Any]:
    runs = {f"yelp, {case}": ("yelp", judges_of("yelp", case)) for case in TERMS}
    runs |= {corpus: (corpus, judges_of(corpus)) for corpus in DATASETS if corpus != "yelp"}
    return {
        name: score_tricks(unfitted_directions(corpus), catalog_set(corpus).splits()["dev"], judges)
        for name, (corpus, judges) in runs.items()
    }


def speed() -> dict[str, Any]:
    """The editor's Yelp rewrites, from loading the judges on, with no verdict cached."""
    pooled = Pooled.of(catalog_set("yelp").read([_OUTPUTS / "editor"])["editor"])
    with tempfile.TemporaryDirectory() as cache:
        rivals = {"joint": partial(ready_to_score, pooled, cache)}
        finish = race(rivals, turns=1, warm_up=False)["joint"]
    return {
        "hardware": describe_hardware(),
        "rewrites": len(pooled.outputs),
        "seconds": round(finish.seconds[0]),
        "peak_megabytes": round(finish.peak_megabytes),
    }


def main(task: str, folder: Path) -> None:
    if task == "fit":
        return fit(folder)
    if task == "dev":
        return print(json.dumps(dev(folder), indent=1))
    measures = {"reading": reading, "tricks": tricks, "speed": speed}
    record = describe_commit() | {"joint": describe(judges_of("yelp"))}
    record |= ratings(folder) if task == "ratings" else measures[task]()
    write_json(Path(f"metrics/benchmarks/joint-{task}.json"), record)
    print(json.dumps(record, indent=1))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=["fit", "dev", "ratings", "reading", "tricks", "speed"])
    parser.add_argument("folder", type=Path, nargs="?", default=Path())
    with plain_errors():
        main(**vars(parser.parse_args()))
