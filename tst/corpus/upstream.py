"""Turns a catalog dataset's downloaded files into clean splits, a test set and published rows."""

from itertools import product
from pathlib import Path
from typing import Any

from tst.corpus.benchmark import Benchmark, Direction, Division, Pair
from tst.corpus.catalog import CorpusFile, Dataset
from tst.corpus.download import fetch_files
from tst.corpus.leaks import Cleaned, CleanedPairs, clean, clean_pairs, held_out_size, match_keys
from tst.corpus.pairs import every_side, group_by_source, one_side, ungroup
from tst.corpus.repair import even_out, remove_label_word, repair
from tst.corpus.splits import SPLITS, Splits
from tst.errors import TstError
from tst.tables.table import open_table


def divide_dataset(dataset: Dataset, raw: Path) -> Division:
    """Read a dataset's downloaded files in `raw`, and remove the leaks between its splits."""
    benchmark = read_test(raw, dataset)
    texts: Splits = {}
    counts: dict[str, Any] = {}
    pairs: dict[str, list[Pair]] = {split: [] for split in SPLITS}
    for split, paired in divide_pairs(dataset, raw, benchmark).items():
        _print_counts(f"{split}, pairs", paired.counts)
        pairs[split] = paired.pairs
        counts.setdefault("pairs", {})[split] = paired.counts
    for split, by_style in _clean_lines(dataset, raw, benchmark, pairs).items():
        for style, one in by_style.items():
            _print_counts(f"{split}, {style}", one.counts)
        texts[split] = {style: one.lines for style, one in by_style.items()}
        counts[split] = {style: one.counts for style, one in by_style.items()}
    counts["test"] = {
        one.name: {"sentences": len(one.sentences), "references": len(one.references)}
        for one in benchmark.directions
    }
    return Division(texts, pairs, benchmark, counts)


def clean_splits(
    dataset: Dataset, raw: Path, benchmark: Benchmark
) -> dict[str, dict[str, Cleaned]]:
    """Return train and dev by style. Both lose the test set's lines, and train loses dev's too."""
    pairs = {split: one.pairs for split, one in divide_pairs(dataset, raw, benchmark).items()}
    return _clean_lines(dataset, raw, benchmark, pairs)


def divide_pairs(dataset: Dataset, raw: Path, benchmark: Benchmark) -> dict[str, CleanedPairs]:
    """Return the train and dev pairs without leaks or repeats, or nothing if there are no pairs."""
    if not dataset.pairs:
        return {}
    styles = list(dataset.train)
    train = _read_pairs(raw, dataset.train, styles)
    if dataset.dev:
        dev = _read_pairs(raw, dataset.dev, styles)
    else:
        groups = group_by_source(train)
        size = held_out_size(len(groups))
        train, dev = ungroup(groups[size:]), ungroup(groups[:size])
    test_keys = match_keys(benchmark.texts)
    held_out = test_keys | match_keys(pair.values() for pair in dev)
    return {"train": clean_pairs(train, held_out), "dev": clean_pairs(dev, test_keys)}


def _clean_lines(
    dataset: Dataset, raw: Path, benchmark: Benchmark, pairs: dict[str, list[Pair]]
) -> dict[str, dict[str, Cleaned]]:
    if dataset.pairs:
        sides = one_side if dataset.pairs.sides == "one" else every_side
        train, dev = (_evened(sides(pairs[split], list(dataset.train))) for split in SPLITS)
    else:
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


def fetch_published(
    dataset: Dataset, system: str, benchmark: Benchmark, raw: Path
) -> list[list[str]]:
    """Return another system's outputs for each direction, in the test set's order."""
    files = dataset.published[system]
    fetch_files(dataset, files, raw)
    pairs = zip(files, benchmark.directions, strict=True)
    return [read_aligned(raw, file, direction.sentences) for file, direction in pairs]


def read_test(folder: Path, dataset: Dataset) -> Benchmark:
    """Return a dataset's test set, from its downloaded files in `folder`."""
    directions = []
    for test in dataset.test:
        sentences = read_upstream(folder, test.sentences)
        references = [read_aligned(folder, file, sentences) for file in test.references]
        directions.append(Direction(test.source, test.target, sentences, references))
    return Benchmark(directions, dataset.sentiment, dataset.synthetic, dataset.private)


def read_styles(folder: Path, files: dict[str, list[CorpusFile]]) -> dict[str, list[str]]:
    """Return the lines of each style's files, with the styles sorted by name."""
    return {
        style: [line for file in files[style] for line in read_upstream(folder, file)]
        for style in sorted(files)
    }


def read_aligned(folder: Path, file: CorpusFile, sentences: list[str]) -> list[str]:
    """Return the file's line for each of `sentences`, in their order.

    It is empty where a file of pairs lacks the sentence.
    """
    lines = read_upstream(folder, file)
    source_file = file.source_file
    if file.source_column is not None:
        source_file = file.model_copy(update={"column": file.source_column})
    sources = read_upstream(folder, source_file) if source_file else sentences
    if len(lines) != len(sources):
        raise TstError(f"{file.path} has {len(lines)} lines for {len(sources)} sentences.")
    if source_file is None:
        return lines
    if strangers := set(sources) - set(sentences):
        raise TstError(f"{file.path} has {len(strangers)} sources that are not in the test set.")
    by_source = dict(zip(sources, lines, strict=True))
    return [by_source.get(sentence, "") for sentence in sentences]


def read_upstream(folder: Path, file: CorpusFile) -> list[str]:
    """Return the lines that `file` selects, empty ones too, with white space normalised."""
    path = folder / file.location
    if isinstance(file.column, str):
        with open_table(path, [file.column]) as table:
            place = table.place_of(file.column)
            lines = [row.cells[place] for row in table.rows if any(row.cells)]
    else:
        lines = _read_lines(path, file.fallback_encoding)
        if file.column is not None:
            lines = [line.split("\t")[file.column] for line in lines]
    lines = [line[len(file.line_prefix) :] for line in lines if line.startswith(file.line_prefix)]
    lines = [" ".join(line.split()) for line in lines[file.first_line : file.end_line]]
    if file.label_word:
        lines = remove_label_word(lines, file.label_word)
    return list(map(repair, lines)) if file.repair else lines


def _read_pairs(folder: Path, files: dict[str, list[CorpusFile]], styles: list[str]) -> list[Pair]:
    source, target = styles
    pairs = []
    for source_file, rewrite_file in product(files[source], files[target]):
        sources = read_upstream(folder, source_file)
        rows = zip(sources, read_aligned(folder, rewrite_file, sources), strict=True)
        pairs += [{source: text, target: rewrite} for text, rewrite in rows if rewrite]
    return pairs


def _evened(by_style: dict[str, list[str]]) -> dict[str, list[str]]:
    """Lines stay whole, as in the test set: a toxic comment may have a civil sentence."""
    return {style: list(map(even_out, lines)) for style, lines in by_style.items()}


def _print_counts(label: str, counts: dict[str, int]) -> None:
    print(f"{label}: {', '.join(f'{count:,} {what}' for what, count in counts.items())}")


def _read_lines(path: Path, fallback_encoding: str | None) -> list[str]:
    lines = []
    for number, raw in enumerate(path.read_bytes().splitlines(), start=1):
        try:
            lines.append(raw.decode("utf-8-sig"))
        except UnicodeDecodeError as error:
            if fallback_encoding is None:
                raise TstError(f"Line {number} of {path} is not UTF-8.") from error
            lines.append(raw.decode(fallback_encoding))
    return lines
