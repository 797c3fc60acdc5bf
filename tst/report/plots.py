"""Draws a run's main pictures: accuracy against content, training curves and attention heads."""

from itertools import cycle
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle

from tst.corpus.benchmark import PUBLISHED
from tst.report.tables import Scores
from tst.storage.files import atomic_file

_COLOURS = {
    "copy": "tab:gray",
    "retrieve-only": "tab:brown",
    "template": "tab:green",
    "style-transformer": "tab:red",
    "ale": "tab:purple",
    "b-gst": "tab:blue",
    "g-gst": "tab:orange",
    "editor": "tab:pink",
    "delete-transformer": "tab:cyan",
}
_MARKERS = "osD^vP*X"
_LINES = (".--", "o-", "^:", "s-.")


def plot_tradeoff(summary: Scores, corpus: str) -> Figure:
    """Draw each system's accuracy against its BLEU, with the references if there are any.

    Published outputs are grey numbers, since there are too many to tell apart by colour.
    """
    content = "ref_bleu" if any("ref_bleu" in row for row in summary.values()) else "self_bleu"
    points = {
        system: (row[content], row["accuracy"]) for system, row in summary.items() if content in row
    }
    published = [system for system in points if system.startswith(PUBLISHED)]
    figure = Figure(figsize=(10, 6.5) if published else (7.5, 5), layout="constrained")
    axes = figure.subplots()
    for number, system in enumerate(name for name in points if name not in published):
        look = {"color": colour_of(system), "marker": _MARKERS[number % len(_MARKERS)]}
        axes.scatter(*points[system], s=80, label=system, clip_on=False, zorder=3, **look)  # type: ignore[arg-type]
    handles, labels = axes.get_legend_handles_labels()
    for number, system in enumerate(published, start=1):
        circle = {"boxstyle": "circle,pad=0.15", "facecolor": "white", "edgecolor": "dimgray"}
        axes.text(
            *points[system], str(number), size=7, ha="center", va="center", bbox=circle, zorder=2
        )
        handles.append(Line2D([], [], linestyle=""))
        labels.append(f"{number}  {system}")
    against = "references" if content == "ref_bleu" else "source"
    axes.set(
        title=f"Accuracy against content: {corpus}",
        xlabel=f"Content: BLEU against the {against} ({content})",
        ylabel="Style: fastText accuracy (%)",
        xlim=(0, 100),
        ylim=(0, 100),
    )
    axes.grid(alpha=0.3)
    axes.set_axisbelow(True)
    figure.legend(handles, labels, loc="outside right center", frameon=False, fontsize=9)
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
