"""Rewrites side by side, at line numbers that depend on nothing but the set's size."""

from collections.abc import Mapping, Sequence

import pandas as pd

from tst.evaluation.rewrites import Rewrites

_LINES_PER_DIRECTION = 5


def take_examples(rows: Mapping[str, Sequence[Rewrites]]) -> pd.DataFrame:
    taken = []
    for side_by_side in zip(*rows.values(), strict=True):
        direction = side_by_side[0].direction
        texts = {"source": direction.sentences}
        texts |= {name: one.outputs for name, one in zip(rows, side_by_side, strict=True)}
        count = len(direction.sentences)
        for index in range(0, count, max(1, count // _LINES_PER_DIRECTION))[:_LINES_PER_DIRECTION]:
            taken += [(direction.name, index + 1, name, texts[name][index]) for name in texts]
    return pd.DataFrame(taken, columns=["direction", "line", "name", "text"])
