"""Bars and ticks along the strike ranks."""

from collections.abc import Callable
from math import ceil

from rqnb.charts.key import FILLS, GREY, MARKS, fill_of
from rqnb.charts.lettering import INK, Label, fitted
from rqnb.charts.one_rule.parts import GOLD, LEFT, RIGHT, RULE, SILVER, WHITE, cell
from rqnb.charts.sketch import Sketch, Style
from rqnb.teaching.exploring.timing import Bar, Clocks, Scale, Timing

START, ROW = 76, 34
GRID = Style(edge="#dfe3e7", width=0.8, layer=1)
Place = Callable[[float], float]


def _axis(sketch: Sketch, top: float, bottom: float, last: int, every: int) -> Place:
    def x_of(time: float) -> float:
        return START + (RIGHT - 8 - START) * time / last

    sketch.labels.append(Label(LEFT, bottom + 11, "SR", 11, colour=GREY))
    for time in range(0, last + 1, every):
        sketch.line(GRID, (x_of(time), top), (x_of(time), bottom))
        sketch.labels.append(Label(x_of(time), bottom + 11, str(time), 11, "center", GREY))
    sketch.line(RULE, (START, bottom), (x_of(last), bottom))
    return x_of


def _scale(sketch: Sketch, scale: Scale, left: float, right: float) -> None:
    step = (right - left - 62) / len(scale.bands)
    for y, text in ((19, scale.name), (41, f"{scale.name} SR")):
        sketch.labels.append(Label(left, y, text, 12, bold=True))
    for number, band in enumerate(scale.bands):
        x = left + 62 + number * step
        span = f"to {band.high}" if not number else band.span
        span = f"{band.low}+" if band is scale.bands[-1] else span
        style = Style(GOLD if band.low <= scale.score <= band.high else WHITE)
        cell(sketch, style, (x, 8, x + step, 30), span, str(band.low))
        cell(sketch, style, (x, 30, x + step, 52), band.means)


def _bar(sketch: Sketch, bar: Bar, x_of: Place, top: float) -> None:
    (_, time), *terms = bar.terms
    # What is saved comes off the front, so that the bar ends where the action falls.
    saved = -sum(value for _, value in terms if value < 0)
    sketch.labels.append(Label(LEFT, top + 13, fitted(bar.name, START - LEFT - 6, 12), 12))
    for label, value in (term for term in terms if term.value > 0):
        less = min(saved, value)
        saved -= less
        if length := value - less:
            fill, number = fill_of(label), f"{value}−{less}" if less else str(value)
            box = x_of(time), top, x_of(time + length), top + 26
            texts = f"{label}: {number}", f"{label.removesuffix(' SR')}: {number}", number
            ink = WHITE if fill == "melee or DEX SR" else INK
            cell(sketch, Style(FILLS[fill].fill), box, *texts, ink=ink)
            time += length
    sketch.labels.append(Label(x_of(bar.due) + 6, top + 13, f"◂ {bar.due}", 13, bold=True))


def draw_timing(sketch: Sketch, timing: Timing) -> float:
    for scale, (left, right) in zip(timing.scales, ((LEFT, 358), (382, RIGHT)), strict=False):
        _scale(sketch, scale, left, right)
    top = 66 if timing.scales else 10
    bottom = top + ROW * max(1, len(timing.bars)) + 6
    # The scale changes seldom, so that it is the bar that is seen to move.
    last = 10 * ceil(max([20, *(bar.due * 1.09 for bar in timing.bars)]) / 10)
    x_of = _axis(sketch, top, bottom, last, ceil(last / 30))
    for number, bar in enumerate(timing.bars):
        _bar(sketch, bar, x_of, top + 6 + ROW * number)
    return bottom + 22


def draw_clocks(sketch: Sketch, clocks: Clocks) -> float:
    bottom = 10 + 44 * len(clocks.clocks)
    x_of = _axis(sketch, 10, bottom, clocks.last, 2)
    for number, clock in enumerate(clocks.clocks):
        y, (shape, style) = 40 + 44 * number, MARKS[clock.kind]
        ticks = [tick for tick in clock.ticks if tick <= clocks.last]
        sketch.labels.append(Label(LEFT, y, clock.kind, 12))
        sketch.box(Style(SILVER, layer=1.5), x_of(clock.start), y - 5, x_of(clocks.last), y + 5)
        sketch.mark(Style(INK), "bar", x_of(clock.start), y, 7)
        for tick in ticks:
            sketch.mark(style, shape, x_of(tick), y, 7)
        for time in [clock.start, *ticks][:: ceil((len(ticks) + 1) / 24)]:
            sketch.labels.append(Label(x_of(time), y - 18, str(time), 12, "center", bold=True))
    return bottom + 22
