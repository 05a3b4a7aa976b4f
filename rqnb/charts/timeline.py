"""The timeline of a fight: whole, for export, or the part around the present, for the panel."""

from collections.abc import Sequence

from rqnb.charts.gantt import NAME_SIZE, Strip
from rqnb.charts.key import draw_key
from rqnb.charts.lettering import Label, fitted, width_of
from rqnb.charts.picture import Picture
from rqnb.charts.sketch import Sketch
from rqnb.charts.story import Row, rows_of
from rqnb.model.history import Moment
from rqnb.play.fight import Fight
from rqnb.rules.agenda import Axis

WIDTH = 900
SPAN = 40
"""The strike ranks that fit across, with room for a number in each."""
AHEAD = 13
FURTHEST_AHEAD = 32


def timeline(fight: Fight, *, title: str | None = None) -> Picture:
    """The whole fight so far, in strips like a musical score. `.save("fight.png")` exports it."""
    moment, axis = fight._moment, fight.rules.axis
    sketch, rows = Sketch(WIDTH), rows_of(moment)
    title = fight.scenario.title if title is None else title
    if title:
        sketch.labels.append(Label(6, 14, fitted(title, WIDTH - 12, 14, True), 14, bold=True))
    end = _horizon(moment)
    span = max(end, 30) if end <= SPAN + 8 else SPAN
    spans = [(start, start + span) for start in range(0, max(end, 1), span)]
    return _picture(sketch, 22 * bool(title), moment, axis, rows, spans, 46)


def present(fight: Fight) -> Picture:
    """The strike ranks around now. Its cost does not depend on how long the fight has been."""
    moment = fight._moment
    # Moving four at a time keeps the picture still for most clicks.
    start = max(0, -((SPAN - _horizon(moment)) // 4) * 4)
    rows = rows_of(moment, start)
    height = 46 if len(rows) <= 7 else 30
    return _picture(
        Sketch(WIDTH), 0, moment, fight.rules.axis, rows, [(start, start + SPAN)], height
    )


def _horizon(moment: Moment) -> int:
    """The last time worth showing."""
    state = moment.state
    if not moment.question:
        return state.time + 4
    dues = [item.due + 1 for item in state.agenda if item.owner and item.kind != "wear off"]
    return min(max([state.time + AHEAD, *dues]), state.time + FURTHEST_AHEAD)


def _picture(
    sketch: Sketch,
    top: float,
    moment: Moment,
    axis: Axis,
    rows: Sequence[Row],
    spans: Sequence[tuple[int, int]],
    row_height: float,
) -> Picture:
    left = min(170, max(80, *(width_of(row.name, NAME_SIZE) + 19 for row in rows)))
    now = moment.state.time if moment.question else None
    used: dict[str, set[str]] = {}
    for start, end in spans:
        shown = [row for row in rows if start == spans[0][0] or _matters(row, start, end)]
        sketch.lines.append(
            f"Timeline, {axis.unit} {start} to {end}" + f", now {now}" * (now is not None)
        )
        strip = Strip(sketch, shown, top, left, row_height)
        strip.draw(axis, start, end, now)
        top = strip.bottom + 4
        for name, labels in strip.used.items():
            used.setdefault(name, set()).update(labels)
    sketch.height = round(draw_key(sketch, top, 8, used))
    return Picture(sketch)


def _matters(row: Row, start: int, end: int) -> bool:
    """Someone long gone needs no row in the later strips."""
    gone = row.absences and row.absences[-1].end is None and row.absences[-1].start < start
    return (
        not gone
        or any(start < tick.time <= end for tick in row.ticks)
        or any(start < bar.due and bar.terms[0].value < end for bar in row.bars)
    )
