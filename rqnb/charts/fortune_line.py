"""Each side's chance of winning, as a line under a strip of the timeline."""

from collections.abc import Callable, Sequence

from rqnb.charts.frame import HEAVY_RULE, RULE, Frame
from rqnb.charts.key import GREY
from rqnb.charts.lettering import Label, fitted
from rqnb.charts.report import colours_of
from rqnb.charts.sketch import Style, Tip
from rqnb.charts.story import When
from rqnb.studies.fortunes import Fortune, turning_point

HEIGHT, CAPTION = 46, 15
TURN = Style("#ffd24d", "#1f2933", 1, 7)


def draw_fortunes(strip: Frame, line: Sequence[Fortune], winner: str | None, now: When) -> float:
    """Gives where it ends. Of two sides only the first is drawn, since the other mirrors it."""
    sketch, top = strip.sketch, strip.bottom + 6
    colours = colours_of(list(line[-1].chances))
    sides = list(colours) if len(colours) > 2 else list(colours)[:1]

    def y(chance: float) -> float:
        return top + (1 - chance) * HEIGHT

    for chance, rule in ((0, HEAVY_RULE), (0.5, RULE), (1, RULE)):
        sketch.line(rule, (strip.left, y(chance)), (strip.right, y(chance)))
    for text, height in (("100%", top + 2), ("0", y(0) - 3)):
        sketch.labels.append(Label(strip.left - 4, height, text, 8, "right", GREY))
    named = [("chance to win", GREY), *((side, colours[side]) for side in sides)]
    for row, (text, colour) in enumerate(named[:4]):
        room, height = strip.left - 16, top + 14 + 10 * row
        sketch.labels.append(
            Label(strip.left - 12, height, fitted(text, room, 9), 9, "right", colour)
        )
    shown = [one for one in line if one.time < strip.first][-1:]
    shown += [one for one in line if strip.first <= one.time <= strip.end]
    xs = [*(strip.x_of(When(one.time, one.phase)) for one in shown), strip.x_of(now)]
    spans = [(one, a, max(a, b)) for one, a, b in zip(shown, xs, xs[1:], strict=False)]
    for side in sides if shown else ():
        steps = [(x, y(one.chances[side])) for one, a, b in spans for x in (a, b)]
        sketch.line(Style(edge=colours[side], width=1.8), *steps)
        low, high = (
            [(x, y(one.interval(side)[end])) for one, a, b in spans for x in (a, b)]
            for end in (0, 1)
        )
        sketch.shape(Style(colours[side] + "30", layer=0.5), low + high[::-1])
    for one, left, right in spans:
        chances = ", ".join(f"{side} {one.said(side)}" for side in one.chances)
        sketch.tips.append(Tip(left, top, max(3, right - left), HEIGHT, f"{one.cause}: {chances}"))
    return _mark_the_turn(strip, line, winner, sides, y)


def _mark_the_turn(
    strip: Frame,
    line: Sequence[Fortune],
    winner: str | None,
    sides: list[str],
    y: Callable[[float], float],
) -> float:
    turn, sketch = turning_point(line, winner), strip.sketch
    if not turn:
        return y(0) + 3
    gainer, before, after = turn
    side = gainer if gainer in sides else sides[0]
    if not strip.first <= after.time <= strip.end:
        return y(0) + 3
    middle = (before.chances[side] + after.chances[side]) / 2
    sketch.mark(TURN, "star", strip.x_of(When(after.time, after.phase)), y(middle), 5)
    was, became = (one.said(side) for one in (before, after))
    text = f"The turn: {after.cause}. {side}: {was} → {became}"
    sketch.lines.append(text)
    sketch.mark(TURN, "star", strip.left + 5, y(0) + 10, 3.5)
    caption = fitted(text, sketch.width - strip.left - 20, 10)
    sketch.labels.append(Label(strip.left + 14, y(0) + 10, caption, 10))
    return y(0) + CAPTION + 3
