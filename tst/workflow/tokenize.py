"""Clean splits to words, with their statistics."""

from functools import cache
from pathlib import Path

from tst.corpus.splits import SPLITS, read_split, write_split
from tst.storage.files import atomic_folder, write_json
from tst.text.tokens import words_of


def tokenize_splits(text: Path, tokens_out: Path, statistics_out: Path) -> None:
    # No token spans white space, and most runs between spaces recur.
    statistics, words_in = {}, cache(lambda run: " ".join(words_of(run)))
    with atomic_folder(tokens_out) as folder:
        for split in SPLITS:
            tokenized = {
                style: [" ".join(map(words_in, line.split())) for line in lines]
                for style, lines in read_split(text, split).items()
            }
            write_split(folder, split, tokenized)
            statistics[split] = {style: _describe(lines) for style, lines in tokenized.items()}
    write_json(statistics_out, statistics)


def _describe(lines: list[str]) -> dict[str, float]:
    lengths = [len(line.split()) for line in lines]
    return {
        "sentences": len(lines),
        "tokens": sum(lengths),
        "vocabulary": len({word for line in lines for word in line.split()}),
        "mean_length": round(sum(lengths) / len(lengths), 2),
        "max_length": max(lengths),
    }
