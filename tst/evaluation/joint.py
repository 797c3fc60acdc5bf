"""Combines style, content and fluency into one score per sentence, which needs no reference."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from tst.corpus.leaks import match_key
from tst.evaluation.judges import Judges
from tst.evaluation.rewrites import Pooled, Statistics

# The rating from 1 to 5 that people would give. `python -m benchmarks.human_ratings` fits these.
WEIGHTS = {"style": 1.0, "content": 1.13, "fluency": 0.34, "constant": 2.49}
# People give a copy a fair mean rating, for its content and grammar. So a copy loses some, and only
# ratings near the top earn much.
_COPY_PENALTY, _GOOD_RATING, _STEEPNESS = 0.3, 4.0, 10
# Classifiers are surer than people are.
_TEMPERATURE = 4
_WORST_FLUENCY = -3
SIGNATURE = (
    f"weights:{','.join(map(str, WEIGHTS.values()))}|temperature:{_TEMPERATURE}|"
    f"copy-penalty:{_COPY_PENALTY}|sigmoid:{_GOOD_RATING},{_STEEPNESS}"
)


class Parts(NamedTuple):
    """What `joint` needs to know about each sentence."""

    terms: Statistics  # (sentence, weight)
    is_copy: Statistics  # (sentence,)
    # (sentence,): 0 for an empty output, and 1/n for one that was given for n different sources.
    share: Statistics


def measure_parts(rewrites: Pooled, judges: Judges) -> Parts:
    """Ask the judges about each output, and return the terms of its rating, unweighted."""
    sources, outputs = rewrites.sources, rewrites.outputs
    keys = list(zip(map(match_key, sources), map(match_key, outputs), strict=True))
    is_copy = np.array([source == output for source, output in keys], dtype=float)
    uses = Counter(output for _, output in set(keys))
    (source_loss, source_tokens), (loss, tokens) = (
        judges.fluency.statistics(texts).T for texts in (sources, outputs)
    )
    terms = [
        expit(judges.style.log_odds(outputs, rewrites.targets) / _TEMPERATURE) * (1 - is_copy),
        judges.similarity.cosines(sources, outputs),
        # Capped, or a bland sentence would gain on a faithful one.
        (source_loss / source_tokens.clip(1) - loss / tokens.clip(1)).clip(_WORST_FLUENCY, 0),
        np.ones(len(keys)),
    ]
    shares = np.array([bool(output) / uses[output] for _, output in keys])
    return Parts(np.stack(terms, axis=1), is_copy, shares)


def joint(parts: Parts) -> Statistics:
    """Return each sentence's score from 0 to 1, as (sentence,)."""
    rating = parts.terms @ list(WEIGHTS.values()) - _COPY_PENALTY * parts.is_copy
    scores: Statistics = parts.share * expit(_STEEPNESS * (rating - _GOOD_RATING))
    return scores
