"""Holds the train and dev splits on disk: one JSON file each, from style to sentences."""

import sys
from pathlib import Path
from typing import TypeVar

import numpy as np

from tst.storage.files import read_json, write_json
from tst.text.tokens import Words

T = TypeVar("T")
SPLITS = ("train", "dev")
# From a split's name to its sentences by style.
Splits = dict[str, dict[str, list[str]]]


def write_split(folder: Path, split: str, lines: dict[str, list[str]]) -> None:
    """Write one split's sentences, by style, into `folder`."""
    write_json(folder / f"{split}.json", lines)


def read_split(folder: Path, split: str) -> dict[str, list[str]]:
    """Return one split's sentences, by style, from `folder`."""
    lines: dict[str, list[str]] = read_json(folder / f"{split}.json")
    return lines


def read_tokenized_split(folder: Path, split: str) -> dict[str, list[Words]]:
    """Return an already tokenised split by style, with each sentence as a list of words."""
    by_style = read_split(folder, split)
    # Interned, a word is held once however often it occurs.
    return {
        style: [list(map(sys.intern, line.split())) for line in lines]
        for style, lines in by_style.items()
    }


def sample_each_style(
    by_style: dict[str, list[T]], count: int | None, seed: int
) -> dict[str, list[T]]:
    """Return up to `count` items of each style, or all if it is None, in random order."""
    random = np.random.default_rng(seed)
    return {
        style: [items[i] for i in random.permutation(len(items))[:count]]
        for style, items in by_style.items()
    }
