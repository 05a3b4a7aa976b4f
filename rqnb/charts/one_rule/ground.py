"""A mover's rings on a strip of ground, and the line of his charge."""

from math import cos, pi, sin

from rqnb.charts.key import GREY, RED
from rqnb.charts.lettering import INK, Label
from rqnb.charts.one_rule.parts import BLUE, GOLD, LEFT, NAVY, PALE, RIGHT, RULE, WHITE, keyed
from rqnb.charts.sketch import Sketch, Style
from rqnb.teaching.exploring.timing import FARTHEST, Charge, metres

TOP, BOTTOM = 8, 188
MIDDLE = (TOP + BOTTOM) / 2
NEAREST, BEYOND = -FARTHEST - 8, 32
SCALE = (RIGHT - LEFT) / (BEYOND - NEAREST)
COLOURS = {"full move": PALE, "free move": "#9cc0dc", "retreat": GOLD}


def _x(place: float) -> float:
    return min(RIGHT, max(LEFT, LEFT + (place - NEAREST) * SCALE))


def _arrow(sketch: Sketch, start: float, end: float, dashed: bool) -> None:
    line = Style(edge=INK, width=2, layer=6, dashed=dashed)
    sketch.line(line, (_x(start), MIDDLE), (_x(end) - 6, MIDDLE))
    sketch.mark(Style(INK, layer=6), "right", _x(end) - 6, MIDDLE, 5)


def draw_charge(sketch: Sketch, charge: Charge) -> float:
    x: float = LEFT
    for number, (name, radius) in enumerate(charge.rings.items()):
        turns = [2 * pi * n / 120 for n in range(120)]
        ring = [(charge.start + radius * cos(a), MIDDLE + radius * SCALE * sin(a)) for a in turns]
        # The strip shows what it can of a ring that is larger than itself.
        points = [(_x(place), min(BOTTOM, max(TOP, y))) for place, y in ring]
        sketch.shape(Style(COLOURS[name], BLUE, 1, layer=1 + number / 10), points)
        x = keyed(sketch, x, BOTTOM + 34, COLOURS[name], f"{name} {metres(radius)}")
    sketch.box(RULE, LEFT, TOP, RIGHT, BOTTOM)
    for mark in range(-FARTHEST, BEYOND, 10):
        sketch.line(RULE, (_x(mark), BOTTOM), (_x(mark), BOTTOM + 3))
        sketch.labels.append(Label(_x(mark), BOTTOM + 13, metres(abs(mark)), 11, "center", GREY))
    _arrow(sketch, charge.start, charge.stop, dashed=False)
    if charge.overrun_to is not None:
        _arrow(sketch, charge.stop, charge.overrun_to, dashed=True)
        sketch.labels.append(Label(_x(charge.overrun_to) - 4, MIDDLE - 14, "overrun", 12, "right"))
    for place, name, colour, y in ((charge.start, "mover", NAVY, -28), (0, "foe", RED, 17)):
        sketch.mark(Style(colour, WHITE, 1, layer=7), "circle", _x(place), MIDDLE, 6)
        sketch.labels.append(Label(_x(place), MIDDLE + y, name, 12, "center", bold=True))
    return BOTTOM + 46
