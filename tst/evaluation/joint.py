"""Estimates the chance that a reader would call a rewrite good, without a reference.

docs/evaluation.md explains the score, and `python -m benchmarks.joint fit` makes its weights.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from tst.corpus.leaks import match_key
from tst.evaluation import edits
from tst.evaluation.forms import natural_form
from tst.evaluation.judges import Judges
from tst.evaluation.passages import paired_passages
from tst.evaluation.rewrites import Pooled, Statistics
from tst.storage.digests import digest_value
from tst.storage.files import read_json

FIT_FILE = Path(__file__).with_name("joint.json")
# A good rewrite passes on all three.
ASPECTS = ("sense", "style", "content")
# Which judges there are decides which terms can be measured, so each case has its own weights.
SENTIMENT, ANY_STYLE, LIGHT = "sentiment", "any style", "light"
# Classifiers are surer than people are, so their log odds are squashed on these scales.
_STYLE_SCALE, _GAIN_SCALE = 6, 2
_WORST_FLUENCY = -3
# A near copy loses nothing if the target style becomes this much likelier.
_FULL_GAIN = 0.6
# People now and then pass a rewrite with a fault, even a copy. None can earn more than this.
_FORGIVEN = 0.1
# The mean rating, from 0 to 1, at which half of the readers like a rewrite.
_FAIR_RATING, _STEEPNESS = 0.67, 25
# Raise it with any change here or in edits.py that moves a score.
_VERSION = 2

# By name, each as (rewrite,).
Terms = dict[str, Statistics]
Weights = dict[str, float]


class Fit(NamedTuple):
    """All that was learned from readers."""

    # By case, then by aspect or `rating`, then by term.
    weights: dict[str, dict[str, Weights]]
    # Directions in the reader's states, each followed by its constant. Those named after a style
    # tell whether a rewrite has reached it.
    probes: dict[str, list[float]]


class Attempt(NamedTuple):
    """One rewrite, or one passage of a long one, in the natural form."""

    source: str
    output: str
    target: str


@cache
def shipped_fit() -> Fit:
    return Fit(**read_json(FIT_FILE))


def case_of(judges: Judges) -> str:
    if judges.settings.has_light_joint:
        return LIGHT
    return SENTIMENT if judges.sentiment and judges.settings.sentiment_model else ANY_STYLE


def describe(judges: Judges) -> str:
    """Return what a score depends on besides the style judge, for its signature."""
    if (case := case_of(judges)) == LIGHT:
        models = f"content:{judges.similarity.signature}|fluency:{judges.fluency.signature}"
    else:
        models = f"reader:{judges.reader.signature}"
    return f"version:{_VERSION}|fit:{digest_value(shipped_fit())[:12]},{case}|{models}"


def joint(rewrites: Pooled, judges: Judges, fit: Fit | None = None) -> Statistics:
    """Return each rewrite's score from 0 to 1, as (sentence,).

    A stock phrase lowers it, so a score depends a little on the system's other outputs.
    """
    fit = fit or shipped_fit()
    sources, outputs = (list(map(natural_form, x)) for x in (rewrites.sources, rewrites.outputs))
    by_text = [
        [Attempt(*pair, target) for pair in paired_passages(source, output)]
        for source, output, target in zip(sources, outputs, rewrites.targets, strict=True)
    ]
    # Padding may cost, but never pays: a rewrite earns no more than it would without it.
    bare = {
        one: [
            one._replace(output=strip(one.source, one.output))
            for strip in (edits.without_padding, edits.without_new_clauses)
        ]
        for own in by_text
        for one in own
    }
    attempts = list(dict.fromkeys(chain(bare, *bare.values())))
    terms = word_terms(attempts, judges)
    if case_of(judges) != LIGHT:
        terms |= _probe_terms(attempts, judges, fit.probes)
    counted = 1 - terms["unchanged"]
    if case_of(judges) != SENTIMENT:
        # A judge of two styles finds one in any text, so a near copy must be seen to gain it.
        is_slight = [edits.adds_little(one.source, one.output) for one in attempts]
        counted *= np.where(is_slight, (terms["probability gained"] / _FULL_GAIN).clip(0, 1), 1)
    chances = dict(zip(attempts, chance(terms, fit.weights[case_of(judges)], counted), strict=True))

    def score(one: Attempt) -> float:
        if not match_key(one.output) or edits.is_loop(one.source, one.output):
            return 0
        return float(min(chances[each] for each in (one, *bare[one])))

    scores = [
        np.average(list(map(score, own)), weights=[max(*map(len, one[:2]), 1) for one in own])
        for own in by_text
    ]
    lowered: Statistics = np.multiply(scores, edits.originality(sources, outputs, rewrites.targets))
    return lowered


def chance(terms: Terms, weights: Mapping[str, Weights], counted: Statistics) -> Statistics:
    """Return the chance that a reader likes a rewrite, and finds no fault or forgives it.

    `counted` is how far it counts as a change, from 0 for a copy to 1.
    """
    passes = [expit(weighted_sum(terms, weights[aspect])) for aspect in ASPECTS]
    faultless = np.prod(passes, axis=0) * counted
    rating = weighted_sum(as_rated(terms), weights["rating"])
    liked = expit(_STEEPNESS * (rating - _FAIR_RATING))
    good: Statistics = liked * (_FORGIVEN + (1 - _FORGIVEN) * faultless)
    return good


def as_rated(terms: Terms) -> Terms:
    """Return `terms` with no credit for style where nothing changed, whatever the judges say."""
    changed = 1 - terms["unchanged"]
    return terms | {name: terms[name] * changed for name in ("style", "sentiment") if name in terms}


def weighted_sum(terms: Terms, weights: Weights) -> Statistics:
    total: Statistics = np.sum([weight * terms[name] for name, weight in weights.items()], axis=0)
    return total


def word_terms(attempts: Sequence[Attempt], judges: Judges) -> Terms:
    """Return the terms that need no probe."""
    sources, outputs, _ = zip(*attempts, strict=True)
    # Each attempt's source, its output, and the clauses that it kept.
    groups = [[*one[:2], *edits.kept_clauses(*one[:2])] for one in attempts]
    targets = [one.target for one, group in zip(attempts, groups, strict=True) for _ in group]
    odds = judges.style.log_odds([text for group in groups for text in group], targets)
    by_attempt = np.split(odds, np.cumsum(list(map(len, groups)))[:-1])
    before, after, weakest = np.array([[own[0], own[1], own[1:].min()] for own in by_attempt]).T
    terms = {
        "constant": np.ones(len(attempts)),
        "unchanged": np.array(
            [match_key(x.source) == match_key(x.output) for x in attempts], float
        ),
        "style": np.tanh(after / _STYLE_SCALE),
        "weakest clause": np.tanh(weakest / _STYLE_SCALE),
        "style gained": np.tanh((after - before).clip(0) / _GAIN_SCALE),
        "probability gained": expit(after) - expit(before),
    }
    if case_of(judges) == LIGHT:
        (source_loss, source_tokens), (loss, tokens) = (
            judges.fluency.statistics(texts).T for texts in (sources, outputs)
        )
        # Capped, or a bland sentence would gain on a faithful one.
        gap = source_loss / source_tokens.clip(1) - loss / tokens.clip(1)
        terms["fluency"] = gap.clip(_WORST_FLUENCY, 0)
        terms["cosine"] = judges.similarity.cosines(sources, outputs)
    return terms


def _probe_terms(
    attempts: Sequence[Attempt], judges: Judges, probes: Mapping[str, list[float]]
) -> Terms:
    directions = np.array(list(probes.values())).T  # (width + 1, probe)
    found = judges.reader.probe([one[:2] for one in attempts], directions[:-1]) + directions[-1]
    return name_probes(dict(zip(probes, found.T, strict=True)), [x.target for x in attempts])


def name_probes(found: Terms, targets: Sequence[str]) -> Terms:
    """Return the probes' values as terms, keeping of the two sentiments each rewrite's target."""
    sentiment = np.where(np.array(targets) == "positive", found["positive"], found["negative"])
    return {"sense": found["sense"], "content": found["content"], "sentiment": sentiment}
