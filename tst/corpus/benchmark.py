"""Defines a corpus's test set and traits, and keeps them on disk.

The test set has its own folder, on which no training stage depends.
"""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

from tst.storage.files import read_json, write_json

# Before the name of a row that other people's code wrote.
PUBLISHED = "published/"
# The styles to which sentiment judges apply, with the sign of each.
SENTIMENTS = {"negative": -1, "positive": 1}

# One text in two styles, by style.
Pair = dict[str, str]


@dataclass(frozen=True)
class Direction:
    """Sentences to be rewritten from a `source` style into a `target`, with any references."""

    source: str
    target: str
    sentences: list[str]
    references: list[list[str]]  # (reference set, sentence)

    @property
    def name(self) -> str:
        return f"{self.source}-to-{self.target}"

    def output_file(self, folder: Path, system: str) -> Path:
        """Return the file in `folder` that holds a system's rewrites in this direction."""
        return folder / f"{system}.{self.name}.txt"


@dataclass(frozen=True)
class Benchmark:
    """A test set: its directions, and the `Traits` of its corpus."""

    directions: list[Direction]
    sentiment: bool
    synthetic: bool
    private: bool = False

    @property
    def texts(self) -> list[list[str]]:
        """The sentences and the references, on which nothing may be trained."""
        return [lines for one in self.directions for lines in (one.sentences, *one.references)]


class Division(NamedTuple):
    """A corpus, divided into what may be learned from and its test set."""

    texts: dict[str, dict[str, list[str]]]  # by split, then by style
    pairs: dict[str, list[Pair]]  # by split; empty for a corpus that has none
    benchmark: Benchmark
    counts: dict[str, Any]


class Traits(NamedTuple):
    """What kind of corpus this is, for the steps that must not read its test set."""

    sentiment: bool
    synthetic: bool
    private: bool


def write_benchmark(folder: Path, benchmark: Benchmark) -> None:
    """Write the test set into `folder`, as one JSON file."""
    write_json(folder / "benchmark.json", asdict(benchmark))


def read_benchmark(folder: Path) -> Benchmark:
    """Return the test set that `write_benchmark` put in `folder`."""
    content = read_json(folder / "benchmark.json")
    directions = [Direction(**direction) for direction in content.pop("directions")]
    return Benchmark(directions, **content)


def write_traits(path: Path, benchmark: Benchmark) -> None:
    """Write the benchmark's `Traits`, and none of its text, as JSON."""
    write_json(path, {name: getattr(benchmark, name) for name in Traits._fields})


def read_traits(path: Path) -> Traits:
    """Return the traits that `write_traits` put at `path`."""
    return Traits(**read_json(path))


def reference_name(synthetic: bool) -> str:
    """Return the name of the references' row. No person wrote those of a synthetic corpus."""
    return "reference" if synthetic else "human"
