"""Systems' files of rewrites, checked against the test set."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from tst.corpus.benchmark import Benchmark, Direction
from tst.errors import TstError
from tst.evaluation.alignment import misaligned_ranges
from tst.evaluation.rewrites import Rewrites
from tst.evaluation.row_names import reference_name
from tst.storage.decoding import read_user_lines

Rows = dict[str, list[Rewrites]]


def read_systems(prefixes: Mapping[str, Path], benchmark: Benchmark) -> Rows:
    """A system's files are `<prefix>.<source>-to-<target>.txt`."""
    return {
        name: [
            read_rewrites(one.output_file(prefix.parent, prefix.name), one, benchmark)
            for one in benchmark.directions
        ]
        for name, prefix in prefixes.items()
    }


def read_rewrites(path: Path, direction: Direction, benchmark: Benchmark) -> Rewrites:
    return check_rewrites(read_user_lines(path), str(path), direction, benchmark)


def check_rewrites(
    outputs: list[str], name: str, direction: Direction, benchmark: Benchmark
) -> Rewrites:
    check_length(outputs, name, direction.sentences)
    others = [line for one in benchmark.directions if one != direction for line in one.sentences]
    if ranges := misaligned_ranges([*direction.sentences, *others], outputs):
        listed = ", ".join(f"{first}-{last}" for first, last in ranges)
        message = f"{name} looks misaligned: lines {listed} resemble other sources than their own."
        warnings.warn(message, stacklevel=1)
    return Rewrites(direction, outputs)


def check_length(lines: list[str], name: str, sources: list[str]) -> None:
    if len(lines) != len(sources):
        raise TstError(f"{name} has {len(lines)} lines for {len(sources)} sentences.")


def between_copy_and_reference(rows: Rows, benchmark: Benchmark) -> Rows:
    """The reference row is the first reference, scored against the others."""
    directions = benchmark.directions
    framed = {"copy": [Rewrites(one, one.sentences) for one in directions]} | rows
    if all(one.references for one in directions):
        first = [
            Rewrites(replace(one, references=one.references[1:]), one.references[0])
            for one in directions
        ]
        framed.setdefault(reference_name(benchmark.synthetic), first)
    return framed
