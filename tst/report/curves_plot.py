"""Training and dev loss, one panel per trained model."""

import pandas as pd
from matplotlib.figure import Figure

from tst.report.figures import colour_of


def plot_curves(curves: dict[str, pd.DataFrame], corpus: str) -> Figure:
    figure = Figure(figsize=(max(6, 3.8 * len(curves)), 3.6), layout="constrained")
    panels = figure.subplots(ncols=len(curves), squeeze=False)[0]
    for axes, (name, curve) in zip(panels, curves.items(), strict=True):
        colour = colour_of(name)
        axes.plot(curve["step"], curve["train_loss"], ".--", color=colour, label="train")
        axes.plot(curve["step"], curve["dev_loss"], "o-", color=colour, label="dev")
        axes.set(title=name, xlabel="Step", ylabel="Cross-entropy", ylim=(0, None))
        axes.grid(alpha=0.3)
        axes.legend(frameon=False)
    figure.suptitle(f"Training curves: {corpus}")
    return figure
