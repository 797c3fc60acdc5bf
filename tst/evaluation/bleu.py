"""Computes BLEU-4 of a corpus or a sentence, on text in the split form of `forms.py`."""

import math
from collections.abc import Sequence

import numpy as np
from sacrebleu.metrics.bleu import BLEU

from tst.evaluation.forms import split_form
from tst.evaluation.references import written_references
from tst.evaluation.rewrites import Statistics


def bleu_statistics(outputs: Sequence[str], references: Sequence[Sequence[str]]) -> Statistics:
    """Return a row per output: its and its reference's lengths, n-gram matches, n-gram totals.

    `references` is (reference set, sentence). A blank one is used only where all are blank.
    """
    # The effective order only spares a warning: a sentence's own score is not used.
    metric = BLEU(tokenize="none", smooth_method="none", force=True, effective_order=True)
    scores = [
        metric.sentence_score(split_form(output), [split_form(line) for line in lines or [""]])
        for output, lines in zip(outputs, written_references(references), strict=True)
    ]
    return np.array([[s.sys_len, s.ref_len, *s.counts, *s.totals] for s in scores], dtype=float)


def bleu_from(totals: Statistics) -> float:
    """Return BLEU, from 0 to 100, given the column sums of `bleu_statistics`."""
    return _bleu(totals, is_smoothed=False)


def sentence_bleu_from(row: Statistics) -> float:
    """Return one sentence's BLEU from its row of statistics, smoothed as sacrebleu does.

    Unsmoothed, any sentence without a matching 4-gram would score 0.
    """
    return _bleu(row, is_smoothed=True)


def _bleu(totals: Statistics, is_smoothed: bool) -> float:
    if not totals.any():
        return math.nan
    length, reference_length, *counts = totals.astype(int).tolist()
    method = "exp" if is_smoothed else "none"
    score = BLEU.compute_bleu(
        counts[:4], counts[4:], length, reference_length, method, effective_order=is_smoothed
    )
    return float(score.score)
