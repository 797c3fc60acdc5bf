"""Writes a sheet on which readers label each rewrite, of any number of systems."""

import random
from collections.abc import Sequence
from itertools import chain, zip_longest
from pathlib import Path

from tst.corpus.benchmark import Direction
from tst.evaluation.outputs import Rows
from tst.storage.digests import digest_value
from tst.survey.blind_text import blind_form
from tst.survey.keys import ITEM, Origin, RatingKey, write_survey
from tst.survey.readings import Label, digest_outputs
from tst.tables.table import as_inert_cell

LABEL = "label"
# The faults are in their order of precedence.
LABELS: dict[Label, str] = {
    "good": "reads as well as its source, is wholly in the target style, and keeps the subject",
    "sense": "is ungrammatical, makes no sense or contradicts itself",
    "style": "reads well, but all or part of it is not clearly in the target style",
    "content": "reads well and has the style, but loses or replaces what the source was about",
}
# A blank cell would be skipped as a slip. No rewrite looks like this, since all are lower-cased.
EMPTY = "(EMPTY)"
INSTRUCTIONS = "\n".join(
    [
        f"In the column {LABEL}, they write one word for each rewrite:",
        *(f"  {label:<8} It {meaning}." for label, meaning in LABELS.items()),
        "Of several faults, the first in this list counts. Rewording is no fault, nor is reversing",
        f"the facts that carried a sentiment. An unchanged source is style, and {EMPTY} is sense.",
    ]
)


def make_rating(
    systems: Rows, items: int, seed: int, sheet: Path, key: Path, dataset: str | None = None
) -> tuple[int, int]:
    """Write the rewrites of `items` random sources to `sheet`, and whose they are to `key`.

    Return the numbers of sources and of rows. Rewrites that read the same share a row.
    """
    draw = random.Random(seed)
    directions = [one.direction for one in next(iter(systems.values()))]
    drawn = _draw_sources(directions, items, draw)
    rows, origins = [], []
    for turn, line in drawn:
        direction, writers = directions[turn], dict[str, list[str]]()
        for name, rewrites in systems.items():
            writers.setdefault(blind_form(rewrites[turn].outputs[line]) or EMPTY, []).append(name)
        source = blind_form(direction.sentences[line])
        # Sorted first, or whoever knows the seed could undo the shuffle.
        for text in draw.sample(sorted(writers), len(writers)):
            rows.append([as_inert_cell(cell) for cell in (direction.target, source, text)])
            origins.append(Origin(direction=direction.name, line=line + 1, systems=writers[text]))

    # Made only from what readers see, so they tell nothing, yet fit no other sheet's key.
    whole = digest_value(rows)
    ids = [f"r{digest_value([whole, number])[:10]}" for number in range(len(rows))]
    table = [[item, *cells, ""] for item, cells in zip(ids, rows, strict=True)]
    content = RatingKey(
        dataset=dataset,
        systems={name: digest_outputs(rewrites) for name, rewrites in systems.items()},
        seed=seed,
        items=dict(zip(ids, origins, strict=True)),
    )
    write_survey(sheet, [[ITEM, "target_style", "source", "rewrite", LABEL], *table], key, content)
    return len(drawn), len(rows)


def _draw_sources(
    directions: Sequence[Direction], count: int, draw: random.Random
) -> list[tuple[int, int]]:
    """Return (direction, line) indices. The directions take turns, for as long as each lasts."""
    queues = []
    for turn, direction in enumerate(directions):
        places = [(turn, line) for line, text in enumerate(direction.sentences) if text.strip()]
        queues.append(draw.sample(places, len(places)))
    drawn = [place for place in chain(*zip_longest(*queues)) if place][:count]
    draw.shuffle(drawn)
    return drawn
