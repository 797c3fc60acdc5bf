"""Holds one system's outputs beside the sources and references that they are scored against."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tst.corpus.benchmark import Direction

# (sentence, statistic). A metric is a function of the columns' sums, so resampling is cheap.
Statistics = NDArray[np.float64]


@dataclass(frozen=True)
class Rewrites:
    """One system's outputs in one direction, one for each of its sentences."""

    direction: Direction
    outputs: list[str]
    # True for people's references, where a blank is a sentence left out and not a failure.
    skips_blanks: bool = False


@dataclass(frozen=True)
class Pooled:
    """One system's rewrites in several directions, joined as one corpus."""

    sources: list[str]
    outputs: list[str]
    targets: list[str]
    references: list[list[str]]  # (reference set, sentence)

    @classmethod
    def of(cls, rewrites: Sequence[Rewrites]) -> "Pooled":
        """Join `rewrites`, in order. The directions must have equally many reference sets."""
        reference_sets = zip(*(one.direction.references for one in rewrites), strict=True)
        return cls(
            sources=[line for one in rewrites for line in one.direction.sentences],
            outputs=[line for one in rewrites for line in one.outputs],
            targets=[one.direction.target for one in rewrites for _ in one.outputs],
            references=[[line for lines in parts for line in lines] for parts in reference_sets],
        )
