"""Labels a plot's points so that no label hides another, or a point."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.patheffects import withStroke
from matplotlib.transforms import Bbox

# In points. From the second on, a line leads to the label.
_DISTANCES = (10, 18, 28, 40, 55)
_DIRECTIONS, _MARKER = 12, 7


class Label(NamedTuple):
    text: str
    point: tuple[float, float]
    colour: str = "black"


def add_labels(axes: Axes, labels: Sequence[Label], points: Sequence[tuple[float, float]]) -> None:
    """Put each label at the nearest free place. The axes must have their final limits."""
    figure = axes.get_figure(root=True)
    assert figure
    figure.draw_without_rendering()
    # Or saving would move the axes under the labels.
    figure.set_layout_engine("none")
    side = _MARKER * figure.dpi / 72
    centres = [axes.transData.transform(point) for point in points]
    taken = [Bbox.from_bounds(x - side / 2, y - side / 2, side, side) for x, y in centres]
    for text, point, colour in labels:
        look = {"color": colour, "size": 8, "ha": "center", "va": "center", "parse_math": False}
        label = axes.annotate(text, point, (0, 0), textcoords="offset points", **look)  # type: ignore[arg-type]
        label.set_path_effects([withStroke(linewidth=2, foreground="white")])
        size = [pixels * 72 / figure.dpi for pixels in label.get_window_extent().size]
        for offset in _offsets(*size):
            label.xyann = offset
            box = label.get_window_extent().padded(1)
            is_inside = axes.bbox.contains(*box.min) and axes.bbox.contains(*box.max)
            if is_inside and not box.count_overlaps(taken):
                break
        taken.append(box)
        if offset not in islice(_offsets(*size), _DIRECTIONS):
            line = {"arrowstyle": "-", "color": colour, "linewidth": 0.5, "shrinkA": 5}
            axes.annotate("", point, offset, textcoords="offset points", arrowprops=line)


def _offsets(width: float, height: float) -> Iterator[tuple[float, float]]:
    for distance in _DISTANCES:
        for turn in range(_DIRECTIONS):
            angle = math.pi / 4 + 2 * math.pi * turn / _DIRECTIONS
            # A wide label stands beside the line through its point, where it can.
            aside = (width - height) / 2 * max(-1, min(1, 1.5 * math.cos(angle)))
            yield aside + distance * math.cos(angle), distance * math.sin(angle)
