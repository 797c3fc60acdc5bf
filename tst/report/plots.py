"""Draws a run's main pictures: scores against each other and against speed, curves, and heads."""

from collections.abc import Mapping
from itertools import cycle
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import LogLocator

from tst.corpus.benchmark import PUBLISHED
from tst.evaluation.results import Results
from tst.report.labels import Label, add_labels
from tst.storage.files import atomic_file

Points = Mapping[str, tuple[float, float]]
_COLOURS = {
    "copy": "tab:gray",
    "retrieve-only": "tab:brown",
    "template": "tab:green",
    "style-transformer": "tab:red",
    "ale": "tab:purple",
    "b-gst": "tab:blue",
    "g-gst": "tab:orange",
    "editor": "tab:pink",
    "prompted": "tab:olive",
    "paired": "navy",
    "distilled": "darkcyan",
    "delete-transformer": "tab:cyan",
}
_LINES = (".--", "o-", "^:", "s-.")


def plot_tradeoff(results: Results, corpus: str) -> Figure:
    """Draw each system's accuracy against its BLEU, with the references if there are any."""
    content = "ref_bleu" if any("ref_bleu" in row for row in results.values()) else "self_bleu"
    points = {
        name: (row[content], row["accuracy"]) for name, row in results.items() if content in row
    }
    figure, axes = _scatter(points, results, content, "accuracy")
    against = "references" if content == "ref_bleu" else "source"
    axes.set(
        title=f"Accuracy against content, with 95% intervals: {corpus}",
        xlabel=f"Content: BLEU against the {against} ({content})",
        ylabel="Style: fastText accuracy (%)",
    )
    _name_points(axes, points)
    return figure


def plot_speed(results: Results, rates: Mapping[str, float], corpus: str) -> Figure:
    """Draw `joint` against the sentences a second, for the systems that have both."""
    points = {
        name: (x, results[name]["joint"]) for name, x in rates.items() if "joint" in results[name]
    }
    figure, axes = _scatter(points, results, "", "joint")
    axes.set(
        title=f"Quality against speed, with 95% intervals: {corpus}",
        xlabel="Test sentences a second, loading included",
        ylabel="joint: the estimated share of good rewrites (%)",
        xscale="log",
    )
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter("")
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    _name_points(axes, points)
    return figure


def plot_curves(curves: dict[str, pd.DataFrame], corpus: str) -> Figure:
    """Draw each model's losses by training step, and below them any other scores in its curve."""
    has_scores = any(_split_columns(curve)[1] for curve in curves.values())
    rows = 2 if has_scores else 1
    figure = Figure(figsize=(max(6, 3.6 * len(curves)), 0.4 + 3.2 * rows), layout="constrained")
    grid = figure.subplots(rows, len(curves), squeeze=False)
    for panels, (name, curve) in zip(grid.T, curves.items(), strict=True):
        losses, scores = _split_columns(curve)
        _draw(panels[0], curve, losses, name)
        panels[0].set(title=name, ylabel="Loss", ylim=(0, None))
        if scores:
            _draw(panels[1], curve, scores, name)
            panels[1].set(ylabel="Score", ylim=(0, 100))
        elif has_scores:
            panels[1].remove()
    figure.suptitle(f"Training curves: {corpus}")
    return figure


def plot_heads(scores: pd.DataFrame, corpus: str) -> Figure:
    """Draw the Delete Transformer's score for each layer and head, and outline the best."""
    grid = scores.pivot(index="layer", columns="head", values="score").to_numpy()
    layer, head = (int(i) for i in np.unravel_index(grid.argmax(), grid.shape))
    figure = Figure(figsize=(8.5, 2 + 0.45 * len(grid)), layout="constrained")
    axes = figure.subplots()
    image = axes.imshow(grid, cmap="Blues", origin="lower", aspect="auto")
    for (row, column), score in np.ndenumerate(grid):
        ink = "white" if score > (grid.min() + grid.max()) / 2 else "black"
        axes.text(column, row, f"{score:.2f}", ha="center", va="center", color=ink, size=8)
    outline = Rectangle((head - 0.5, layer - 0.5), 1, 1, fill=False, color="red", linewidth=2.5)
    axes.add_patch(outline).set(clip_on=False, zorder=3)
    axes.set(
        title=f"Delete Transformer head scores: {corpus}\nchosen: layer {layer}, head {head}",
        xlabel="Head",
        ylabel="Layer",
        xticks=range(grid.shape[1]),
        yticks=range(grid.shape[0]),
    )
    figure.colorbar(image, label="Classifier's doubt after deletion (dev)")
    return figure


def colour_of(system: str) -> str:
    """Return the colour that a system has in every plot, or black if it has none."""
    return _COLOURS.get(system, "black")


def save_figure(figure: Figure, path: Path) -> None:
    """Write `figure` as a PNG file that does not record matplotlib's version."""
    with atomic_file(path) as partial:
        figure.savefig(partial, format="png", dpi=110, metadata={"Software": None})


def _scatter(points: Points, results: Results, across: str, up: str) -> tuple[Figure, Axes]:
    """Published outputs are grey, since there are too many to tell apart by colour."""
    figure = Figure(figsize=(10, 7) if len(points) > 12 else (7.5, 5), layout="constrained")
    axes = figure.subplots()
    for name, (x, y) in points.items():
        bounds, colour = results.intervals.get(name, {}), _colour_of_row(name)
        line = {"color": colour, "linewidth": 0.8, "alpha": 0.5}
        axes.plot(bounds.get(across, [x, x]), [y, y], [x, x], bounds.get(up, [y, y]), **line)  # type: ignore[arg-type]
        axes.scatter(x, y, 16 if name.startswith(PUBLISHED) else 50, colour, zorder=3)
    axes.margins(0.08)
    axes.grid(alpha=0.3)
    axes.set_axisbelow(True)
    return figure, axes


def _name_points(axes: Axes, points: Points) -> None:
    if any(name.startswith(PUBLISHED) for name in points):
        axes.plot([], [], "o", ms=4, color=_colour_of_row(PUBLISHED), label="published outputs")
        axes.legend(loc="lower left", frameon=False)
    labels = [
        Label(name.removeprefix(PUBLISHED), point, _colour_of_row(name))
        for name, point in points.items()
    ]
    add_labels(axes, labels, list(points.values()))


def _colour_of_row(name: str) -> str:
    return "dimgray" if name.startswith(PUBLISHED) else colour_of(name)


def _split_columns(curve: pd.DataFrame) -> tuple[list[str], list[str]]:
    losses = [name for name in curve if name.startswith("train_") or name == "dev_loss"]
    return losses, [name for name in curve if name != "step" and name not in losses]


def _draw(axes: Axes, curve: pd.DataFrame, columns: list[str], system: str) -> None:
    for column, line in zip(columns, cycle(_LINES), strict=False):
        label = column.replace("_", " ")
        axes.plot(curve["step"], curve[column], line, ms=4, color=colour_of(system), label=label)
    axes.set_xlabel("Step")
    axes.grid(alpha=0.3)
    axes.legend(frameon=False, fontsize="small")
