"""Histograms of the change in VADER's score, with a column per direction."""

import pandas as pd
from matplotlib.figure import Figure

from tst.report.figures import colour_of


def plot_shifts(
    shifts: pd.DataFrame, bin_width: float, subject: str, method: str | None = None
) -> Figure:
    """The rows are systems, or the settings of `method`."""
    names, directions = list(shifts["name"].unique()), list(shifts["direction"].unique())
    figure = Figure(figsize=(9, 1.4 + 0.95 * len(names)), layout="constrained")
    grid = figure.subplots(len(names), len(directions), sharex=True, sharey="row", squeeze=False)
    for (name, direction), bins in shifts.groupby(["name", "direction"]):
        axes = grid[names.index(name), directions.index(direction)]
        shares = 100 * bins["sentences"] / bins["sentences"].sum()
        axes.bar(bins["shift"], shares, 0.9 * bin_width, color=colour_of(method or str(name)))
        axes.axvline(0, color="black", linewidth=0.5, zorder=0)
        axes.set_xlim(-2.1, 2.1)
    for axes, name in zip(grid[:, -1], names, strict=True):
        axes.text(1.03, 0.5, name, transform=axes.transAxes, va="center")
    for axes, direction in zip(grid[0], directions, strict=True):
        axes.set_title(direction, size="medium")
    figure.suptitle(f"Change in sentiment: {subject}")
    figure.supxlabel("VADER compound score, output minus input", size="medium")
    figure.supylabel("Sentences (%)", size="medium")
    return figure
