"""Writes a sheet on which raters compare two systems, as in Tables 2 and 3 of Sudhakar et al."""

import random
from pathlib import Path

from tst.evaluation.rewrites import Pooled
from tst.storage.digests import digest_value
from tst.survey.blind_text import blind_form
from tst.survey.keys import ITEM, ComparisonKey, Sides, write_survey
from tst.tables.table import as_inert_cell

QUESTIONS = ("content", "fluency", "style", "overall")


def make_survey(systems: dict[str, Pooled], items: int, seed: int, sheet: Path, key: Path) -> int:
    """Write a shuffled sample of two systems' rewrites to `sheet`, and whose they are to `key`.

    Return the number of items, which is at most the number of sentences.
    """
    draw, names = random.Random(seed), list(systems)
    first = systems[names[0]]
    lines = draw.sample(range(len(first.sources)), min(items, len(first.sources)))
    # Each system is A equally often.
    sides = [names if number % 2 else names[::-1] for number in range(len(lines))]
    draw.shuffle(sides)

    rows, entries = [[ITEM, "target_style", "source", "A", "B", *QUESTIONS]], {}
    for number, (line, (a, b)) in enumerate(zip(lines, sides, strict=True)):
        texts = [first.sources[line], systems[a].outputs[line], systems[b].outputs[line]]
        cells = [as_inert_cell(text) for text in (first.targets[line], *map(blind_form, texts))]
        # A hash, so that no other survey's key fits. The letter keeps it from becoming a number.
        item = f"q{digest_value([number, cells, names, a])[:10]}"
        rows.append([item, *cells, *[""] * len(QUESTIONS)])
        entries[item] = Sides(A=a, B=b, sentence=line + 1)
    write_survey(sheet, rows, key, ComparisonKey(systems=names, seed=seed, items=entries))
    return len(lines)
