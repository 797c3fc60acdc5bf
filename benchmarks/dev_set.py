"""The dev sentences on which rewrites are compared."""

from itertools import permutations

from stages.stage import Stage
from tst.corpus.benchmark import Direction
from tst.corpus.splits import read_split, sample_each_style

SENTENCES_PER_STYLE = 250
# A shorter sentence has almost no content to keep.
MIN_TOKENS = 7


def dev_directions(stage: Stage) -> list[Direction]:
    dev = {
        style: [line for line in lines if len(line.split()) >= MIN_TOKENS]
        for style, lines in read_split(stage.artefacts["tokens"], "dev").items()
    }
    sample = sample_each_style(dev, SENTENCES_PER_STYLE, stage.seed)
    return [Direction(a, b, sample[a], references=[]) for a, b in permutations(sample, 2)]
