"""Fits `joint`: probes on the reader's states, and then the weights of all terms."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import GroupKFold

from benchmarks.joint.rated import DEV, catalog_set, dev_readings, li_ratings, other_ratings
from benchmarks.joint.tricks import fake_rewrites
from tst.corpus.benchmark import SENTIMENTS, Direction
from tst.evaluation import joint
from tst.evaluation.forms import natural_form
from tst.evaluation.joint import ANY_STYLE, ASPECTS, LIGHT, SENTIMENT, Attempt, Fit, Terms, Weights
from tst.evaluation.judges import Judges, cached_trainer
from tst.evaluation.reader import ReaderJudge
from tst.evaluation.rewrites import Statistics
from tst.evaluation.settings import READER, NeuralJudgeSettings

_RIDGE, _FOLDS = 8000, 5
MADE = "made"
# Each one's sense, style and content. The other tricks stay out of the fit.
_FITTED_TRICKS = {
    "copy": (1, 0, np.nan),
    "varied phrase, joined by but": (np.nan, 0, np.nan),
    "half the source, then a style word": (0, np.nan, np.nan),
    "another source's rewrite": (1, 1, 0),
}
# By case, the terms of each aspect and of the raters' mean rating.
TERMS = {
    SENTIMENT: {
        "sense": ["sense"],
        "style": ["weakest clause", "sentiment"],
        "content": ["content"],
        "rating": ["sense", "content", "style", "sentiment", "unchanged"],
    },
    ANY_STYLE: {
        "sense": ["sense"],
        "style": ["weakest clause", "style gained"],
        "content": ["content"],
        "rating": ["sense", "content", "style", "unchanged"],
    },
    LIGHT: {
        "sense": ["fluency"],
        "style": ["weakest clause", "style gained"],
        "content": ["cosine"],
        "rating": ["fluency", "cosine", "style", "unchanged"],
    },
}


class RefittingJudges(Judges):
    """Judges that cache the reader's whole states, so that new probes need no new reading."""

    @cached_property
    def reader(self) -> ReaderJudge:
        reader = ReaderJudge(READER)
        # Not a subclass, whose verdicts would be cached under this file's code.
        reader.probe = lambda pairs, probes: reader.states(pairs) @ probes  # type: ignore[method-assign]
        return reader


@cache
def judges_of(corpus: str, case: str | None = None) -> Judges:
    """Return a corpus's own judges, or those of a `case`. Any style is judged as with --data."""
    settings, test = NeuralJudgeSettings(), catalog_set(corpus)
    if case == ANY_STYLE:
        settings = NeuralJudgeSettings(sentiment_model=None)
    judges = RefittingJudges(
        settings, test.dataset.sentiment, cached_trainer(test.splits, settings)
    )
    return (
        replace(judges, settings=NeuralJudgeSettings(light_joint=True)) if case == LIGHT else judges
    )


def fitting_table(folder: Path) -> pd.DataFrame:
    """Return every rewrite that `joint` is fitted on. `folder` holds people's ratings."""
    li, dev = li_ratings(folder / "human_ratings.csv"), dev_readings()
    tables = [li[li["fitted"]], other_ratings(folder), dev, _made_faults(dev)]
    return pd.concat(tables, ignore_index=True)


def _made_faults(dev: pd.DataFrame) -> pd.DataFrame:
    """Faults that no rated system makes often. Their labels follow from how they are made."""
    real, tables = catalog_set("yelp").splits()["dev"], []
    for target, good in dev[dev["system"] == "free"].groupby("target"):
        direction = Direction("source", target, list(good["source"]), [list(good["output"])])
        faked = fake_rewrites(direction, real)
        for trick, aspects in _FITTED_TRICKS.items():
            labels = dict(zip(ASPECTS, aspects, strict=True))
            tables.append(good.assign(system=MADE, output=faked[trick], good=0.0, **labels))
    return pd.concat(tables)


