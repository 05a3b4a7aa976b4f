"""The pictures of `rqnb.explore`, each of one rule alone."""

from collections.abc import Callable
from typing import Any

from rqnb.charts.lettering import Label, wrapped
from rqnb.charts.one_rule import bodies, exchange, ground, strips, time_lines
from rqnb.charts.one_rule.parts import LEFT, RIGHT, WIDTH
from rqnb.charts.picture import Picture
from rqnb.charts.sketch import Sketch
from rqnb.teaching.exploring.blows import Aim, Exchange, Roll, Wound
from rqnb.teaching.exploring.timing import Charge, Clocks, Timing
from rqnb.teaching.exploring.topic import Figures

DRAWERS: dict[type, Callable[[Sketch, Any], float]] = {
    Timing: time_lines.draw_timing,
    Clocks: time_lines.draw_clocks,
    Roll: strips.draw_roll,
    Aim: bodies.draw_aim,
    Wound: bodies.draw_wound,
    Exchange: exchange.draw_exchange,
    Charge: ground.draw_charge,
}
"""Each gives how far down it has drawn."""


def sketch_of(figures: Figures) -> Sketch:
    sketch = Sketch(WIDTH)
    y = DRAWERS[type(figures)](sketch, figures) + 4
    for sentence in figures.says.splitlines():
        for line in wrapped(sentence, RIGHT - LEFT, 13):
            y += 19
            sketch.labels.append(Label(LEFT, y - 6, line, 13))
    sketch.height, sketch.lines = y + 10, [*figures.details, figures.says]
    return sketch


def picture_of(figures: Figures) -> Picture:
    return Picture(sketch_of(figures))
