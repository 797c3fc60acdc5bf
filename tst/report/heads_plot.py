"""The score of every attention head, with the chosen one marked."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle


def plot_heads(scores: pd.DataFrame, corpus: str) -> Figure:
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
