"""Finds what makes a chart hard to read. It measures ink with matplotlib, never with `width_of`."""

import warnings
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path

from rqnb.charts.lettering import Label
from rqnb.charts.sketch import Points, Sketch, Style

BACKGROUND = 2
"""Layers below this hold grids and tints, which may run behind a label."""
LARGE = 100
BAND = 16
Point = tuple[float, float]
_RENDERER = RendererAgg(1, 1, 72)


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def meets(self, other: "Box") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom

    def bands(self) -> range:
        return range(int(self.top // BAND), int(self.bottom // BAND) + 1)


def faults(sketch: Sketch) -> list[str]:
    """Each label that is clipped, that touches another, or that a line or a mark's edge crosses.

    A label wholly inside a shape is not crossed by it, nor by a line that an opaque shape hides.
    """
    found: list[str] = []
    shapes = defaultdict(list)
    for style, outlines in sketch.outlines.items():
        for points, closed in outlines if style.layer >= BACKGROUND else ():
            xs, ys = zip(*points, strict=True)
            bounds = Box(min(xs), min(ys), max(xs), max(ys))
            for band in bounds.bands():
                shapes[band].append((bounds, style, points, closed))
    earlier: dict[int, list[tuple[Box, Label]]] = defaultdict(list)
    for label in (label for label in sketch.labels if label.text.strip()):
        box, named = ink_of(label), f"{label.text!r} at {label.x:.0f}, {label.y:.0f}"
        if min(box) < 0 or box.right > sketch.width or box.bottom > sketch.height:
            found.append(f"{named} is clipped by the edge")
        for band in box.bands():
            found += [
                f"{named} overlaps {one.text!r}" for at, one in earlier[band] if box.meets(at)
            ]
            earlier[band].append((box, label))
        near = [one[1:] for band in box.bands() for one in shapes[band] if box.meets(one[0])]
        for style, points, closed in near:
            covers = [Path(ps) for one, ps, shut in near if shut and _hides(one, style)]
            crossings = _crossings([*points, *points[:closed]], box)
            if any(not any(c.contains_point(point) for c in covers) for point in crossings):
                found.append(f"{named} is crossed by {'a mark' if closed else 'a line'}")
    return list(dict.fromkeys(found))


def ink_of(label: Label) -> Box:
    width, height, descent = (n * label.size / LARGE for n in _measured(label.text, label.bold))
    left = label.x - width * {"left": 0, "center": 0.5, "right": 1}[label.align]
    bottom = label.y + label.size * 0.36 + descent
    return Box(left, bottom - height, left + width, bottom)


@cache
def _measured(text: str, bold: bool) -> tuple[float, float, float]:
    font = FontProperties(family=["DejaVu Sans"], size=LARGE, weight="bold" if bold else "normal")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # A letter that the font lacks is measured as its box.
        return _RENDERER.get_text_width_height_descent(text, font, ismath=False)


def _hides(cover: Style, style: Style) -> bool:
    see_through = cover.fill == "none" or len(cover.fill) == len("#rrggbbaa")
    return cover.layer > style.layer and not see_through


def _crossings(points: Points, box: Box) -> Iterator[Point]:
    """Points along each stretch of the outline that lies inside the box."""
    for (x0, y0), (x1, y1) in pairwise(points):
        first, last = 0.0, 1.0
        for start, step, low, high in (
            (x0, x1 - x0, box.left, box.right),
            (y0, y1 - y0, box.top, box.bottom),
        ):
            if step:
                near, far = sorted(((low - start) / step, (high - start) / step))
                first, last = max(first, near), min(last, far)
            elif not low < start < high:
                last = -1
        for share in (0.1, 0.5, 0.9) if first < last else ():
            along = first + (last - first) * share
            yield x0 + (x1 - x0) * along, y0 + (y1 - y0) * along
