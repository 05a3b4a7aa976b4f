"""Finding room on the map for each name, on a leader line if it cannot be next to its token."""

from collections.abc import Iterator
from itertools import islice
from math import cos, dist, inf, pi, sin

from rqnb.charts.lettering import Label, width_of
from rqnb.charts.sketch import GREY, WHITE, Box, Sketch, Style
from rqnb.model.character import Point

BACKING = Style(WHITE, layer=7)
LEADER = Style(edge=GREY, width=0.7, layer=6.5)
GAPS = (2, 8, 16, 26, 38, 54, 74, 100)
BEARINGS = [(sin(pi * n / 8), -cos(pi * n / 8)) for n in sorted(range(16), key=lambda n: n % 4)]
Line = tuple[Point, Point]


class NameTags:
    """Places names so that none covers a token or a name, nor a line if that can be helped."""

    def __init__(self, sketch: Sketch, frame: Box) -> None:
        self.sketch, self.frame = sketch, frame
        self.tokens: list[Box] = []
        self.tags: list[Box] = []
        self.lines: list[Line] = []
        self.rings: list[Line] = []
        """Lines that a tag may cover freely."""

    def keep_clear(self, spot: Point, wide: float, high: float) -> Box:
        """Keep names off the box that goes so far each way from a spot, and return that box."""
        self.tokens.append((spot[0] - wide, spot[1] - high, spot[0] + wide, spot[1] + high))
        return self.tokens[-1]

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
            cost = gap if hasty else gap + self._awkwardness(spot, box, things, least - gap)
            if cost < least:
                best, least = box, cost
        if best:
            self.tags.append(best)
            x, y = (best[0] + best[2]) / 2, (best[1] + best[3]) / 2
            self.sketch.labels.append(label._replace(x=x, y=y, align="center"))
            edge = _nearest(best, spot)
            if dist(spot, edge) > size + 5 or self._is_misread(spot, best):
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

    def _awkwardness(self, spot: Point, box: Box, things: list[Box], enough: float) -> float:
        """Return what is wrong with a spot for a name, as extra pixels of distance.

        It looks no further once that is `enough` to rule the spot out.
        """
        leader = spot, _nearest(box, spot)
        cost = 60 * sum(_cuts(leader, one) and not _is_around(one, spot) for one in things)
        if cost < enough:
            covered = (line for line in self.lines if _cuts(line, box))
            cost += 22 * len(list(islice(covered, 2)))
        if cost < enough and self._is_misread(spot, box):
            cost += 12
        return cost

    def _is_misread(self, spot: Point, box: Box) -> bool:
        """Return whether a name all but touches another token, and could be taken for its name."""
        near = box[0] - 4, box[1] - 4, box[2] + 4, box[3] + 4
        return any(_overlap(near, one) and not _is_around(one, spot) for one in self.tokens)


def _is_around(box: Box, spot: Point) -> bool:
    return abs(box[0] + box[2] - 2 * spot[0]) + abs(box[1] + box[3] - 2 * spot[1]) < 1


def _nearest(box: Box, to: Point) -> Point:
    return min(max(to[0], box[0]), box[2]), min(max(to[1], box[1]), box[3])


def _overlap(a: Box, b: Box) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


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
