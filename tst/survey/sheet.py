"""Writes a sheet for raters, and the key to it that they must not see."""

import random
from pathlib import Path

from tst.errors import TstError
from tst.evaluation.forms import natural_form
from tst.evaluation.rewrites import Pooled
from tst.storage.digests import digest_value
from tst.storage.files import write_json
from tst.tables.table import as_inert_cell, write_sheet

ITEM = "item"
QUESTIONS = ("content", "fluency", "style", "overall")
KEY_FORMAT, KEY_VERSION = "tst-survey-key", 1


def make_survey(systems: dict[str, Pooled], items: int, seed: int, sheet: Path, key: Path) -> int:
    """Write a shuffled sample of two systems' rewrites to `sheet`, and whose they are to `key`.

    Return the number of items, which is at most the number of sentences.
    """
    if sheet.resolve() == key.resolve():
        raise TstError("The sheet and the key need different files.")
    for path in (sheet, key):
        if path.exists():
            raise TstError(f"{path} exists, and may belong to a survey under way. Move it.")
    draw, names = random.Random(seed), list(systems)
    first = systems[names[0]]
    lines = draw.sample(range(len(first.sources)), min(items, len(first.sources)))
    # Each system is A equally often.
    sides = [names if number % 2 else names[::-1] for number in range(len(lines))]
    draw.shuffle(sides)

    rows, entries = [[ITEM, "target_style", "source", "A", "B", *QUESTIONS]], {}
    for number, (line, (a, b)) in enumerate(zip(lines, sides, strict=True)):
        # In one form, or case and spacing would give a system away.
        texts = [first.sources[line], systems[a].outputs[line], systems[b].outputs[line]]
        cells = [as_inert_cell(text) for text in (first.targets[line], *map(natural_form, texts))]
        # A hash, so that no other survey's key fits. The letter keeps it from becoming a number.
        item = f"q{digest_value([number, cells, names, a])[:10]}"
        rows.append([item, *cells, *[""] * len(QUESTIONS)])
        entries[item] = {"A": a, "B": b, "sentence": line + 1}
    header = {"format": KEY_FORMAT, "format_version": KEY_VERSION}
    write_json(key, header | {"systems": names, "seed": seed, "items": entries})
    write_sheet(sheet, rows)
    return len(lines)
