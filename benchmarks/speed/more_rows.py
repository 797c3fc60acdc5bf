"""`tst transfer` with the editor, on a table and on one ten times as long."""

from functools import partial
from importlib import import_module

import numpy as np

from benchmarks.speed.race import Scores, Track, Work, race, tabulate
from tst.cli.transfer import transfer
from tst.corpus.splits import read_split
from tst.storage.files import write_csv

_ROWS = 256


def measure(track: Track) -> Scores:
    rivals = {f"{rows:,} rows": partial(_transfer, track, rows) for rows in (_ROWS, 10 * _ROWS)}
    return tabulate(race(rivals, track.turns, warm_up=False))


def _transfer(track: Track, count: int) -> Work:
    """Loading the model is timed, and Python's start and imports are not."""
    by_style = read_split(track.artefact("tokens"), "dev")
    lines = [line for group in by_style.values() for line in group]
    order = np.resize(np.random.default_rng(0).permutation(len(lines)), count)
    table, out = track.scratch / f"{count}.csv", track.scratch / f"{count}-rewritten.csv"
    write_csv(table, [{"text": lines[i]} for i in order])
    import_module("tst.methods.editor.decoding")
    model, target = track.artefact("editor"), next(iter(by_style))
    return partial(transfer, str(model), target, table, out=out, device="cpu")
