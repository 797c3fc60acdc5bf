"""Other people's outputs to one file per system and direction, in the test set's order."""

import tempfile
from pathlib import Path

from tst.corpus.benchmark import Benchmark, read_benchmark
from tst.corpus.catalog import Dataset
from tst.corpus.upstream import read_aligned
from tst.evaluation.rewrites import Rewrites
from tst.evaluation.row_names import PUBLISHED
from tst.storage.files import atomic_folder, write_json, write_lines
from tst.workflow.download import fetch_files


def download_published(dataset: Dataset, test: Path, out: Path) -> None:
    benchmark = read_benchmark(test)
    with tempfile.TemporaryDirectory() as raw, atomic_folder(out) as folder:
        for system in dataset.published:
            for one in fetch_published(dataset, system, benchmark, Path(raw)):
                write_lines(one.direction.output_file(folder, system), one.outputs)
        write_json(folder / "systems.json", {PUBLISHED + name: name for name in dataset.published})


def fetch_published(
    dataset: Dataset, system: str, benchmark: Benchmark, raw: Path
) -> list[Rewrites]:
    files = dataset.published[system]
    fetch_files(dataset, files, raw)
    return [
        Rewrites(direction, read_aligned(raw, file, direction.sentences))
        for file, direction in zip(files, benchmark.directions, strict=True)
    ]
