"""Every system's rewrites of the test set, between copying and the first reference."""

from dataclasses import replace
from pathlib import Path

from tst.corpus.benchmark import Benchmark, Direction
from tst.errors import TstError
from tst.evaluation.scoring import Rewrites
from tst.storage.files import read_lines


def read_systems(systems: dict[str, Path], benchmark: Benchmark) -> dict[str, list[Rewrites]]:
    """`systems` maps each name to the folder that holds its files."""
    rows = {"copy": [Rewrites(one, one.sentences) for one in benchmark.directions]}
    for name, folder in systems.items():
        rows[name] = [_read_rewrites(one, folder, name) for one in benchmark.directions]
    return rows | _reference_row(benchmark)


def _read_rewrites(direction: Direction, folder: Path, system: str) -> Rewrites:
    path = direction.output_file(folder, system)
    if not path.exists():
        raise TstError(f"{path} is missing. Run the pipeline, or take {system} out of methods.")
    outputs = read_lines(path)
    if len(outputs) != len(direction.sentences):
        raise TstError(f"{path} has {len(outputs)} lines for {len(direction.sentences)} sentences.")
    return Rewrites(direction, outputs)


def _reference_row(benchmark: Benchmark) -> dict[str, list[Rewrites]]:
    """The first reference, scored against the others."""
    if not all(one.references for one in benchmark.directions):
        return {}
    rewrites = [
        Rewrites(replace(one, references=one.references[1:]), one.references[0])
        for one in benchmark.directions
    ]
    # No person wrote a synthetic corpus's references.
    return {"reference" if benchmark.synthetic else "human": rewrites}
