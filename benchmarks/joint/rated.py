"""Gathers rewrites that readers have judged, and says which of them `joint` may be fitted on.

Each function returns a table with a row for each rewrite: corpus, system, source, output, target,
and `sense`, `style` and `content` from 0 to 1. An aspect that nobody judged is NaN.
"""

import random
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from tst.api.sentence_sets import CatalogSet
from tst.corpus.benchmark import Direction
from tst.corpus.leaks import match_key
from tst.errors import TstError
from tst.evaluation import joint
from tst.evaluation.rewrites import Rewrites
from tst.storage.files import read_lines
from tst.survey.readings import Label, Tally, digest_outputs, read_tally

ASPECTS = list(joint.ASPECTS)
# The catalog's dataset for each corpus that Li et al. rated.
DATASETS = {"yelp": "yelp-small", "amazon": "amazon-small", "captions": "captions"}
DEV, MIR, DALE = "yelp-dev", "yelp-mir", "jigsaw"
DEV_FOLDER = Path(__file__).with_name("dev")
# Of each ten test lines, counted from 0, those whose ratings may be fitted on. Li et al. rated
# the first 200 lines of each direction.
_FITTED_OF_TEN, _RATED_LINES = range(2, 7), 200
_DEV_SENTENCES, _DEV_WORDS, _DEV_SEED = 200, 8, 16
_RENAMED = {"dataset": "corpus", "target_style": "target", "grammar": "sense"}


@cache
def catalog_set(corpus: str) -> CatalogSet:
    return CatalogSet(DATASETS[corpus])


@cache
def fitted_sources(corpus: str) -> frozenset[str]:
    """Return the `match_key` of each test source of `corpus` whose ratings are fitted on."""
    fitted, others = set[str](), set[str]()
    for direction in catalog_set(corpus).benchmark.directions:
        for line, source in enumerate(direction.sentences):
            is_fitted = line < _RATED_LINES and line % 10 in _FITTED_OF_TEN
            (fitted if is_fitted else others).add(match_key(source))
    return frozenset(fitted - others)


def li_ratings(path: Path) -> pd.DataFrame:
    """Return the ratings of Li et al. (2018), with a column `fitted` for the half in the fit."""
    rated = _read_ratings(path, 1, 5)
    rated["system"] = rated["system"].str.replace(r"^human.*", "human", regex=True)
    pairs = zip(rated["corpus"], rated["source"], strict=True)
    return rated.assign(fitted=[match_key(text) in fitted_sources(name) for name, text in pairs])


def other_ratings(folder: Path) -> pd.DataFrame:
    """Return the ratings of Mir et al. (2019) and of Dale et al. (2021)."""
    mir = _read_ratings(folder / "ratings/mir2019.csv", 1, 5).dropna(subset="sense")
    dale = _read_ratings(folder / "ratings/dale2021.csv", 0, 1)
    return pd.concat([mir.assign(corpus=MIR), dale.assign(corpus=DALE)], ignore_index=True)


def dev_directions() -> list[Direction]:
    """Return the sample of Yelp's dev sentences that the rewrites in `DEV_FOLDER` answer."""
    test = catalog_set("yelp")
    dev, directions = test.splits()["dev"], []
    for one in test.benchmark.directions:
        lines = [line for line in dev[one.source] if len(line.split()) >= _DEV_WORDS]
        random.Random(_DEV_SEED).shuffle(lines)
        directions.append(Direction(one.source, one.target, lines[:_DEV_SENTENCES], []))
    return directions


def dev_readings() -> pd.DataFrame:
    """Return our model-labelled rewrites of Yelp's dev sentences."""
    tables = []
    for direction in dev_directions():
        for tally in map(read_tally, sorted(DEV_FOLDER.glob(f"*.{direction.name}.json"))):
            rows = {
                name: [Rewrites(direction, read_lines(DEV_FOLDER / f"{name}.txt"))]
                for name in tally.systems
            }
            tables.append(labelled(tally, rows))
    table = pd.concat(tables, ignore_index=True)
    return table.assign(corpus=DEV, system=table["system"].str.partition(".")[0])


def labelled(tally: Tally, rows: Mapping[str, Sequence[Rewrites]]) -> pd.DataFrame:
    """Return each rewrite that `tally` labels, with its readers' share of `good` besides."""
    by_digest = {digest_outputs(one): (name, one) for name, one in rows.items()}
    records = []
    for called, system in tally.systems.items():
        if system.digest not in by_digest:
            raise TstError(f"The outputs of {called} are not those that were read.")
        name, rewrites = by_digest[system.digest]
        for direction, by_line in system.labels.items():
            # A sheet of a user's own sentences does not know their style.
            (one,) = [x for x in rewrites if direction.endswith(f"-to-{x.direction.target}")]
            for line, labels in by_line.items():
                texts = one.direction.sentences[line - 1], one.outputs[line - 1]
                given = [label for label in labels if label]
                records.append([name, *texts, one.direction.target, *_passes(given)])
    columns = ["system", "source", "output", "target", *ASPECTS, "good"]
    return pd.DataFrame(records, columns=columns)


def _passes(labels: list[Label]) -> list[float]:
    """A label names the first fault only, so it says nothing of the aspects after that one."""
    shares, left = [], labels
    for aspect in ASPECTS:
        shares.append(np.mean([label != aspect for label in left]) if left else np.nan)
        left = [label for label in left if label != aspect]
    return [*map(float, shares), len(left) / len(labels)]


def _read_ratings(path: Path, worst: int, best: int) -> pd.DataFrame:
    try:
        rated = pd.read_csv(path, keep_default_na=False).rename(columns=_RENAMED)
        rated[ASPECTS] = (rated[ASPECTS].apply(pd.to_numeric) - worst) / (best - worst)
        return rated[["corpus", "system", "source", "output", "target", *ASPECTS]]
    except (OSError, KeyError, ValueError) as error:
        raise TstError(f"Cannot read ratings from {path}: {error}.") from error
