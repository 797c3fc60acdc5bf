"""How far raters agree."""

from collections import Counter
from collections.abc import Iterable, Sequence


def agreement(items: Iterable[Sequence[str]]) -> dict[str, float]:
    """Over items with several answers: the share of agreeing pairs, and Krippendorff's alpha.

    Alpha is 0 at chance and 1 in full agreement. It is absent when every answer is the same.
    """
    shared = [Counter(answers) for answers in items if len(answers) > 1]
    if not shared:
        return {}
    overall = sum(shared, Counter())
    observed = sum(one.total() * _share_differing(one) for one in shared) / overall.total()
    scores = {"agreement": round(100 * (1 - observed), 2)}
    if expected := _share_differing(overall):
        scores["alpha"] = round(1 - observed / expected, 3)
    return scores


def _share_differing(answers: Counter[str]) -> float:
    """Of all pairs of answers."""
    total = answers.total()
    return 1 - sum(count * (count - 1) for count in answers.values()) / (total * (total - 1))
