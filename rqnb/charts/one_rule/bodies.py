"""A large figure of a body, with an aimed blow's chart or a wound written on it."""

from collections.abc import Mapping, Sequence
from itertools import cycle

from rqnb.charts.body import HEIGHT, WIDTH, boxes_of, outline
from rqnb.charts.key import GREY, RED
from rqnb.charts.lettering import INK, Label
from rqnb.charts.one_rule.parts import AMBER, BLUE, GOLD, LEFT, NAVY, PALE, SILVER, WHITE
from rqnb.charts.one_rule.strips import draw_strip
from rqnb.charts.sketch import Sketch, Style
from rqnb.model.bodies import Plan
from rqnb.model.terms import signed
from rqnb.teaching.exploring.blows import CALLED, MISSES, STRAYS, Aim, Wound
from rqnb.teaching.exploring.topic import Band

ACROSS, DOWN = 3.8, 3
BESIDE, FOOT = LEFT + WIDTH * ACROSS + 20, HEIGHT * DOWN + 8
NEIGHBOURS = (PALE, GOLD, "#dcefd9", "#e6dcf2", AMBER)


def _figure(
    sketch: Sketch, plan: Plan, colours: Mapping[str, str], notes: Mapping[str, Sequence[str]]
) -> None:
    for name, part in plan:
        box, colour = boxes_of(plan)[name], colours.get(name, WHITE)
        points = [(LEFT + x * ACROSS, 4 + y * DOWN) for x, y in outline(part, *box)]
        sketch.shape(Style(colour, INK, 1), points)
        lines, ink = [name, *notes.get(name, ())], WHITE if colour in (NAVY, RED) else INK
        x, y = LEFT + (box[0] + box[2]) / 2 * ACROSS, 4 + (box[1] + box[3]) / 2 * DOWN
        for number, line in enumerate(lines):
            down = y + 13 * (number - (len(lines) - 1) / 2) - 2 * (part == "head")
            sketch.labels.append(Label(x, down, line, 11, "center", ink, bold=number == 1))


def _faces(bands: Sequence[Band], name: str) -> list[str]:
    return [band.span for band in bands if band.means == name]


def _heading(sketch: Sketch, y: float, text: str) -> None:
    sketch.labels.append(Label(BESIDE, y, text, 12, bold=True))


def draw_aim(sketch: Sketch, aim: Aim) -> float:
    struck = [band.means for band in aim.chart if band.means != MISSES]
    colours = dict(zip(struck, cycle(NEIGHBOURS))) | {aim.called: NAVY}
    notes = {name: _faces(aim.chart, name) for name, _ in aim.plan}
    notes[aim.called].insert(0, "called")
    _figure(sketch, aim.plan, colours, notes)
    _heading(sketch, 16, "The attack's D100")
    y = draw_strip(sketch, aim.attack, {CALLED: NAVY, STRAYS: BLUE}, BESIDE, 28)
    if aim.chart:
        _heading(sketch, y + 22, "The chart: a fresh D100")
        y = draw_strip(sketch, aim.chart, colours, BESIDE, y + 34)
    return max(FOOT, y)


def draw_wound(sketch: Sketch, wound: Wound) -> float:
    who, place = wound.who, wound.location
    notes = {
        name: [f"{signed(left)} of {who.max_location_hp[name]}", *_faces(wound.d20, name)[:1]]
        for name, left in who.location_hp.items()
    }
    _figure(sketch, who.body.plan, {place: RED if place in who.crippled else GOLD}, notes)
    _heading(sketch, 16, f"What so much damage does to the {place}")
    key = "On the body: each location's hit points, and its faces of the D20."
    sketch.labels.append(Label(BESIDE, FOOT - 14, key, 12, colour=GREY))
    meanings = [band.means for band in wound.effects]
    colours = dict(zip(meanings, cycle((SILVER, GOLD, AMBER, RED, NAVY))))
    return max(FOOT, draw_strip(sketch, wound.effects, colours, BESIDE, 58, wound.damage))
