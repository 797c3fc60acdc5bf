"""Keeps every system's scores per sentence as a CSV file, beside the texts that earned them."""

import csv
import io
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from tst.errors import TstError
from tst.evaluation.results import SentenceScores, columns_of
from tst.evaluation.rewrites import Pooled, Rewrites
from tst.storage.files import read_text
from tst.tables.table import as_inert_cell, write_sheet

_TEXT_COLUMNS = ("system", "source", "target", "output")


def write_sentences(
    path: Path, rows: Mapping[str, Sequence[Rewrites]], scores: SentenceScores
) -> None:
    """Write a row for each system and sentence, in order. An undefined score is an empty cell."""
    metrics = columns_of(scores)
    sheet = [[*_TEXT_COLUMNS, *metrics]]
    for system, rewrites in rows.items():
        pooled = Pooled.of(rewrites)
        absent = [None] * len(pooled.sources)
        columns = [scores[system].get(metric, absent) for metric in metrics]
        texts = zip(pooled.sources, pooled.targets, pooled.outputs, strict=True)
        for line, cells in enumerate(texts):
            numbers = ["" if one[line] is None else str(one[line]) for one in columns]
            sheet.append([*map(as_inert_cell, (system, *cells)), *numbers])
    write_sheet(path, sheet)


def read_sentences(path: Path, systems: Collection[str]) -> SentenceScores:
    """Return the scores of `systems` that `write_sentences` put at `path`."""
    text = read_text(path)
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    found: SentenceScores = {}
    for row in csv.DictReader(io.StringIO(text, newline="")):
        by_metric = found.setdefault(row["system"], {})
        for name, cell in row.items():
            if name not in _TEXT_COLUMNS:
                by_metric.setdefault(name, []).append(float(cell) if cell else None)
    if missing := [system for system in systems if as_inert_cell(system) not in found]:
        raise TstError(f"{path} has no scores for {', '.join(missing)}. Score again.")
    return {system: found[as_inert_cell(system)] for system in systems}
