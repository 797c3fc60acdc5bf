"""GLEU (Napoles et al., 2016): BLEU that penalises what the reference changed and the output kept.

Google's translation metric of the same name is another thing.
"""

import math
from collections import Counter
from collections.abc import Sequence

from tst.evaluation.forms import split_form

_ORDERS = (1, 2, 3, 4)


def gleu(sources: Sequence[str], outputs: Sequence[str], references: Sequence[str]) -> float:
    rows = [_statistics(*texts) for texts in zip(sources, outputs, references, strict=True)]
    totals = [sum(column) for column in zip(*rows, strict=True)]
    if not totals or 0 in totals:
        return 0.0
    output_length, reference_length, *counts = totals
    precisions = [hits / possible for hits, possible in zip(counts[::2], counts[1::2], strict=True)]
    brevity = min(0.0, 1 - reference_length / output_length)
    return 100 * math.exp(brevity + sum(map(math.log, precisions)) / len(_ORDERS))


def _statistics(source: str, output: str, reference: str) -> list[int]:
    """The output's and reference's lengths, then a numerator and a denominator per order."""
    texts = [split_form(text).split() for text in (source, output, reference)]
    statistics = [len(texts[1]), len(texts[2])]
    for order in _ORDERS:
        in_source, in_output, in_reference = (_ngrams(words, order) for words in texts)
        matched = (in_output & in_reference).total()
        kept = in_output & in_source
        wrongly_kept = sum(count for ngram, count in kept.items() if ngram not in in_reference)
        statistics += [max(0, matched - wrongly_kept), in_output.total()]
    return statistics


def _ngrams(words: list[str], order: int) -> Counter[tuple[str, ...]]:
    return Counter(tuple(words[i : i + order]) for i in range(len(words) - order + 1))
