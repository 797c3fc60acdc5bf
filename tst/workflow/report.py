"""Scores and plot data to a table and pictures. Needs no model."""

from pathlib import Path

import pandas as pd

from tst.evaluation.results import read_results
from tst.report.curves_plot import plot_curves
from tst.report.figures import save_figure
from tst.report.formats import as_markdown
from tst.report.heads_plot import plot_heads
from tst.report.table import markdown_table
from tst.report.tradeoff_plot import plot_tradeoff
from tst.storage.files import write_text


def report(dataset: str, synthetic: bool, metrics: Path, plots: Path) -> None:
    corpus = f"{dataset} (synthetic)" if synthetic else dataset
    results = read_results(metrics)

    sections = [f"# {corpus}\n"]
    if synthetic:
        sections.append("These scores are a health check, never a result.\n")
    print("\n".join([*sections, markdown_table(results)]))
    sections.append(as_markdown(results))
    for direction in results.directions["copy"]:
        rows = {system: scores[direction] for system, scores in results.directions.items()}
        sections += [f"## {direction}\n", markdown_table(rows)]
    write_text(metrics / "table.md", "\n".join(sections))

    files = {name: plots / "curves" / f"{name}.csv" for name in ("delete-transformer", *results)}
    curves = {name: pd.read_csv(path) for name, path in files.items() if path.exists()}
    save_figure(plot_curves(curves, corpus), plots / "training.png")
    save_figure(plot_heads(pd.read_csv(plots / "heads.csv"), corpus), plots / "heads.png")
    save_figure(plot_tradeoff(results, corpus), plots / "accuracy-content.png")
