"""One system's outputs, beside what they are scored against."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tst.corpus.benchmark import Direction

# (sentence, statistic). A metric is a function of the columns' sums, so resampling is cheap.
Statistics = NDArray[np.float64]


@dataclass(frozen=True)
class Rewrites:
    direction: Direction
    outputs: list[str]


@dataclass(frozen=True)
class Pooled:
    """Several directions as one corpus."""

    sources: list[str]
    outputs: list[str]
    targets: list[str]
    references: list[list[str]]  # (reference set, sentence)

    @classmethod
    def of(cls, rewrites: Sequence[Rewrites]) -> "Pooled":
        reference_sets = zip(*(one.direction.references for one in rewrites), strict=True)
        return cls(
            sources=[line for one in rewrites for line in one.direction.sentences],
            outputs=[line for one in rewrites for line in one.outputs],
            targets=[one.direction.target for one in rewrites for _ in one.outputs],
            references=[[line for lines in parts for line in lines] for parts in reference_sets],
        )
