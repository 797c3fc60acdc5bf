"""What all plots share: one colour per system, and how they are saved."""

from pathlib import Path

from matplotlib.figure import Figure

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


def colour_of(system: str) -> str:
    return _COLOURS.get(system, "black")


def save_figure(figure: Figure, path: Path) -> None:
    with atomic_file(path) as partial:
        figure.savefig(partial, format="png", dpi=110, metadata={"Software": None})