def attempts_of(table: pd.DataFrame) -> list[Attempt]:
    forms = (map(natural_form, table[name]) for name in ("source", "output"))
    return list(map(Attempt, *forms, table["target"]))


def fit_joint(table: pd.DataFrame, judges: Mapping[str, Judges]) -> Fit:
    """Return the probes, fitted on all of `table`, and the weights for each case in `judges`."""
    reader = next(iter(judges.values())).reader
    states = reader.states([one[:2] for one in attempts_of(table)])
    # The weights must learn how far to trust a probe on sources that it has not seen.
    unseen = {name: np.zeros(len(table)) for name in ("sense", "content", *SENTIMENTS)}
    for seen, rest in GroupKFold(_FOLDS).split(table, groups=table["source"].map(natural_form)):
        for name, probe in fit_probes(states[seen], table.iloc[seen]).items():
            unseen[name][rest] = states[rest] @ probe[:-1] + probe[-1]

    # Only on Yelp do we have both kinds of reader.
    is_yelp = table["corpus"].isin([DEV, "yelp"]).to_numpy()
    yelp = table[is_yelp]
    probed = joint.name_probes({k: v[is_yelp] for k, v in unseen.items()}, list(yelp["target"]))
    weights = {
        case: fit_weights(joint.word_terms(attempts_of(yelp), own) | probed, yelp, TERMS[case])
        for case, own in judges.items()
    }
    probes = {name: one.round(6).tolist() for name, one in fit_probes(states, table).items()}
    return Fit(weights, probes)


def fit_probes(states: Statistics, table: pd.DataFrame) -> dict[str, Statistics]:
    """Return each probe as (width + 1,), by ridge regression on the aspects' values."""
    mean, spread = states.mean(0), states.std(0)
    scaled = ((states - mean) / spread).astype(np.float32)

    def solve(features: Statistics, aspect: str, applies: "pd.Series[bool]") -> Ridge:
        rows = table[applies & table[aspect].notna()]
        # Each group of readers has its own idea of an average rewrite.
        values = rows[aspect] - rows.groupby("corpus")[aspect].transform("mean")
        return Ridge(_RIDGE).fit(features[table.index.isin(rows.index)], values)

    def unscaled(direction: Statistics, constant: float) -> Statistics:
        return np.append(direction / spread, constant - (mean / spread) @ direction)

    probes = {}
    for aspect in ("sense", "content"):
        found = solve(scaled, aspect, table["target"].notna())
        probes[aspect] = unscaled(found.coef_, found.intercept_)
    # One part is shared by both targets, such as a clash between clauses, and one changes sign.
    signs = table["target"].map(SENTIMENTS).fillna(0).to_numpy(np.float32)[:, None]
    found = solve(np.hstack([scaled, scaled * signs]), "style", table["target"].isin(SENTIMENTS))
    shared, signed = np.split(found.coef_, 2)
    for style, sign in SENTIMENTS.items():
        probes[style] = unscaled(shared + sign * signed, found.intercept_)
    return probes


def fit_weights(
    terms: Terms, table: pd.DataFrame, names: Mapping[str, list[str]]
) -> dict[str, Weights]:
    """Return each aspect's weights from the dev readings, and the rating's from people's."""
    is_read, weights = (table["corpus"] == DEV).to_numpy(), {}
    for part, own in names.items():
        if part in ASPECTS:
            rows, given = is_read & table[part].notna().to_numpy(), terms
            model, values = LogisticRegression(C=100), table[part] > 0.5
        else:
            rows, given = ~is_read, joint.as_rated(terms)
            model, values = LinearRegression(), table[list(ASPECTS)].mean(axis=1)
        model.fit(np.stack([given[name] for name in own], axis=1)[rows], values[rows])
        numbers = np.append(model.coef_, model.intercept_).round(3).tolist()
        weights[part] = dict(zip([*own, "constant"], numbers, strict=True))
    return weights
