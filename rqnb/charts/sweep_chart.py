"""A sweep: the chances of winning and of a death, as lines over one thing or a map over two."""

from collections.abc import Sequence
from typing import Any

from rqnb.charts.battle_map import FRAME, GRID, SIDES
from rqnb.charts.key import GREY, RED
from rqnb.charts.lettering import INK, Label, fitted, width_of
from rqnb.charts.picture import Picture
from rqnb.charts.report import EDGE, WIDTH, Report
from rqnb.charts.sketch import Style, Tip, paler
from rqnb.model.errors import InputError
from rqnb.model.names import opening
from rqnb.studies.fates import ANY_DEAD
from rqnb.studies.sweeps import Sweep, value_words
from rqnb.studies.wording import counted_share, varied_words

LEFT, RIGHT, HEIGHT = 46, WIDTH - 14, 170
WINNING, LOSING = "#1f5c99", "#c2571a"


def sweep_chart(sweep: Sweep) -> Picture:
    if not (isinstance(sweep, Sweep) and sweep.fights):
        raise InputError("sweep_chart draws the result of a sweep that has played some fights.")
    report = Report(repr(sweep))
    report.say(sweep.verdict, 12, INK, bold=True)
    (_lines if isinstance(sweep.what, str) else _heat)(report, sweep)
    for text in sweep._preamble():
        report.say(text, 10)
    return report.finished()


def _along(values: Sequence[Any]) -> list[float]:
    """Numbers stand at their distances, and anything else in its order."""
    try:
        along = [float(value) for value in values]
    except (TypeError, ValueError):
        along = list(map(float, range(len(values))))
    span, room = max(along) - min(along), RIGHT - LEFT - 50
    return [LEFT + 25 + room * ((one - min(along)) / span if span else 0.5) for one in along]


def _ticks(report: Report, xs: Sequence[float], values: Sequence[Any], what: str) -> None:
    written, labels = 0.0, report.sketch.labels
    room = max(66, 2 * min(WIDTH - max(xs), (RIGHT - LEFT) / len(xs) / 2) - 8)
    for x, value in sorted(zip(xs, map(value_words, values), strict=True)):
        text = fitted(value, room, 10)
        if x - width_of(text, 10) / 2 > written + 4:
            labels.append(Label(x, report.top + 10, text, 10, "center", GREY))
            written = x + width_of(text, 10) / 2
    name = fitted(opening(varied_words(what)), 500, 11)
    labels.append(Label((LEFT + RIGHT) / 2, report.top + 25, name, 11, "center"))
    report.top += 35


def _lines(report: Report, sweep: Sweep) -> None:
    sketch, xs, first = report.sketch, _along(sweep.values), sweep._first_side
    sides = sweep._sides
    curves = [(("wins", side), *SIDES[n % len(SIDES)]) for n, side in enumerate(sides)]
    curves.append(((ANY_DEAD, first), "cross", RED))
    room, top = (RIGHT - LEFT) / len(curves), report.top + 26

    def y(share: float) -> float:
        return top + (1 - share) * HEIGHT

    for share in (0, 0.25, 0.5, 0.75, 1):
        sketch.line(GRID, (LEFT, y(share)), (RIGHT, y(share)))
        sketch.labels.append(Label(LEFT - 5, y(share), f"{share:.0%}", 10, "right", GREY))
    sketch.box(FRAME, LEFT, y(1), RIGHT, y(0))
    for number, (measure, shape, colour) in enumerate(curves):
        records = [sweep._record(index, measure) for index in range(len(xs))]
        points = sorted(zip(xs, records, sweep.values, strict=True), key=lambda one: one[0])
        ends = [[(x, y(one[end])) for x, one, _ in points] for end in ("high", "value", "low")]
        sketch.shape(Style(colour + "30", layer=1.5), ends[0] + ends[2][::-1])
        sketch.line(Style(edge=colour, width=1.6, dashed=measure[0] == ANY_DEAD), *ends[1])
        marker, name = Style(colour, "#ffffff", 0.8, 5), opening(sweep._name(records[0]))
        for x, record, value in points:
            sketch.mark(marker, shape, x, y(record["value"]), 4)
            text = f"{name}: {record['value']:.1%} at {value_words(value)}"
            sketch.tips.append(Tip(x - 6, y(record["value"]) - 6, 12, 12, text))
        x = LEFT + number * room
        sketch.mark(marker, shape, x + 5, top - 14, 4.5)
        sketch.labels.append(Label(x + 15, top - 14, fitted(name, room - 22, 11), 11))
    report.top = y(0)
    _ticks(report, xs, sweep.values, sweep._things[0])


def _heat(report: Report, sweep: Sweep) -> None:
    sketch, side, left = report.sketch, sweep._first_side, 110
    across, down = (list(dict.fromkeys(each)) for each in zip(*sweep.values, strict=True))
    width, height = (RIGHT - left) / len(across), 34
    report.say(f"Wins for {side}, and under that the chance of a death among {side}.")
    report.top += 4
    report.write(EDGE, fitted(opening(varied_words(sweep._things[1])), 500, 11))
    report.top += 19
    for row in reversed(down):
        top = report.top
        name = fitted(value_words(row), left - 16, 10)
        sketch.labels.append(Label(left - 8, top + height / 2, name, 10, "right", GREY))
        for number, column in enumerate(across):
            index, x = sweep.values.index((column, row)), left + number * width
            wins, dead = (sweep._record(index, (one, side))["value"] for one in ("wins", ANY_DEAD))
            lead = round(abs(wins - 0.5) * 2, 1)
            shade = paler(WINNING if wins > 0.5 else LOSING, 1 - 0.62 * lead)
            sketch.box(Style(shade, "#ffffff", layer=1), x, top, x + width, top + height)
            texts = counted_share(wins, sweep.fights), f"† {counted_share(dead, sweep.fights)}"
            sketch.tips.append(Tip(x, top, width, height, f"{column}, {row}: {', '.join(texts)}"))
            for text, size, y in zip(texts, (12, 9), (top + 11, top + 25), strict=True):
                if width_of(text, size) < width - 3:
                    sketch.labels.append(Label(x + width / 2, y, text, size, "center"))
        report.top += height
    xs = [left + (number + 0.5) * width for number in range(len(across))]
    _ticks(report, xs, across, sweep._things[0])
