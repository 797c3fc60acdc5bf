"""A user's texts by style to clean splits and a test set."""

from itertools import permutations
from pathlib import Path

from tst.corpus.benchmark import Benchmark, Direction, write_benchmark
from tst.corpus.holdout import hold_out
from tst.corpus.repair import repair
from tst.corpus.splits import write_split
from tst.evaluation.vader import SENTIMENTS
from tst.storage.files import atomic_folder
from tst.text.sentences import split_sentences
from tst.text.spacing import usual_spacing

MIN_SENTENCES_PER_STYLE = 25
_MAX_TEST_SENTENCES = 1000


def prepare_own(
    by_style: dict[str, list[str]], is_private: bool, text_out: Path, test_out: Path
) -> dict[str, dict[str, int]]:
    """Returns the number of sentences by split and style."""
    sentences = {
        style: [one for text in texts for one in _sentences_of(text)]
        for style, texts in by_style.items()
    }
    rest, test = hold_out(sentences, set(), MIN_SENTENCES_PER_STYLE)
    train, dev = hold_out(rest, set())
    with atomic_folder(text_out) as folder:
        write_split(folder, "train", train)
        write_split(folder, "dev", dev)
    pairs = list(permutations(test, 2))
    size = max(1, _MAX_TEST_SENTENCES // len(pairs))
    directions = [Direction(a, b, test[a][:size], references=[]) for a, b in pairs]
    is_sentiment = set(test) == set(SENTIMENTS)
    with atomic_folder(test_out) as folder:
        write_benchmark(folder, Benchmark(directions, is_sentiment, False, is_private))
    splits = {"train": train, "dev": dev, "test": test}
    return {name: {s: len(x) for s, x in split.items()} for name, split in splits.items()}


def _sentences_of(text: str) -> list[str]:
    """Spaced alike, however each style was collected. The tokeniser removes case."""
    text = usual_spacing(repair(text))
    return [text[tokens[0].start : tokens[-1].end] for tokens in split_sentences(text)]
