"""The replay's pictures: each step's sketches as pieces of SVG, with each piece stored once.

matplotlib would take ten times as long to draw each step.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from html import escape
from typing import NamedTuple

from rqnb.charts.lettering import Label, in_order
from rqnb.charts.sketch import Points, Sketch, Style

UNITS_PER_PIXEL = 10
"""Positions are stored as whole numbers of these units. replay.js has the same figure."""
OPENS, LABELS, TIPS, CLOSES = -1, 100, 101, 102
"""The `order` of a picture's opening tag, labels, tooltips and closing tag."""


class Piece(NamedTuple):
    """A bit of a picture's markup. The least `order` comes first; `x` and `y` move an SVG shape."""

    order: float
    markup: str
    x: int = 0
    y: int = 0


class Frames:
    """What the page shows at each step, stored as pieces and the steps for which each shows.

    A track is one part of the page, such as the map or one card.
    """

    def __init__(self) -> None:
        self.steps = 0
        self.size = 0
        """About how many letters it takes so far."""
        self._pieces: dict[tuple[float, str], int] = {}
        self._tracks: dict[str, list[list[int]]] = {}
        self._showing: dict[str, dict[Piece, list[int]]] = {}

    def add(self, step: Mapping[str, Iterable[Piece]]) -> None:
        """Add the next step, given the pieces that each track then shows."""
        before, self._showing = self._showing, {}
        for track, pieces in step.items():
            was, now = before.get(track, {}), self._showing.setdefault(track, {})
            for piece in dict.fromkeys(pieces):
                now[piece] = was.get(piece) or self._begin(track, piece)
                now[piece][-1] += 1
        self.steps += 1

    def _begin(self, track: str, piece: Piece) -> list[int]:
        """Start a run of steps for a piece: its number, x, y, first step and count of steps."""
        if (key := (piece.order, piece.markup)) not in self._pieces:
            self._pieces[key] = len(self._pieces)
            self.size += len(piece.markup) + 12
        showing = [self._pieces[key], piece.x, piece.y, self.steps, 0]
        self._tracks.setdefault(track, []).append(showing)
        self.size += 19
        return showing

    def as_json(self, **more: object) -> str:
        """Return the frames, and `more`, as JSON that is safe inside a script element."""
        tracks = {name: [n for run in runs for n in run] for name, runs in self._tracks.items()}
        data = {"pieces": list(self._pieces), "tracks": tracks, **more}
        text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
        return text.replace("</", "<\\/").replace("<!", "\\u003c!")


class SvgWriter:
    """Turns sketches into pieces of SVG, and numbers their `styles` and `fonts` for the CSS."""

    def __init__(self) -> None:
        self.styles: dict[Style, int] = {}
        self.fonts: dict[tuple[float, str, str, bool], int] = {}

    def pieces(self, sketch: Sketch, name: str) -> Iterator[Piece]:
        """Yield a sketch's pieces. `name` is what a screen reader calls the picture."""
        size = f'width="{sketch.width:g}" height="{sketch.height:g}"'
        box = f'viewBox="0 0 {sketch.width:g} {sketch.height:g}"'
        yield Piece(OPENS, f'<svg {size} {box} role="img" aria-label="{escape(name)}">')
        for style, outlines in sketch.outlines.items():
            number = self.styles.setdefault(style, len(self.styles))
            for points, closed in outlines:
                yield _at(*points[0], style.layer, _path(_offsets(points), closed, number))
        for label in sketch.labels:
            yield _at(label.x, label.y + label.size * 0.36, LABELS, self._text(label))
        for tip in sketch.tips:
            area = f"<rect width={tip.width:.0f} height={tip.height:.0f}>"
            markup = f"{area}<title>{escape(tip.text, quote=False)}</title></rect>"
            yield _at(tip.x, tip.y, TIPS, markup)
        yield Piece(CLOSES, "</svg>")

    def _text(self, label: Label) -> str:
        font = round(label.size, 1), label.align, label.colour, label.bold
        number = self.fonts.setdefault(font, len(self.fonts))
        return f"<text class=t{number}>{escape(in_order(label.text), quote=False)}</text>"


def _at(x: float, y: float, order: float, markup: str) -> Piece:
    return Piece(order, markup, round(x * UNITS_PER_PIXEL), round(y * UNITS_PER_PIXEL))


def _offsets(points: Points) -> tuple[int, ...]:
    x0, y0 = points[0]
    return tuple([round(n * UNITS_PER_PIXEL) for x, y in points[1:] for n in (x - x0, y - y0)])


@lru_cache(maxsize=4096)
def _path(places: tuple[int, ...], closed: bool, style: int) -> str:
    # Commas and no quotes, which JSON and a notebook would each escape again.
    line = ",".join(f"{number / UNITS_PER_PIXEL:g}" for number in (0, 0, *places))
    return f"<path class=s{style} d=M{line}{'z' if closed else ''} />"
