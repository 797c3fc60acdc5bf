"""Results, with their intervals and significance, as Markdown, LaTeX, CSV or JSON."""

import csv
import io
import json

from tst.evaluation.results import Results
from tst.report.table import columns_of, markdown_cells
from tst.storage.tables import as_inert_cell

_LEVEL = 0.05
_LATEX_ESCAPES = str.maketrans(
    {character: rf"\{character}" for character in "&%$#_{}"}
    | {"~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "\\": r"\textbackslash{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)


def is_significant(results: Results, system: str, metric: str) -> bool:
    return bool(results.significance["p_values"].get(system, {}).get(metric, 1) < _LEVEL)


def notes(results: Results) -> list[str]:
    lines = ["± is half the width of the 95% bootstrap interval over test sentences."]
    if against := results.significance["against"]:
        lines.append(f"† differs from {against} at p < {_LEVEL}, by paired bootstrap.")
    if results.judges:
        listed = ", ".join(f"{metric} {score:.1f}" for metric, score in results.judges.items())
        lines.append(f"On real text the judges reach: {listed}.")
    return lines


def as_markdown(results: Results) -> str:
    rows = [[name, *cells] for name, cells in _cells(results, " ±", "†").items()]
    table = markdown_cells(["system", *columns_of(results)], rows)
    signature = "".join(f"{line}\n" for line in _signature(results))
    return f"{table}\n{' '.join(notes(results))}\n\n```\n{signature}```\n"


def as_latex(results: Results) -> str:
    """Needs the booktabs package."""
    columns = columns_of(results)
    header = [name.translate(_LATEX_ESCAPES) for name in ("system", *columns)]
    rows = [
        # Braced, or a name that begins with [ or * would be read as an argument of \\.
        [f"{{{name.translate(_LATEX_ESCAPES)}}}", *cells]
        for name, cells in _cells(results, r" $\pm$ ", r"$^\dagger$").items()
    ]
    first, *rest = [" & ".join(cells) + r" \\" for cells in (header, *rows)]
    lines = [f"% {line}" for line in (*notes(results), *_signature(results))]
    lines += [rf"\begin{{tabular}}{{l{'r' * len(columns)}}}", r"\toprule", first, r"\midrule"]
    return "\n".join([*lines, *rest, r"\bottomrule", r"\end{tabular}", ""])


def as_csv(results: Results) -> str:
    """One row per system. A metric's bounds and p-value follow all the scores."""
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
    return json.dumps(results, indent=1) + "\n"


FORMATS = {"markdown": as_markdown, "latex": as_latex, "csv": as_csv, "json": as_json}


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
