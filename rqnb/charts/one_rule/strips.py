"""A die's faces side by side, coloured by what they mean."""

from collections.abc import Mapping, Sequence

from rqnb.charts.key import RED
from rqnb.charts.lettering import INK, Label, width_of
from rqnb.charts.one_rule.parts import BLUE, LEFT, NAVY, PALE, RIGHT, WHITE, cell, keyed
from rqnb.charts.sketch import Sketch, Style
from rqnb.teaching.exploring.blows import Roll
from rqnb.teaching.exploring.topic import Band

LEVELS = {"critical": NAVY, "special": BLUE, "success": PALE, "failure": WHITE, "fumble": RED}


def draw_strip(
    sketch: Sketch,
    bands: Sequence[Band],
    colours: Mapping[str, str],
    left: float,
    top: float,
    pointer: int | None = None,
) -> float:
    """With its key beneath, and any pointer above. Gives how far down it reaches."""
    first = bands[0].low
    step = (RIGHT - left) / (bands[-1].high - first + 1)
    x, y = left, top + 42
    for band in bands:
        colour, text = colours.get(band.means, WHITE), f"{band.span}: {band.means}"
        edges = left + (band.low - first) * step, left + (band.high + 1 - first) * step
        ink = WHITE if colour in (NAVY, RED) else INK
        cell(sketch, Style(colour), (edges[0], top, edges[1], top + 26), band.span, ink=ink)
        if x + 18 + width_of(text, 12) > RIGHT and x > left:
            x, y = left, y + 19
        x = keyed(sketch, x, y, colour, text)
    if pointer is not None:
        x = left + (pointer - first + 0.5) * step
        sketch.mark(Style(INK), "down", x, top - 7, 6)
        sketch.labels.append(Label(x, top - 19, str(pointer), 12, "center", bold=True))
    return y + 12


def draw_roll(sketch: Sketch, roll: Roll) -> float:
    return draw_strip(sketch, roll.bands, LEVELS, LEFT, 32, roll.roll)
