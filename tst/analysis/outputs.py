"""Describes systems' rewrites: examples, lengths and shifts of sentiment, as data for plots."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from tst.evaluation.rewrites import Rewrites
from tst.evaluation.vader import compound, vader_form
from tst.storage.files import write_text
from tst.text.tokens import words_of

# The width of a histogram's bin, in VADER's compound score.
BIN_WIDTH = 0.2
# How many sentences are taken as examples.
_LINES_PER_DIRECTION = 5


def take_examples(rows: Mapping[str, Sequence[Rewrites]]) -> pd.DataFrame:
    """Return a few evenly spaced sentences of each direction, with every row's rewrites."""
    taken = []
    for side_by_side in zip(*rows.values(), strict=True):
        direction = side_by_side[0].direction
        texts = {"source": direction.sentences}
        texts |= {name: one.outputs for name, one in zip(rows, side_by_side, strict=True)}
        count = len(direction.sentences)
        for index in range(0, count, max(1, count // _LINES_PER_DIRECTION))[:_LINES_PER_DIRECTION]:
            taken += [(direction.name, index + 1, name, texts[name][index]) for name in texts]
    return pd.DataFrame(taken, columns=["direction", "line", "name", "text"])


def count_lengths(rows: Mapping[str, Sequence[Rewrites]]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return how often each pair of input and output lengths occurs, and a summary of each row.

    The summary has the mean lengths and their Pearson correlation.
    """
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


def count_shifts(rows: Mapping[str, Sequence[Rewrites]]) -> pd.DataFrame:
    """Return a histogram of the change in VADER's sentiment for each row and direction.

    The column `shift` is a bin's centre.
    """
    counted = []
    for name, directions in rows.items():
        for one in directions:
            bins = Counter(
                round((compound(vader_form(after)) - compound(vader_form(before))) / BIN_WIDTH)
                for before, after in zip(one.direction.sentences, one.outputs, strict=True)
            )
            counted += [
                (name, one.direction.name, round(number * BIN_WIDTH, 6), count)
                for number, count in sorted(bins.items())
            ]
    return pd.DataFrame(counted, columns=["name", "direction", "shift", "sentences"])


def write_frame(path: Path, frame: pd.DataFrame) -> None:
    """Write `frame` as CSV, without its index and with the same line ends on every system."""
    write_text(path, frame.to_csv(index=False, lineterminator="\n"))


def read_frame(path: Path, *text_columns: str) -> pd.DataFrame:
    """Return the table that `write_frame` wrote.

    In `text_columns`, `null` and `0` are words and an empty cell is an empty text.
    """
    return pd.read_csv(path, dtype=dict.fromkeys(text_columns, str), keep_default_na=False)
