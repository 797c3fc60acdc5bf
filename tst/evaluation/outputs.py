"""Reads systems' files of rewrites, and checks that they line up with the test set."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from tst.corpus.benchmark import Benchmark, Direction, reference_name
from tst.errors import TstError
from tst.evaluation.forms import split_form
from tst.evaluation.references import close_gaps, written_references
from tst.evaluation.rewrites import Rewrites
from tst.tables.user_file import NO_OPTIONS, FileOptions, read_user_lines

# From a system's name to its rewrites in each direction.
Rows = dict[str, list[Rewrites]]

# TF-IDF cosines. A line is displaced when another source is this near, and its own this far.
_NEAR, _FAR = 0.5, 0.15
# It is at home when its own source is about the nearest.
_HOME_SHARE = 0.8
_MIN_DISPLACED, _MIN_DENSITY = 4, 0.4
_CELLS_PER_BLOCK = 10_000_000


def read_systems(
    prefixes: Mapping[str, Path], benchmark: Benchmark, options: FileOptions = NO_OPTIONS
) -> Rows:
    """Return each system's rewrites, read from its files `<prefix>.<source>-to-<target>.txt`."""
    return {
        name: [
            read_rewrites(one.output_file(prefix.parent, prefix.name), one, benchmark, options)
            for one in benchmark.directions
        ]
        for name, prefix in prefixes.items()
    }


def read_rewrites(
    path: Path, direction: Direction, benchmark: Benchmark, options: FileOptions = NO_OPTIONS
) -> Rewrites:
    """Return one direction's rewrites from a file with one per line, after `check_rewrites`."""
    return check_rewrites(read_user_lines(path, options), str(path), direction, benchmark)


def check_rewrites(
    outputs: list[str], name: str, direction: Direction, benchmark: Benchmark
) -> Rewrites:
    """Return `outputs` as `Rewrites`. Refuse a wrong number, and warn if they look misaligned."""
    check_length(outputs, name, direction.sentences)
    others = [line for one in benchmark.directions if one != direction for line in one.sentences]
    if ranges := misaligned_ranges([*direction.sentences, *others], outputs):
        listed = ", ".join(f"{first}-{last}" for first, last in ranges)
        message = f"{name} looks misaligned: lines {listed} resemble other sources than their own."
        warnings.warn(message, stacklevel=1)
    return Rewrites(direction, outputs)


def check_length(lines: list[str], name: str, sources: list[str]) -> None:
    """Refuse `lines`, called `name` in the message, unless there is one for each source."""
    if len(lines) != len(sources):
        raise TstError(f"{name} has {len(lines)} lines for {len(sources)} sentences.")


def between_copy_and_reference(rows: Rows, benchmark: Benchmark) -> Rows:
    """Return `rows` after a row that copies the sources, and before one for the references.

    That row is each sentence's first reference, scored against the others. It leaves out a
    sentence that has none.
    """
    directions = benchmark.directions
    framed = {"copy": [Rewrites(one, one.sentences) for one in directions]} | rows
    if all(any(written_references(one.references)) for one in directions):
        first = []
        for one in directions:
            outputs, *others = close_gaps(one.references)
            first.append(Rewrites(replace(one, references=others), outputs, skips_blanks=True))
        framed.setdefault(reference_name(benchmark.synthetic), first)
    return framed


def misaligned_ranges(sources: Sequence[str], outputs: Sequence[str]) -> list[tuple[int, int]]:
    """Return the stretches of `outputs` that resemble other sources than their own.

    Each is a first and a last line number, from 1. `sources` may go on, with other directions'
    lines.
    """
    if not any(map(split_form, sources)):
        return []
    # Imported here, because it takes seconds and a faulty file should be refused at once.
    from sklearn.feature_extraction.text import TfidfVectorizer

    vectorizer = TfidfVectorizer(analyzer=lambda text: split_form(text).split())
    source_vectors = vectorizer.fit_transform([*sources, *outputs])
    source_vectors, vectors = source_vectors[: len(sources)], source_vectors[len(sources) :]
    own = np.asarray(vectors.multiply(source_vectors[: len(outputs)]).sum(1)).ravel()
    size = max(1, _CELLS_PER_BLOCK // len(sources))
    nearest, best, beside = [], [], []
    for start in range(0, len(outputs), size):
        cosines = (vectors[start : start + size] @ source_vectors.T).toarray()
        nearest += cosines.argmax(1).tolist()
        best += cosines.max(1).tolist()
        # Among a few neighbours, a weaker likeness is already no chance.
        beside += [row[max(0, i - 2) : i + 3].max() for i, row in enumerate(cosines, start)]

    runs: list[list[int]] = [[]]
    for line, cosine in enumerate(best):
        if (cosine >= _NEAR and own[line] < max(_FAR, cosine - _NEAR)) or (
            beside[line] >= _FAR + 2 * own[line]
        ):
            runs[-1].append(line)
        elif own[line] >= max(_FAR, _HOME_SHARE * cosine):
            runs.append([])
    # A fixed sentence, given for every line, resembles one source only.
    varied = [run for run in runs if len({nearest[line] for line in run}) >= _MIN_DISPLACED]
    # A system that keeps no content resembles some source now and then.
    dense = [run for run in varied if len(run) >= _MIN_DENSITY * (run[-1] - run[0] + 1)]
    return _merge([(run[0] + 1, run[-1] + 1) for run in dense])


def _merge(ranges: list[tuple[int, int]], gap: int = 20) -> list[tuple[int, int]]:
    """Join near ranges: in a misaligned stretch, a line may resemble its own source by chance."""
    merged = ranges[:1]
    for first, last in ranges[1:]:
        if first - merged[-1][1] <= gap:
            merged[-1] = (merged[-1][0], last)
        else:
            merged.append((first, last))
    return merged
