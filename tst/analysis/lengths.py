"""Output length against input length, in tokens."""

from collections.abc import Mapping, Sequence

import pandas as pd

from tst.evaluation.rewrites import Rewrites
from tst.text.tokens import words_of


def count_lengths(rows: Mapping[str, Sequence[Rewrites]]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """How often each pair of lengths occurs, and each row's means and Pearson correlation."""
    lengths = pd.DataFrame(
        [
            (name, len(words_of(before)), len(words_of(after)))
            for name, directions in rows.items()
            for one in directions
            for before, after in zip(one.direction.sentences, one.outputs, strict=True)
        ],
        columns=["name", "input", "output"],
    )
    summary = pd.DataFrame(
        {
            "name": name,
            "mean_input": own["input"].mean(),
            "mean_output": own["output"].mean(),
            "correlation": own[["input", "output"]].corr().iloc[0, 1],
        }
        for name, own in lengths.groupby("name", sort=False)
    )
    counts = lengths.groupby(["name", "input", "output"]).size().reset_index(name="sentences")
    return counts, summary.round(3)
