"""The test set on disk. It has its own folder, on which no training stage depends."""

from dataclasses import asdict, dataclass
from pathlib import Path

from tst.storage.files import read_json, write_json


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


def write_benchmark(folder: Path, benchmark: Benchmark) -> None:
    write_json(folder / "benchmark.json", asdict(benchmark))


def read_benchmark(folder: Path) -> Benchmark:
    content = read_json(folder / "benchmark.json")
    directions = [Direction(**direction) for direction in content.pop("directions")]
    return Benchmark(directions, **content)
