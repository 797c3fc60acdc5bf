"""Brings a corpus, from the catalog or from a user's file, into the folders that all else reads."""

import tempfile
from pathlib import Path
from typing import TypeVar

import regex

from tst.corpus.benchmark import PUBLISHED, read_benchmark, write_benchmark, write_traits
from tst.corpus.catalog import Dataset, OwnSource
from tst.corpus.download import download_dataset
from tst.corpus.own import OwnTexts, divide_own, read_own
from tst.corpus.upstream import divide_dataset, fetch_published
from tst.errors import TstError
from tst.storage.files import atomic_folder, read_json, write_json, write_lines

T = TypeVar("T")
_OWN_TEXTS = "all.json"


def fetch_corpus(source: Dataset | OwnSource, out: Path) -> None:
    """Put a dataset's files, or the texts in a user's file, into `out`."""
    if isinstance(source, Dataset):
        download_dataset(source, out)
    elif isinstance(texts := read_own(source), list):
        save_own([_with_safe_names(pair) for pair in texts], out)
    else:
        save_own(_with_safe_names(texts), out)


def save_own(texts: OwnTexts, out: Path) -> None:
    """Put a user's texts into `out`, as `prepare_corpus` reads them."""
    with atomic_folder(out) as folder:
        write_json(folder / _OWN_TEXTS, texts)


def prepare_corpus(
    raw: Path,
    source: Dataset | OwnSource,
    out: Path,
    pairs_out: Path,
    test_out: Path,
    traits_out: Path,
    splits_out: Path,
) -> None:
    """Divide the corpus in `raw`. Its train and dev sentences go to `out`."""
    if isinstance(source, Dataset):
        division = divide_dataset(source, raw)
    else:
        division = divide_own(read_json(raw / _OWN_TEXTS), source.private)
    for place, by_split in ((out, division.texts), (pairs_out, division.pairs)):
        with atomic_folder(place) as folder:
            for split, content in by_split.items():
                write_json(folder / f"{split}.json", content)
    with atomic_folder(test_out) as folder:
        write_benchmark(folder, division.benchmark)
    write_traits(traits_out, division.benchmark)
    write_json(splits_out, division.counts)


def download_published(test: Path, source: Dataset | OwnSource, out: Path) -> None:
    """Put other people's outputs into `out`, with their rows' names in `systems.json`."""
    benchmark, systems = read_benchmark(test), {}
    with tempfile.TemporaryDirectory() as raw, atomic_folder(out) as folder:
        if isinstance(source, Dataset):
            for system in source.published:
                outputs = fetch_published(source, system, benchmark, Path(raw))
                for direction, lines in zip(benchmark.directions, outputs, strict=True):
                    write_lines(direction.output_file(folder, system), lines)
                systems[PUBLISHED + system] = system
        write_json(folder / "systems.json", systems)


def _with_safe_names(by_style: dict[str, T]) -> dict[str, T]:
    """In the pipeline, styles become parts of file names."""
    named = {regex.sub(r"[^\w+-]", "_", style): value for style, value in by_style.items()}
    if len(named) < len(by_style):
        raise TstError(f"Some styles differ only in punctuation: {', '.join(by_style)}.")
    return named
