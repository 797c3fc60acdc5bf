"""Draws what methods do to sentences: their lengths, sentiment, strength and vectors."""

import math
from collections.abc import Iterable
from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tst.report.labels import Label, add_labels
from tst.report.plots import colour_of

# The most panels in a row of the plot of lengths.
_COLUMNS = 4
# In points of BLEU and accuracy. A value nearer than this to a labelled one goes unlabelled.
_LABEL_DISTANCE = 4
# These differ from every method's colour.
_STYLE_COLOURS = ("crimson", "teal", "darkgoldenrod", "indigo", "darkolivegreen")
_AXES = {"xlabel": "t-SNE 1", "ylabel": "t-SNE 2", "xticks": [], "yticks": []}


def plot_lengths(counts: pd.DataFrame, summary: pd.DataFrame, subject: str) -> Figure:
    """Draw output length against input length, a panel per system, from `count_lengths`."""
    rows = math.ceil(len(summary) / _COLUMNS)
    columns = math.ceil(len(summary) / rows)
    figure = Figure(figsize=(max(7, 3 * columns), 1.4 + 3 * rows), layout="constrained")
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


def plot_shifts(
    shifts: pd.DataFrame, bin_width: float, subject: str, method: str | None = None
) -> Figure:
    """Draw the histograms from `count_shifts`, with a column for each direction.

    The rows are systems, or the settings of `method`.
    """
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


def plot_strength(sweeps: dict[str, pd.DataFrame], subject: str) -> Figure:
    """Draw accuracy against self-BLEU, with a line for each method's table from `score_sweep`.

    A table's last row has the default settings, and the others are named `setting value`.
    """
    figure = Figure(figsize=(10, 6.5), layout="constrained")
    axes = figure.subplots()
    labels: list[Label] = []
    points: list[tuple[float, float]] = []
    for method, sweep in sweeps.items():
        colour, varied, default = colour_of(method), sweep.iloc[:-1], sweep.iloc[-1]
        axes.plot(varied["self_bleu"], varied["accuracy"], ".-", color=colour, clip_on=False)
        label = f"{method}: {varied['name'].iloc[0].split()[0]}" if len(varied) else method
        point = default["self_bleu"], default["accuracy"]
        axes.plot(*point, "*", markersize=14, color=colour, label=label, clip_on=False)
        points.append(point)
        for name, x, y in varied[["name", "self_bleu", "accuracy"]].itertuples(index=False):
            points.append((x, y))
            if all(math.dist((x, y), other.point) > _LABEL_DISTANCE for other in labels):
                labels.append(
                    Label(name.partition(" ")[2].replace("-", "\N{MINUS SIGN}"), (x, y), colour)
                )
    axes.set(
        title=f"Accuracy against content as strength varies: {subject}",
        xlabel="Content: BLEU against the source (self_bleu)",
        ylabel="Style: fastText accuracy (%)",
    )
    axes.margins(0.06)
    axes.grid(alpha=0.3)
    figure.legend(loc="outside right center", frameon=False, title="A star is the default")
    add_labels(axes, labels, points)
    return figure


def plot_words(points: pd.DataFrame, subject: str) -> Figure:
    """Draw the word and style vectors from `project_words`, labelling the telling words."""
    figure = Figure(figsize=(10, 7.5), layout="constrained")
    axes = figure.subplots()
    styles, words = points[points["kind"] == "style"], points[points["kind"] == "word"]
    colours = _colours_of(styles["style"])
    axes.scatter(words["x"], words["y"], 6, "silver", label=f"{len(words):,} commonest words")
    for style, colour in colours.items():
        own, vector = words[words["style"] == style], styles[styles["style"] == style]
        axes.scatter(own["x"], own["y"], 22, colour, label=f"most {style} words")
        label = f"{style} style vector"
        axes.scatter(vector["x"], vector["y"], 260, colour, marker="*", ec="black", label=label)
    _label_in_margins(axes, words[words["style"] != ""].sort_values("x"), colours)
    axes.set(title=f"Word and style embeddings: {subject}", **_AXES)
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    return figure


def plot_latents(points: pd.DataFrame, subject: str) -> Figure:
    """Draw the sentence vectors from `project_latents`, before and after editing."""
    figure = Figure(figsize=(10, 5.4), layout="constrained")
    panels = figure.subplots(ncols=2, sharex=True, sharey=True)
    colours = _colours_of(points["source"].unique())
    for axes, moment in zip(panels, ("before", "after"), strict=True):
        for style, colour in colours.items():
            own = points[(points["moment"] == moment) & (points["source"] == style)]
            label = f"{style} source" if moment == "before" else None
            axes.scatter(own["x"], own["y"], 12, colour, alpha=0.7, linewidth=0, label=label)
        axes.set(title=f"{moment.capitalize()} editing", **_AXES)
    figure.suptitle(f"Sentence latents: {subject}")
    figure.legend(loc="outside lower center", ncols=len(colours), frameon=False)
    return figure


def _colours_of(styles: Iterable[str]) -> dict[str, str]:
    return dict(zip(styles, cycle(_STYLE_COLOURS), strict=False))


def _label_in_margins(axes: Axes, words: pd.DataFrame, colours: dict[str, str]) -> None:
    """Telling words cluster, and labels beside them would overlap."""
    axes.margins(x=0.2)
    middle = len(words) // 2
    for side, x, anchor in ((words[:middle], 0.12, "right"), (words[middle:], 0.88, "left")):
        heights = np.linspace(0.05, 0.95, len(side))
        for word, y in zip(side.sort_values("y").itertuples(), heights, strict=True):
            colour = colours[word.style]
            axes.annotate(
                word.text,
                (word.x, word.y),
                (x, y),
                textcoords="axes fraction",
                ha=anchor,
                color=colour,
                size=9,
                parse_math=False,
                arrowprops={"arrowstyle": "-", "color": colour, "linewidth": 0.4, "alpha": 0.5},
            )
