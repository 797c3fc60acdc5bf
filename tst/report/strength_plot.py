"""Style accuracy against kept content, one line per method as its strength varies."""

import math

import pandas as pd
from matplotlib.figure import Figure

from tst.report.figures import colour_of

# In points of BLEU and accuracy. A value nearer than this to a labelled one goes unlabelled.
_LABEL_DISTANCE = 4


def plot_strength(sweeps: dict[str, pd.DataFrame], subject: str) -> Figure:
    """Each sweep's last row has the default settings, and the others are named `setting value`."""
    figure = Figure(figsize=(10, 6.5), layout="constrained")
    axes = figure.subplots()
    labelled: list[tuple[float, float]] = []
    for method, sweep in sweeps.items():
        colour, varied, default = colour_of(method), sweep.iloc[:-1], sweep.iloc[-1]
        axes.plot(varied["self_bleu"], varied["accuracy"], ".-", color=colour, clip_on=False)
        label = f"{method}: {varied['name'].iloc[0].split()[0]}" if len(varied) else method
        point = default["self_bleu"], default["accuracy"]
        axes.plot(*point, "*", markersize=14, color=colour, label=label, clip_on=False)
        for name, *point in varied[["name", "self_bleu", "accuracy"]].itertuples(index=False):
            if all(math.dist(point, other) > _LABEL_DISTANCE for other in labelled):
                labelled.append((point[0], point[1]))
                value = name.partition(" ")[2]
                axes.annotate(
                    value, labelled[-1], (5, 4), textcoords="offset points", color=colour, size=8
                )
    axes.set(
        title=f"Accuracy against content as strength varies: {subject}",
        xlabel="Content: BLEU against the source (self_bleu)",
        ylabel="Style: fastText accuracy (%)",
        xlim=(0, 105),
        ylim=(0, 105),
    )
    axes.grid(alpha=0.3)
    figure.legend(loc="outside right center", frameon=False, title="A star is the default")
    return figure
