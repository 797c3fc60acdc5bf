"""The dev sentences on which rewrites are compared."""

from itertools import permutations
from pathlib import Path

from tst.analysis.settings import ProbeSettings
from tst.corpus.benchmark import Direction
from tst.corpus.splits import read_split, sample_each_style
from tst.errors import TstError


def dev_directions(tokens: Path, settings: ProbeSettings, seed: int) -> list[Direction]:
    dev = {}
    for style, lines in read_split(tokens, "dev").items():
        dev[style] = [line for line in lines if len(line.split()) >= settings.min_words]
        if not dev[style]:
            raise TstError(
                f"No {style} dev sentence has {settings.min_words} words. Lower probe.min_words."
            )
    sample = sample_each_style(dev, settings.sentences_per_style, seed)
    return [Direction(a, b, sample[a], references=[]) for a, b in permutations(sample, 2)]
