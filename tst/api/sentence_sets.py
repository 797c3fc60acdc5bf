"""Reads a test set, from the catalog or a user's own sentences, and systems' rewrites of it."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from typing import cast

from tst.config import describe_unknown
from tst.corpus.benchmark import PUBLISHED, SENTIMENTS, Benchmark, Direction
from tst.corpus.catalog import find_dataset
from tst.corpus.download import fetch_files
from tst.corpus.splits import Splits
from tst.corpus.upstream import clean_splits, fetch_published, read_test
from tst.errors import TstError
from tst.evaluation.judges import Judges, cached_trainer
from tst.evaluation.outputs import (
    Rows,
    between_copy_and_reference,
    check_rewrites,
    read_systems,
)
from tst.evaluation.rewrites import Rewrites
from tst.evaluation.settings import NeuralJudgeSettings
from tst.storage.cache import cache_folder
from tst.storage.files import StrPath
from tst.tables.limits import check_texts
from tst.tables.table import fold
from tst.tables.user_file import NO_OPTIONS, FileOptions, read_user_lines

# A file with one text per line, or the texts themselves.
Texts = StrPath | Sequence[str]


class CatalogSet:
    """A catalog dataset's test set. Its files are fetched into the cache as they are needed."""

    def __init__(self, name: str) -> None:
        self.dataset = find_dataset(name)
        self.raw = cache_folder() / "downloads"
        fetch_files(self.dataset, self.dataset.test_files, self.raw)
        self.benchmark = read_test(self.raw, self.dataset)

    @property
    def published(self) -> list[str]:
        return [PUBLISHED + name for name in self.dataset.published]

    def judges(self) -> Judges:
        """Return the dataset's judges. Its splits are fetched only when a trained one is needed."""
        settings = NeuralJudgeSettings()
        return Judges(settings, self.dataset.sentiment, cached_trainer(self.splits, settings))

    def splits(self) -> Splits:
        """Fetch the train and dev splits, and return their cleaned sentences by style."""
        fetch_files(self.dataset, self.dataset.files, self.raw)
        return {
            split: {style: one.lines for style, one in by_style.items()}
            for split, by_style in clean_splits(self.dataset, self.raw, self.benchmark).items()
        }

    def read(self, systems: Sequence[StrPath], options: FileOptions = NO_OPTIONS) -> Rows:
        """Return the rewrites of each of `systems`, by the name of its row.

        Each is a prefix of files, a published system, `copy` or `human`.
        """
        built_in = between_copy_and_reference({}, self.benchmark)
        rows: Rows = {}
        suffixes = "|".join(re.escape(one.name) for one in self.benchmark.directions)
        # So that a shell's `ours.*` names the system too.
        prefixes = dict.fromkeys(re.sub(rf"\.(({suffixes})\.txt)?$", "", str(x)) for x in systems)
        for name, prefix in zip(distinct_names(list(prefixes)), prefixes, strict=True):
            path = Path(prefix)
            if self.benchmark.directions[0].output_file(path.parent, path.name).exists():
                rows |= read_systems({name: path}, self.benchmark, options)
            elif prefix in built_in:
                rows[prefix] = built_in[prefix]
            elif prefix in self.published:
                system = prefix.removeprefix(PUBLISHED)
                outputs = fetch_published(self.dataset, system, self.benchmark, self.raw)
                rows[prefix] = list(map(Rewrites, self.benchmark.directions, outputs))
            elif prefix.startswith(PUBLISHED):
                raise TstError(describe_unknown("published system", prefix, self.published))
            else:
                needed = " and ".join(f"{prefix}.{x.name}.txt" for x in self.benchmark.directions)
                raise TstError(f"No outputs have the prefix {prefix}. Expected {needed}.")
        return rows


@dataclass(frozen=True)
class OwnSet:
    """A user's own sentences, as a test set with one direction."""

    benchmark: Benchmark

    @classmethod
    def of(
        cls, source: Texts, references: Sequence[Texts], to: str, options: FileOptions = NO_OPTIONS
    ) -> "OwnSet":
        """Return the test set for rewriting `source` into the style `to`, with any `references`."""
        sentences, target = _lines_of(source, options), fold(to)
        if not any(line.strip() for line in sentences):
            raise TstError(f"{_name_of(source, 'The source')} has no text.")
        sets = [_lines_of(one, options) for one in references]
        direction = Direction("source", target, sentences, sets)
        benchmark = Benchmark([direction], sentiment=target in SENTIMENTS, synthetic=False)
        for number, (one, lines) in enumerate(zip(references, sets, strict=True), start=1):
            unnamed = f"Reference {number}" if len(sets) > 1 else "A reference"
            check_rewrites(lines, _name_of(one, unnamed), direction, benchmark)
        return cls(benchmark)

    def read(self, outputs: Sequence[Texts], options: FileOptions = NO_OPTIONS) -> Rows:
        """Return each of `outputs` as a row named after its file, or `output` if it is a list.

        Names that would clash are told apart by the file's path, or else by a number.
        """
        (direction,) = self.benchmark.directions
        built_in = between_copy_and_reference({}, self.benchmark)
        # A file that is named twice is one system.
        systems = list({_name_of(x, "") or number: x for number, x in enumerate(outputs)}.values())
        places = [_name_of(one, "output") for one in systems]
        short = [Path(place.removesuffix(".txt")).name for place in places]
        rows: Rows = {}
        for one, place, name in zip(systems, places, short, strict=True):
            path = place.removesuffix(".txt")
            names = [name] * (short.count(name) == 1) + [path, place]
            numbered = (f"{place}-{number}" for number in count(2))
            free = next(x for x in chain(names, numbered) if x not in rows and x not in built_in)
            called = _name_of(one, free)
            rows[free] = [
                check_rewrites(_lines_of(one, options), called, direction, self.benchmark)
            ]
        return rows


def each_output(output: Texts | Sequence[Texts]) -> list[Texts]:
    """Return the one or several systems in `output`. A list with a string in it is one's texts."""
    if isinstance(output, str | os.PathLike):
        return [output]
    items = list(output)
    is_several = items and all(isinstance(x, os.PathLike | list | tuple) for x in items)
    return list(items) if is_several else [cast(Texts, items)]


def distinct_names(paths: Sequence[str]) -> list[str]:
    """Return the last part of each path, or all of it where that would clash."""
    counts = Counter(Path(path).name for path in paths if not path.startswith(PUBLISHED))
    return [path if counts[Path(path).name] > 1 else Path(path).name for path in paths]


def _lines_of(texts: Texts, options: FileOptions) -> list[str]:
    if isinstance(texts, str | os.PathLike):
        return read_user_lines(Path(texts), options)
    lines = list(texts)
    check_texts(lines)
    return lines


def _name_of(texts: Texts, otherwise: str) -> str:
    return os.fspath(texts) if isinstance(texts, str | os.PathLike) else otherwise
