"""How far rewriting moves VADER's score."""

from collections import Counter
from collections.abc import Mapping, Sequence

import pandas as pd

from tst.evaluation.forms import natural_form
from tst.evaluation.rewrites import Rewrites
from tst.evaluation.vader import compound

BIN_WIDTH = 0.2


def count_shifts(rows: Mapping[str, Sequence[Rewrites]]) -> pd.DataFrame:
    """A histogram for each row and direction. `shift` is a bin's centre."""
    counted = []
    for name, directions in rows.items():
        for one in directions:
            bins = Counter(
                round((compound(natural_form(after)) - compound(natural_form(before))) / BIN_WIDTH)
                for before, after in zip(one.direction.sentences, one.outputs, strict=True)
            )
            counted += [
                (name, one.direction.name, round(number * BIN_WIDTH, 6), count)
                for number, count in sorted(bins.items())
            ]
    return pd.DataFrame(counted, columns=["name", "direction", "shift", "sentences"])
