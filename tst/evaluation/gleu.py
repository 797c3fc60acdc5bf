"""Computes GLEU (Napoles et al., 2016), a BLEU that penalises keeping what the reference changed.

Google's translation metric of the same name is another thing.
"""

import math
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from tst.evaluation.forms import split_form
from tst.evaluation.rewrites import Statistics

_ORDERS = (1, 2, 3, 4)


def gleu_statistics(
    sources: Sequence[str],
    outputs: Sequence[str],
    references: Sequence[str],
    form: Callable[[str], str] = split_form,
) -> Statistics:
    """Return a row per output: its and its reference's lengths, then hits and n-grams per order."""
    triples = zip(sources, outputs, references, strict=True)
    return np.array([_count(*(form(text).split() for text in one)) for one in triples], dtype=float)


def gleu_from(totals: Statistics) -> float:
    """Return GLEU, from 0 to 100, given the column sums of `gleu_statistics`."""
    if not totals.all():
        return 0.0 if totals.any() else math.nan
    (output_length, reference_length), hits, possible = totals[:2], totals[2::2], totals[3::2]
    brevity = min(0.0, 1 - reference_length / output_length)
    return 100 * math.exp(brevity + np.log(hits / possible).mean())


def sentence_gleu_from(row: Statistics) -> float:
    """Return one sentence's GLEU from its row of statistics, where a count of 0 is taken as 1.

    That is its authors' smoothing, but an output without a single hit still scores 0.
    """
    return gleu_from(row.clip(1) if row[2::2].any() else row)


def _count(source: list[str], output: list[str], reference: list[str]) -> list[int]:
    """One sentence's row of `gleu_statistics`."""
    statistics = [len(output), len(reference)]
    for order in _ORDERS:
        in_source, in_output, in_reference = (
            _ngrams(x, order) for x in (source, output, reference)
        )
        matched = (in_output & in_reference).total()
        kept = in_output & in_source
        wrongly_kept = sum(count for ngram, count in kept.items() if ngram not in in_reference)
        statistics += [max(0, matched - wrongly_kept), in_output.total()]
    return statistics


def _ngrams(words: list[str], order: int) -> Counter[tuple[str, ...]]:
    return Counter(tuple(words[i : i + order]) for i in range(len(words) - order + 1))
