"""Cleaning, tokenising, counting markers and indexing every sentence, on ever more lines.

Gender's archive must be supplied by hand, so the lines are made from Political's, which are about
as long: each joins the first half of one comment to the second half of another.
"""

import shutil
from functools import partial

import numpy as np

from benchmarks.speed.race import Scores, Track, Work, race, tabulate
from tst.attributes.settings import SalienceSettings
from tst.corpus.catalog import find_dataset
from tst.corpus.upstream import read_upstream
from tst.storage.files import write_lines
from tst.workflow.count_markers import count_markers
from tst.workflow.download import download_dataset
from tst.workflow.prepare import prepare
from tst.workflow.recipe import write_recipes
from tst.workflow.tokenize import tokenize_splits
from tst.workflow.train import train

_SOURCE, _GENDER_LINES = "political-small", 2_700_000
_SALIENCE = SalienceSettings(threshold=5, markers_per_style=10_000)


def measure(track: Track) -> Scores:
    return _measure(track, [_GENDER_LINES // 100, _GENDER_LINES // 10], track.turns)


def measure_largest(track: Track) -> Scores:
    """Once, since a turn takes minutes."""
    return _measure(track, [_GENDER_LINES // 10, _GENDER_LINES], turns=1)


def _measure(track: Track, sizes: list[int], turns: int) -> Scores:
    dataset, random = find_dataset(_SOURCE), np.random.default_rng(0)
    download_dataset(dataset, track.scratch / "raw")
    for size in sizes:
        shutil.copytree(track.scratch / "raw", track.scratch / str(size) / "raw")
    for (file,) in dataset.train.values():
        real = [line.split() for line in read_upstream(track.scratch / "raw", file)]
        for size in sizes:
            pairs = random.integers(len(real), size=(size // len(dataset.train), 2)).tolist()
            joined = (real[a][: len(real[a]) // 2] + real[b][len(real[b]) // 2 :] for a, b in pairs)
            write_lines(track.scratch / str(size) / "raw" / file.location, map(" ".join, joined))
    rivals = {f"{size:,} lines": partial(_prepare_and_index, track, size) for size in sizes}
    return tabulate(race(rivals, turns, warm_up=False))


def _prepare_and_index(track: Track, size: int) -> Work:
    folder = track.scratch / str(size)
    made, text = {name: folder / name for name in ("tokens", "markers")}, folder / "text"

    def work() -> None:
        prepare(find_dataset(_SOURCE), folder / "raw", text, folder / "test", folder / "counts")
        tokenize_splits(text, made["tokens"], folder / "statistics")
        count_markers(made["tokens"], _SALIENCE, made["markers"])
        write_recipes("template", made, None, folder / "recipe", folder / "unused")
        train("template", folder / "recipe", made, {}, 0, folder / "work", folder / "index")

    return work
