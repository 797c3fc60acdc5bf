"""Lays scores and examples out as Markdown, LaTeX, CSV or JSON."""

import copy
import csv
import io
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import pandas as pd

from tst.evaluation.results import Results, columns_of
from tst.storage.files import read_json
from tst.tables.table import as_inert_cell

# By system, then by metric.
Scores = Mapping[str, Mapping[str, float]]

_LINE_WIDTH = 100
# A p-value below this is significant.
_LEVEL = 0.05
# An underscore inside a word, a `<` before a space and a lone `&` are no markup, and stay readable.
_MARKUP = re.compile(r"[\\`*|\[$~]|<(?! )|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
_LATEX_ESCAPES = str.maketrans(
    {character: rf"\{character}" for character in "&%$#_{}"}
    | {"~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "\\": r"\textbackslash{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)


def as_markdown(results: Results) -> str:
    """Return a Markdown table of scores and intervals, followed by the notes and the signature."""
    rows = [[name, *cells] for name, cells in _cells(results, " ±", "†").items()]
    table = markdown_cells(["system", *columns_of(results)], rows)
    signature = "".join(f"{line}\n" for line in _signature(results))
    return f"{table}\n{_escape(' '.join(notes(results)))}\n\n```\n{signature}```\n"


def as_latex(results: Results) -> str:
    """Return a LaTeX table that needs booktabs, with the notes and the signature as comments."""
    rows = [[name, *cells] for name, cells in _cells(results, r" $\pm$ ", r"$^\dagger$").items()]
    comments = "".join(f"% {line}\n" for line in (*notes(results), *_signature(results)))
    return comments + latex_cells(["system", *columns_of(results)], rows)


def latex_cells(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Return a table that needs booktabs. The header and rows' names are text, the rest LaTeX."""
    headings = [name.translate(_LATEX_ESCAPES) for name in header]
    # Braced, or a name that begins with [ or * would be read as an argument of \\.
    named = [[f"{{{name.translate(_LATEX_ESCAPES)}}}", *cells] for name, *cells in rows]
    first, *rest = [" & ".join(cells) + r" \\" for cells in (headings, *named)]
    lines = [rf"\begin{{tabular}}{{l{'r' * len(header[1:])}}}", r"\toprule", first, r"\midrule"]
    return "\n".join([*lines, *rest, r"\bottomrule", r"\end{tabular}", ""])


def as_csv(results: Results) -> str:
    """Return CSV with one row per system. Bounds and p-values follow all the scores."""
    columns, p_values = columns_of(results), results.significance["p_values"]
    parts = ["low", "high", "p"] if results.significance["against"] else ["low", "high"]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["system", *columns, *(f"{key}_{part}" for key in columns for part in parts)])
    for system, scores in results.items():
        cells: list[object] = [as_inert_cell(system), *map(scores.get, columns)]
        for key in columns:
            bounds = results.intervals.get(system, {}).get(key, [None, None])
            cells += [*bounds, p_values.get(system, {}).get(key)][: len(parts)]
        writer.writerow(cells)
    return text.getvalue()


def as_json(results: Results) -> str:
    """Return the scores alone, as JSON."""
    return json.dumps(results, indent=1) + "\n"


FORMATS = {"markdown": as_markdown, "latex": as_latex, "csv": as_csv, "json": as_json}


def headline_table(scores: Scores, title: str, earlier: Scores | None = None) -> str:
    """Return the main columns as plain text of at most 100 characters a line.

    With `earlier`, a cell is the change from there, and is empty where either lacks the score.
    """
    present = columns_of(scores)
    content = "ref_bleu" if "ref_bleu" in present else "self_bleu"
    headline = ["accuracy", "neural_accuracy", content, "similarity", "perplexity", "joint", "good"]
    # As wide as its heading, or as a change such as -100.0.
    widths = {name: max(len(name), 6) for name in headline if name in present}
    room = _LINE_WIDTH - sum(width + 2 for width in widths.values())
    room = min(room, max(map(len, [title, *scores])))

    def cell(system: str, metric: str) -> str:
        now, then = scores[system].get(metric), (earlier or {}).get(system, {}).get(metric)
        if now is None or (earlier is not None and then is None):
            return ""
        if then is None:
            return _short(now)
        return "0" if now == then else _short(now - then, "+")

    def line(name: str, cells: Sequence[str]) -> str:
        # The end of a long name tells variants apart.
        shown = name if len(name) <= room else f"…{name[1 - room :]}"
        right = "".join(text.rjust(w + 2) for text, w in zip(cells, widths.values(), strict=True))
        return f"{shown.ljust(room)}{right}".rstrip() + "\n"

    rows = [line(system, [cell(system, metric) for metric in widths]) for system in scores]
    return "".join([line(title, list(widths)), *rows])


def markdown_table(scores: Scores, heading: str = "system", digits: int = 1) -> str:
    """Return bare scores as a Markdown table, with `heading` above the rows' names."""
    columns = columns_of(scores)
    rows = [
        [name, *(f"{row[key]:.{digits}f}" if key in row else "" for key in columns)]
        for name, row in scores.items()
    ]
    return markdown_cells([heading, *columns], rows)


def markdown_cells(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Return cells of text as a Markdown table, with all but the first column aligned right."""
    lines = [header, ["---", *["---:"] * (len(header) - 1)], *rows]
    escaped = [map(_escape, cells) for cells in lines]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in escaped)


def markdown_examples(examples: pd.DataFrame, title: str) -> str:
    """Return a Markdown page with a table for each sentence from `take_examples`."""
    sections = [f"# {title}\n\nThe lines are evenly spaced, not picked.\n"]
    for (direction, line), texts in examples.groupby(["direction", "line"], sort=False):
        rows = [
            f"| {_escape(name)} | {_escape(text)} |\n"
            for name, text in zip(texts["name"], texts["text"], strict=True)
        ]
        # The source comes first, and heads the table.
        sections.append(f"## {direction}, line {line}\n\n{rows[0]}|---|---|\n{''.join(rows[1:])}")
    return "\n".join(sections)


def is_significant(results: Results, system: str, metric: str) -> bool:
    """Tell whether a score differs significantly from that of the row it was tested against."""
    return bool(results.significance["p_values"].get(system, {}).get(metric, 1) < _LEVEL)


def without_test_against_copy(results: Results) -> Results:
    """Return `results` without p-values if those are against `copy`, from which all differ."""
    if results.significance["against"] != "copy":
        return results
    plain = copy.copy(results)
    plain.significance = Results().significance
    return plain


def notes(results: Results) -> list[str]:
    """Return the sentences that go under a table: what its marks mean, and the judges' accuracy."""
    lines = ["± is half the width of the 95% bootstrap interval over test sentences."]
    if against := results.significance["against"]:
        lines.append(f"† differs from {against} at p < {_LEVEL}, by paired bootstrap.")
    if results.judges:
        listed = ", ".join(f"{metric} {score:.1f}" for metric, score in results.judges.items())
        lines.append(f"On real text the judges reach: {listed}.")
    return [*lines, *results.notes]


def written_examples_note(metrics: Path, systems: Iterable[str]) -> list[str]:
    """Return the note, if any, on the rows whose run records say that they use our examples."""
    records = {name: metrics / "runs" / f"train.{name}.json" for name in systems}
    names = [
        n
        for n, path in records.items()
        if path.exists() and read_json(path).get("written_examples")
    ]
    verb = "use" if names[1:] else "uses"
    return [f"{' and '.join(names)} {verb} model-written example pairs."] if names else []


def _cells(results: Results, plus_minus: str, mark: str) -> dict[str, list[str]]:
    def cell(system: str, metric: str) -> str:
        if metric not in results[system]:
            return ""
        text = f"{results[system][metric]:.1f}"
        if bounds := results.intervals.get(system, {}).get(metric):
            text += f"{plus_minus}{(bounds[1] - bounds[0]) / 2:.1f}"
        return text + mark * is_significant(results, system, metric)

    columns = columns_of(results)
    return {system: [cell(system, metric) for metric in columns] for system in results}


def _signature(results: Results) -> list[str]:
    return [f"{name}: {text}" for name, text in results.signature.items()]


def _short(number: float, sign: str = "") -> str:
    """An untrained model's perplexity can have any number of digits."""
    form = ".1f" if abs(number) < 1e4 else ".0f" if abs(number) < 1e5 else ".0e"
    return f"{number:{sign}{form}}"


def _escape(text: str) -> str:
    """Return `text` as one line of Markdown that shows just that text."""
    return _MARKUP.sub(r"\\\g<0>", re.sub(r"[\r\n]+", " ", text))
