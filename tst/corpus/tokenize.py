"""Splits a corpus into words, and lists the ordinary words and those that carry a style."""

from functools import cache
from pathlib import Path

from tst.corpus.splits import SPLITS, read_split, sample_each_style, write_split
from tst.storage.files import atomic_folder, write_json
from tst.text.lexicon import Lexicon
from tst.text.tokens import words_of

_SENTENCES_PER_STYLE = 30_000


def tokenize_splits(text: Path, out: Path, statistics_out: Path) -> None:
    """Write the splits in `text` to `out` as tokens between spaces, and their sizes as JSON."""
    # No token spans white space, and most runs between spaces recur.
    statistics, words_in = {}, cache(lambda run: " ".join(words_of(run)))
    with atomic_folder(out) as folder:
        for split in SPLITS:
            tokenized = {
                style: [" ".join(map(words_in, line.split())) for line in lines]
                for style, lines in read_split(text, split).items()
            }
            write_split(folder, split, tokenized)
            statistics[split] = {style: _describe(lines) for style, lines in tokenized.items()}
    write_json(statistics_out, statistics)


def count_words(text: Path, out: Path) -> None:
    """Write into `out` the lexicon of a sample of the training split in `text`."""
    sample = sample_each_style(read_split(text, "train"), _SENTENCES_PER_STYLE, seed=0)
    with atomic_folder(out) as folder:
        Lexicon.count(sample).save(folder)


def _describe(lines: list[str]) -> dict[str, float]:
    lengths = [len(line.split()) for line in lines]
    return {
        "sentences": len(lines),
        "tokens": sum(lengths),
        "vocabulary": len({word for line in lines for word in line.split()}),
        "mean_length": round(sum(lengths) / len(lengths), 2),
        "max_length": max(lengths),
    }
