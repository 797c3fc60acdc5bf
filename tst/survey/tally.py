"""Counts the preferences in raters' filled sheets, and how far the raters agree."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from tst.errors import TstError
from tst.storage.files import read_json
from tst.survey.sheet import ITEM, KEY_FORMAT, KEY_VERSION, QUESTIONS
from tst.tables.table import fold, open_table

NEITHER = "neither"
_ANSWERS = {"a": "A", "b": "B"} | dict.fromkeys([NEITHER, "n", "none"], NEITHER)


def tally(sheets: Sequence[Path], key_file: Path) -> dict[str, dict[str, Any]]:
    """Return, by question, the per cent of answers for each system and for neither.

    With them come the numbers of answers given and missing, and the raters' `agreement`.
    """
    key = _read_key(key_file)
    if len({path.resolve() for path in sheets}) < len(sheets):
        raise TstError("A sheet is listed twice, which would count its rater twice.")
    raters = [_read_answers(path, key["items"]) for path in sheets]
    table = {}
    for question in QUESTIONS:
        by_item = [
            [
                sides.get(rater[item, question], NEITHER)
                for rater in raters
                if (item, question) in rater
            ]
            for item, sides in key["items"].items()
        ]
        counts = Counter(answer for answers in by_item for answer in answers)
        if total := counts.total():
            choices = [*key["systems"], NEITHER]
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


def _read_key(path: Path) -> dict[str, Any]:
    key = read_json(path)
    if not isinstance(key, dict) or key.get("format") != KEY_FORMAT:
        raise TstError(f"{path} is not a key from tst survey make.")
    if key["format_version"] > KEY_VERSION:
        raise TstError(f"{path} was made by a newer version of tst. Upgrade tst.")
    return key


def _read_answers(path: Path, items: dict[str, Any]) -> dict[tuple[str, str], str]:
    """Raters may sort the rows, leave cells empty, and save in any form."""
    answers, seen = {}, set()
    with open_table(path, [ITEM, *QUESTIONS]) as table:
        places = [table.place_of(name) for name in (ITEM, *QUESTIONS)]
        for number, cells, _ in table.rows:
            item, *given = (fold(cells[place]) for place in places)
            if not item and not any(given):
                continue
            if item not in items or item in seen:
                fault = "is there twice" if item in seen else "is not in this key"
                raise TstError(f"Row {number} of {path}: item {item!r} {fault}.")
            seen.add(item)
            for question, answer in zip(QUESTIONS, given, strict=True):
                if answer in _ANSWERS:
                    answers[item, question] = _ANSWERS[answer]
                elif answer:
                    raise TstError(
                        f"Row {number} of {path}: {question} is {answer!r}, not A, B or neither."
                    )
    if not answers:
        raise TstError(f"{path} holds no answer. Raters write A, B or neither in its last columns.")
    return answers


def _share_differing(answers: Counter[str]) -> float:
    """The share of all pairs of answers in which the two differ."""
    total = answers.total()
    return 1 - sum(count * (count - 1) for count in answers.values()) / (total * (total - 1))
