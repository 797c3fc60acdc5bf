"""Style accuracy against kept content, one point per system."""

from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from tst.evaluation.row_names import PUBLISHED
from tst.report.figures import colour_of
from tst.report.table import Scores

_MARKERS = "osD^vP*X"


def plot_tradeoff(summary: Scores, corpus: str) -> Figure:
    """Published outputs are grey numbers, since there are too many to tell apart by colour."""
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
