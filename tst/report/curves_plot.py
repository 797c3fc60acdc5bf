"""Training curves, one panel per trained model: its losses, and any other scores below them."""

from itertools import cycle

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tst.report.figures import colour_of

_LINES = (".--", "o-", "^:", "s-.")


def plot_curves(curves: dict[str, pd.DataFrame], corpus: str) -> Figure:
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
