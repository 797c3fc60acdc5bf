"""Counts the preferences in filled A/B sheets, and how far the raters agree."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from tst.errors import TstError
from tst.survey.answers import Form, read_answers
from tst.survey.keys import ComparisonKey, read_key
from tst.survey.sheet import QUESTIONS
from tst.tables.user_file import NO_OPTIONS, FileOptions

NEITHER = "neither"
_FORM = Form(QUESTIONS, {"a": "A", "b": "B"} | dict.fromkeys([NEITHER, "n", "none"], NEITHER))


def tally(
    sheets: Sequence[Path], key_file: Path, options: FileOptions = NO_OPTIONS
) -> dict[str, dict[str, Any]]:
    """Return, by question, the per cent of answers for each system and for neither.

    With them come the numbers of answers given and missing, and the raters' `agreement`.
    """
    key = read_key(key_file)
    if not isinstance(key, ComparisonKey):
        raise TstError(f"{key_file} is not the key to an A/B sheet.")
    raters = read_answers(sheets, key.items, _FORM, options)
    table = {}
    for question in QUESTIONS:
        by_item = [
            [
                {"A": sides.A, "B": sides.B}.get(rater[item, question], NEITHER)
                for rater in raters
                if (item, question) in rater
            ]
            for item, sides in key.items.items()
        ]
        counts = Counter(answer for answers in by_item for answer in answers)
        if total := counts.total():
            choices = [*key.systems, NEITHER]
            table[question] = {
                "preferred": {name: round(100 * counts[name] / total, 2) for name in choices},
                "answers": total,
                "unanswered": len(raters) * len(by_item) - total,
            } | agreement(by_item)
    return table


def agreement(items: Iterable[Sequence[str]]) -> dict[str, float]:
    """Return the per cent of agreeing pairs and Krippendorff's alpha, given each item's answers.

    Only items with several answers count. Alpha is 0 at chance and 1 in full agreement. It is
    absent when every answer is the same.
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
    """The share of all pairs of answers in which the two differ."""
    total = answers.total()
    return 1 - sum(count * (count - 1) for count in answers.values()) / (total * (total - 1))
