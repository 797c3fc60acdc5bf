"""t-SNE pictures of word and style embeddings, and of latents."""

from collections.abc import Iterable
from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# None is a method's colour.
_STYLE_COLOURS = ("crimson", "teal", "darkgoldenrod", "indigo", "darkolivegreen")
_AXES = {"xlabel": "t-SNE 1", "ylabel": "t-SNE 2", "xticks": [], "yticks": []}


def plot_words(points: pd.DataFrame, subject: str) -> Figure:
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
