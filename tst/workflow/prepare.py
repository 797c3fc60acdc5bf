"""Downloaded files to clean splits and a test set."""

from pathlib import Path
from typing import Any

from tst.corpus.benchmark import Benchmark, write_benchmark
from tst.corpus.catalog import Dataset
from tst.corpus.leaks import Cleaned, clean, match_keys
from tst.corpus.splits import write_split
from tst.corpus.upstream import read_styles, read_test
from tst.errors import TstError
from tst.storage.files import atomic_folder, write_json


def prepare(dataset: Dataset, raw: Path, text_out: Path, test_out: Path, counts_out: Path) -> None:
    benchmark = read_test(raw, dataset)
    counts: dict[str, Any] = {}
    with atomic_folder(text_out) as folder:
        for split, by_style in clean_splits(dataset, raw, benchmark).items():
            for style, one in by_style.items():
                summary = ", ".join(f"{count:,} {what}" for what, count in one.counts.items())
                print(f"{split}, {style}: {summary}")
            write_split(folder, split, {style: one.lines for style, one in by_style.items()})
            counts[split] = {style: one.counts for style, one in by_style.items()}
    with atomic_folder(test_out) as folder:
        write_benchmark(folder, benchmark)
    counts["test"] = {
        one.name: {"sentences": len(one.sentences), "references": len(one.references)}
        for one in benchmark.directions
    }
    write_json(counts_out, counts)


def clean_splits(
    dataset: Dataset, raw: Path, benchmark: Benchmark
) -> dict[str, dict[str, Cleaned]]:
    train, dev = read_styles(raw, dataset.train), read_styles(raw, dataset.dev)
    test_keys = match_keys(benchmark.texts)
    held_out = test_keys | match_keys(dev.values())
    splits = {
        "train": {style: clean(train[style], held_out, drop_repeats=True) for style in train},
        "dev": {style: clean(dev[style], test_keys, drop_repeats=False) for style in dev},
    }
    for split, by_style in splits.items():
        for style, one in by_style.items():
            if not one.lines:
                raise TstError(f"No {style} sentence is left in {split} after cleaning.")
    return splits
