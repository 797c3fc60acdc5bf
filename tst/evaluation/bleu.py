"""Corpus BLEU-4 on the split form, unsmoothed."""

from collections.abc import Sequence

from sacrebleu.metrics.bleu import BLEU

from tst.evaluation.forms import split_form


def bleu(outputs: Sequence[str], references: Sequence[Sequence[str]]) -> float:
    """`references` is (reference set, sentence)."""
    metric = BLEU(tokenize="none", smooth_method="none", force=True)
    split = [[split_form(line) for line in lines] for lines in references]
    return float(metric.corpus_score([split_form(line) for line in outputs], split).score)
