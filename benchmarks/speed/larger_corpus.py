"""Cleaning, tokenising, counting markers and indexing every sentence, on ever more lines.

Gender's archive must be supplied by hand, so the lines are made from Political's, which are about
as long: each joins the first half of one comment to the second half of another.
"""

import shutil
from functools import partial

import numpy as np

from benchmarks.speed.race import Scores, Track, Work, race, tabulate
from tst.corpus.catalog import find_dataset
from tst.corpus.download import download_dataset
from tst.corpus.upstream import read_upstream
from tst.storage.files import write_lines
from tst.workflow.artefacts import SHARED
from tst.workflow.building import build
from tst.workflow.params import Params
from tst.workflow.workspace import Workspace

_SOURCE, _GENDER_LINES = "political-small", 2_700_000
_RAW = SHARED["raw"].path.format(_SOURCE)


def measure(track: Track) -> Scores:
    return _measure(track, [_GENDER_LINES // 100, _GENDER_LINES // 10], track.turns)


def measure_largest(track: Track) -> Scores:
    """Once, since a turn takes minutes."""
    return _measure(track, [_GENDER_LINES // 10, _GENDER_LINES], turns=1)


def _measure(track: Track, sizes: list[int], turns: int) -> Scores:
    dataset, random = find_dataset(_SOURCE), np.random.default_rng(0)
    download_dataset(dataset, track.scratch / "raw")
    for size in sizes:
        shutil.copytree(track.scratch / "raw", track.scratch / str(size) / _RAW)
    for (file,) in dataset.train.values():
        real = [line.split() for line in read_upstream(track.scratch / "raw", file)]
        for size in sizes:
            pairs = random.integers(len(real), size=(size // len(dataset.train), 2)).tolist()
            joined = (real[a][: len(real[a]) // 2] + real[b][len(real[b]) // 2 :] for a, b in pairs)
            write_lines(track.scratch / str(size) / _RAW / file.location, map(" ".join, joined))
    rivals = {f"{size:,} lines": partial(_prepare_and_index, track, size) for size in sizes}
    return tabulate(race(rivals, turns, warm_up=False))


def _prepare_and_index(track: Track, size: int) -> Work:
    space = Workspace(Params({}), _SOURCE, track.scratch / str(size))

    def work() -> None:
        for name in ("text", "tokens", "markers", "trained.template"):
            build(space, name)

    return work
