"""Turns readers' labels into each system's shares, the differences between them, and agreement."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from pathlib import Path

from tst.survey.answers import Form, read_answers
from tst.survey.keys import RatingKey
from tst.survey.rating_sheet import LABEL, LABELS
from tst.survey.readings import Difference, Label, Readers, SystemTally, Tally
from tst.survey.shares import estimate
from tst.survey.tally import agreement
from tst.tables.user_file import NO_OPTIONS, FileOptions

# One system's labels, by direction and line. There is one for each sheet, or None.
Labelled = dict[tuple[str, int], list[Label | None]]

_FORM = Form[Label]([LABEL], {label: label for label in LABELS})


def tally_ratings(
    sheets: Sequence[Path],
    key: RatingKey,
    readers: Readers = "not stated",
    options: FileOptions = NO_OPTIONS,
) -> Tally:
    """Return the tally of filled `sheets`, one for each reader."""
    answers = read_answers(sheets, key.items, _FORM, options)
    by_item = {item: [sheet.get((item, LABEL)) for sheet in answers] for item in key.items}
    by_system: dict[str, Labelled] = {name: {} for name in key.systems}
    for item, origin in sorted(key.items.items(), key=lambda one: (one[1].direction, one[1].line)):
        for name in origin.systems:
            by_system[name][origin.direction, origin.line] = by_item[item]

    # A row that several systems share was read once, so it counts once towards agreement.
    given = [[label for label in labels if label] for labels in by_item.values()]
    good_or_not = [[str(label == "good") for label in labels] for labels in given]
    agreements = {"labels": agreement(given), "good": agreement(good_or_not)}
    total = sum(map(len, given))
    return Tally(
        readers=readers,
        dataset=key.dataset,
        sheets=len(sheets),
        sentences=len(next(iter(by_system.values()))),
        rewrites=len(by_item),
        answers=total,
        unanswered=len(sheets) * len(by_item) - total,
        agreement={name: scores for name, scores in agreements.items() if scores},
        differences=list(_differences(by_system)),
        systems={name: _sum_up(one, key.systems[name]) for name, one in by_system.items()},
    )


def _shares_of(label: Label, labelled: Labelled) -> dict[tuple[str, int], float]:
    """For each sentence that anyone answered, the share of its answers that are `label`."""
    return {
        place: labels.count(label) / answered
        for place, labels in labelled.items()
        if (answered := len(labels) - labels.count(None))
    }


def _sum_up(labelled: Labelled, digest: str) -> SystemTally:
    shares = {label: list(_shares_of(label, labelled).values()) for label in LABELS}
    good: dict[str, list[float]] = {}
    for (direction, _), share in _shares_of("good", labelled).items():
        good.setdefault(direction, []).append(share)
    by_line: dict[str, dict[int, list[Label | None]]] = {}
    for (direction, line), labels in labelled.items():
        by_line.setdefault(direction, {})[line] = labels
    return SystemTally(
        digest=digest,
        shares={label: estimate(values) for label, values in shares.items() if values},
        good_by_direction={direction: estimate(values) for direction, values in good.items()},
        labels=by_line,
    )


def _differences(by_system: Mapping[str, Labelled]) -> Iterator[Difference]:
    good = {name: _shares_of("good", labelled) for name, labelled in by_system.items()}
    for (first, ours), (second, theirs) in combinations(good.items(), 2):
        if gaps := [share - theirs[place] for place, share in ours.items() if place in theirs]:
            yield Difference(first=first, second=second, **estimate(gaps, least=-1).model_dump())
