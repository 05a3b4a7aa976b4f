"""Keeping the map legible: tokens that would pile up are fanned out, and names find room."""

from cmath import phase, rect
from collections.abc import Iterator, Mapping
from itertools import combinations
from math import cos, dist, hypot, inf, pi, sin
from typing import NamedTuple

from rqnb.charts.lettering import Label, width_of
from rqnb.charts.sketch import GREY, WHITE, Box, Sketch, Style
from rqnb.model.character import Point
from rqnb.model.ground import middle

BACKING = Style(WHITE, layer=7)
LEADER = Style(edge=GREY, width=0.7, layer=6.5)
GAPS = (2, 8, 16, 26, 38, 54, 74, 100)
BEARINGS = [(sin(pi * n / 8), -cos(pi * n / 8)) for n in sorted(range(16), key=lambda n: n % 4)]
Line = tuple[Point, Point]


class Fan(NamedTuple):
    """A ring of tokens that would pile up, with each one's spot on it, in pixels."""

    centre: Point
    radius: float
    spots: dict[str, Point]


def fanned(places: Mapping[str, Point], apart: float, frame: Box, fixed: str | None) -> list[Fan]:
    """Fan out close tokens until they are `apart`. `fixed` keeps its spot, if the frame allows."""
    fans = [Fan(place, 0, {id: place}) for id, place in places.items()]
    while pair := next((two for two in combinations(fans, 2) if _collide(*two, apart)), None):
        group = {id: places[id] for fan in pair for id in fan.spots}
        fans = [fan for fan in fans if fan not in pair] + [_ring(group, apart, frame, fixed)]
    return [fan for fan in fans if fan.radius]


def _collide(a: Fan, b: Fan, apart: float) -> bool:
    return dist(a.centre, b.centre) < a.radius + b.radius + apart * 0.72


def _ring(group: dict[str, Point], apart: float, frame: Box, fixed: str | None) -> Fan:
    x, y = middle(list(group.values()))
    offsets = {id: complex(px - x, py - y) for id, (px, py) in group.items()}
    order, step = sorted(offsets, key=lambda id: phase(offsets[id])), 2 * pi / len(group)
    # The turn of the ring that leaves each nearest to his true bearing.
    turn = phase(sum(offsets[id] * rect(1, -n * step) for n, id in enumerate(order)))
    radius = apart / 2 / sin(step / 2)
    spokes = {id: rect(radius, turn + n * step) for n, id in enumerate(order)}
    if fixed in group:
        x, y = group[fixed][0] - spokes[fixed].real, group[fixed][1] - spokes[fixed].imag
    left, top, right, bottom = frame
    room = radius * 1.4 + apart / 2  # For the names around it too.
    x, y = min(max(x, left + room), right - room), min(max(y, top + room), bottom - room)
    return Fan((x, y), radius, {id: (x + to.real, y + to.imag) for id, to in spokes.items()})


class NameTags:
    """Places names so that none covers a token or a name, nor a line if that can be helped."""

    def __init__(self, sketch: Sketch, frame: Box) -> None:
        self.sketch, self.frame = sketch, frame
        self.tokens: list[Box] = []
        self.tags: list[Box] = []
        self.lines: list[Line] = []
        self.rings: list[Line] = []
        """Lines that a tag may cover freely."""

    def keep_clear(self, spot: Point, size: float) -> None:
        """Keep names off a square around a spot."""
        self.tokens.append((spot[0] - size, spot[1] - size, spot[0] + size, spot[1] + size))

    def add(self, label: Label, size: float = 0, hasty: bool = False) -> Box | None:
        """Put a label beside the thing of this `size` at its place, and return its box or None.

        In a crowd no spot is good, and `hasty` takes the first free one close by.
        """
        spot, half = (label.x, label.y), width_of(label.text, label.size, label.bold) / 2 + 2
        best, least = None, 10 if hasty else inf
        wide, high = least + size + 2 * half, least + size + 2 * label.size
        around = spot[0] - wide, spot[1] - high, spot[0] + wide, spot[1] + high
        things = [one for one in self.tokens + self.tags if _overlap(one, around)]
        for gap, box in self._spots(spot, size, half, label.size * 0.66):
            if gap >= least:
                break
            if any(_overlap(box, one) for one in things):
                continue
            if (cost := gap + (0 if hasty else self._awkwardness(spot, box, things))) < least:
                best, least = box, cost
        if best:
            self.tags.append(best)
            x, y = (best[0] + best[2]) / 2, (best[1] + best[3]) / 2
            self.sketch.labels.append(label._replace(x=x, y=y, align="center"))
            if dist(spot, edge := _nearest(best, spot)) > size + 5:
                self.sketch.line(LEADER, spot, edge)
                self.lines.append((spot, edge))
        return best

    def finish(self) -> None:
        """Hide the lines that run through tags."""
        for box in self.tags:
            if any(_cuts(line, box) for line in self.lines + self.rings):
                self.sketch.box(BACKING, *box)

    def _spots(
        self, spot: Point, size: float, wide: float, high: float
    ) -> Iterator[tuple[float, Box]]:
        left, top, right, bottom = self.frame
        for gap in GAPS:
            for dx, dy in BEARINGS:
                out = max(abs(dx), abs(dy))
                x = spot[0] + dx * gap + dx / out * (size + wide)
                y = spot[1] + dy * gap + dy / out * (size + high)
                if left < x - wide and x + wide < right and top < y - high and y + high < bottom:
                    yield gap, (x - wide, y - high, x + wide, y + high)

    def _awkwardness(self, spot: Point, box: Box, things: list[Box]) -> float:
        """Return what is wrong with a spot for a name, as extra pixels of distance."""
        leader = spot, _nearest(box, spot)
        others = [o for o in things if not (o[0] < spot[0] < o[2] and o[1] < spot[1] < o[3])]
        crossed = sum(_cuts(leader, other) for other in others)
        # It would be taken for the name of a token that it all but touches.
        misread = any(_gap(box, other) < 5 for other in set(self.tokens) & set(others))
        covered = sum(_cuts(line, box) for line in self.lines)
        return 60 * crossed + 12 * misread + 22 * min(2, covered)


def _nearest(box: Box, to: Point) -> Point:
    return min(max(to[0], box[0]), box[2]), min(max(to[1], box[1]), box[3])


def _overlap(a: Box, b: Box) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def _gap(a: Box, b: Box) -> float:
    return hypot(max(0, a[0] - b[2], b[0] - a[2]), max(0, a[1] - b[3], b[1] - a[3]))


def _cuts(line: Line, box: Box) -> bool:
    (x0, y0), (x1, y1) = line
    left, top, right, bottom = box
    # Thousands of lines are tried for each click, and most lie wholly to one side.
    if (x0 <= left and x1 <= left) or (x0 >= right and x1 >= right):
        return False
    if (y0 <= top and y1 <= top) or (y0 >= bottom and y1 >= bottom):
        return False
    sides = [(x - x0) * (y1 - y0) - (y - y0) * (x1 - x0) for x in box[::2] for y in box[1::2]]
    return min(sides) < 0 < max(sides)
