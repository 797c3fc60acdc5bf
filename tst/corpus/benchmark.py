"""Holds a test set on disk. It has its own folder, on which no training stage depends."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

from tst.storage.files import read_json, write_json

# Before the name of a row that other people's code wrote.
PUBLISHED = "published/"
# The styles to which sentiment judges apply, with the sign of each.
SENTIMENTS = {"negative": -1, "positive": 1}


@dataclass(frozen=True)
class Direction:
    source: str
    target: str
    sentences: list[str]
    references: list[list[str]]  # (reference set, sentence)

    @property
    def name(self) -> str:
        return f"{self.source}-to-{self.target}"

    def output_file(self, folder: Path, system: str) -> Path:
        return folder / f"{system}.{self.name}.txt"


@dataclass(frozen=True)
class Benchmark:
    directions: list[Direction]
    sentiment: bool
    synthetic: bool
    private: bool = False

    @property
    def texts(self) -> list[list[str]]:
        """What nothing may be trained on."""
        return [lines for one in self.directions for lines in (one.sentences, *one.references)]


# One text in two styles, by style.
Pair = dict[str, str]


class Division(NamedTuple):
    """A corpus, divided into what may be learned from and its test set."""

    texts: dict[str, dict[str, list[str]]]  # by split, then by style
    pairs: dict[str, list[Pair]]  # by split; empty for a corpus that has none
    benchmark: Benchmark
    counts: dict[str, Any]


def write_benchmark(folder: Path, benchmark: Benchmark) -> None:
    write_json(folder / "benchmark.json", asdict(benchmark))


def read_benchmark(folder: Path) -> Benchmark:
    content = read_json(folder / "benchmark.json")
    directions = [Direction(**direction) for direction in content.pop("directions")]
    return Benchmark(directions, **content)


def reference_name(synthetic: bool) -> str:
    """No person wrote a synthetic corpus's references."""
    return "reference" if synthetic else "human"


class Traits(NamedTuple):
    """What kind of corpus this is, for the steps that must not read its test set."""

    sentiment: bool
    synthetic: bool
    private: bool


def write_traits(path: Path, benchmark: Benchmark) -> None:
    write_json(path, {name: getattr(benchmark, name) for name in Traits._fields})


def read_traits(path: Path) -> Traits:
    return Traits(**read_json(path))
