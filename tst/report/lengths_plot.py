"""Output length against input length, one panel per system."""

import math

import pandas as pd
from matplotlib.figure import Figure

from tst.report.figures import colour_of

_COLUMNS = 4


def plot_lengths(counts: pd.DataFrame, summary: pd.DataFrame, subject: str) -> Figure:
    rows = math.ceil(len(summary) / _COLUMNS)
    columns = math.ceil(len(summary) / rows)
    figure = Figure(figsize=(max(7, 3 * columns), 0.8 + 3 * rows), layout="constrained")
    limits = (0, counts[["input", "output"]].to_numpy().max() + 1)
    for number, system in enumerate(summary.itertuples(), start=1):
        axes, own = figure.add_subplot(rows, columns, number), counts[counts["name"] == system.name]
        areas = 2000 * own["sentences"] / own["sentences"].sum()
        axes.axline((0, 0), slope=1, color="lightgray", linewidth=1, zorder=0)
        axes.scatter(own["input"], own["output"], areas, colour_of(system.name), alpha=0.7, lw=0)
        title = f"{system.name}, r = {system.correlation:.2f}"
        axes.set(title=title, xlim=limits, ylim=limits, aspect="equal")
        axes.locator_params(integer=True, nbins=6)
    figure.suptitle(f"Output length against input length: {subject}")
    figure.supxlabel("Input tokens. A dot's area shows how many sentences it holds.", size="medium")
    figure.supylabel("Output tokens", size="medium")
    return figure
