"""A sweep: each side's chance of winning, with its 95% band."""

from rqnb.analysis.results import Sweep
from rqnb.charts.battle_map import FRAME, GRID, SIDES
from rqnb.charts.key import GREY
from rqnb.charts.lettering import Label, fitted, width_of
from rqnb.charts.picture import Picture
from rqnb.charts.sketch import Sketch, Style, Tip
from rqnb.model.errors import InputError

WIDTH, HEIGHT = 620, 320
LEFT, RIGHT, TOP, BOTTOM = 46, 606, 46, 280


def sweep_chart(sweep: Sweep) -> Picture:
    if not (isinstance(sweep, Sweep) and sweep.fights):
        raise InputError("sweep_chart draws the result of a sweep that has played some fights.")
    sketch, values = Sketch(WIDTH, HEIGHT), sweep.values
    sketch.lines = repr(sweep).split("\n")
    numeric = all(isinstance(value, int | float) for value in values)
    along = [float(value) for value in values] if numeric else list(map(float, range(len(values))))
    span = max(along) - min(along)
    xs = [
        LEFT + 20 + (RIGHT - LEFT - 40) * ((a - min(along)) / span if span else 0.5) for a in along
    ]

    def y(share: float) -> float:
        return BOTTOM - share * (BOTTOM - TOP)

    for share in (0, 0.25, 0.5, 0.75, 1):
        sketch.line(GRID, (LEFT, y(share)), (RIGHT, y(share)))
        sketch.labels.append(Label(LEFT - 5, y(share), f"{share:.0%}", 10, "right", GREY))
    written = 0.0
    for x, value in sorted(zip(xs, map(str, values), strict=True)):
        text = fitted(value, 66, 10)
        if x - width_of(text, 10) / 2 > written + 4:
            sketch.labels.append(Label(x, BOTTOM + 11, text, 10, "center", GREY))
            written = x + width_of(text, 10) / 2
    sketch.box(FRAME, LEFT, TOP, RIGHT, BOTTOM)
    title = f"Chance of winning, with 95% bands ({sweep.fights:,} fights at each value)"
    sketch.labels.append(Label(LEFT, 12, title, 12, bold=True))
    sketch.labels.append(
        Label((LEFT + RIGHT) / 2, HEIGHT - 10, fitted(sweep.what, 500, 11), 11, "center")
    )

    wins = [record for record in sweep.records if record["side"]]
    sides = list(dict.fromkeys(record["side"] for record in wins))
    room = min(140, (RIGHT - LEFT) / len(sides))
    for number, side in enumerate(sides):
        shape, colour = SIDES[number % len(SIDES)]
        own = (record for record in wins if record["side"] == side)
        points = sorted(zip(xs, own, strict=True), key=lambda pair: pair[0])
        band = [(x, y(r["high"])) for x, r in points] + [(x, y(r["low"])) for x, r in points[::-1]]
        sketch.shape(Style(colour + "38", layer=1.5), band)
        sketch.line(Style(edge=colour, width=1.6), *((x, y(r["value"])) for x, r in points))
        marker = Style(colour, "#ffffff", 0.8, 5)
        for x, record in points:
            sketch.mark(marker, shape, x, y(record["value"]), 4)
            text = f"{side}: {record['value']:.1%} at {record['at']}"
            sketch.tips.append(Tip(x - 6, y(record["value"]) - 6, 12, 12, text))
        sketch.mark(marker, shape, LEFT + 5 + number * room, 32, 4.5)
        sketch.labels.append(Label(LEFT + 15 + number * room, 32, fitted(side, room - 22, 11), 11))
    return Picture(sketch)
