"""Style accuracy against kept content, one point per system."""

from matplotlib.figure import Figure

from tst.report.figures import colour_of
from tst.report.table import Scores

_MARKERS = "osD^vP*X"


def plot_tradeoff(summary: Scores, corpus: str) -> Figure:
    has_references = all("ref_bleu" in scores for scores in summary.values())
    content = "ref_bleu" if has_references else "self_bleu"
    figure = Figure(figsize=(7.5, 5), layout="constrained")
    axes = figure.subplots()
    for number, (system, scores) in enumerate(summary.items()):
        axes.scatter(
            scores[content],
            scores["accuracy"],
            s=80,
            color=colour_of(system),
            marker=_MARKERS[number % len(_MARKERS)],
            label=system,
            clip_on=False,
            zorder=3,
        )
    against = "references" if has_references else "source"
    axes.set(
        title=f"Accuracy against content: {corpus}",
        xlabel=f"Content: BLEU against the {against} ({content})",
        ylabel="Style: fastText accuracy (%)",
        xlim=(0, 100),
        ylim=(0, 100),
    )
    axes.grid(alpha=0.3)
    figure.legend(loc="outside right center", frameon=False)
    return figure
