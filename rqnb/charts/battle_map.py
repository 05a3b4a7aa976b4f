"""The ground, to scale: who stands where, who is engaged, and who has moved or could."""

from collections.abc import Sequence
from itertools import combinations, dropwhile, pairwise, takewhile
from math import ceil, dist, floor

from rqnb.charts.key import FRAME, GRID, look_of
from rqnb.charts.lettering import INK, Align, Label, fitted, width_of
from rqnb.charts.map_spacing import NameTags, fanned
from rqnb.charts.picture import Picture
from rqnb.charts.sketch import GREY, ROUND_STEPS, WHITE, Box, Sketch, Style, Tip, circle, paler
from rqnb.files.nodes import Event, Node
from rqnb.model.character import Point
from rqnb.model.errors import InputError
from rqnb.model.ground import SLACK, towards
from rqnb.model.intent import Intent
from rqnb.model.names import opening
from rqnb.model.state import Combatant
from rqnb.model.terms import signed
from rqnb.odds.preview import route_of, why_short
from rqnb.play.answers import free_move_at, intent_at
from rqnb.play.fight import Fight, node_of
from rqnb.play.text.phrases import point
from rqnb.rules.rq3.in_force import in_force

GOLD = "#ffd24d"
ENGAGED, HALO = Style(edge=GOLD, width=6, layer=1.8), Style(GOLD, layer=1.8)
FAN = Style("#e8ecf1", layer=0.5)
RING = Style(edge=GREY, width=1, layer=2, dashed=True)
PROPOSED = Style(edge=INK, width=1.8, layer=6, dashed=True)
LEFT, TOP, BOTTOM, CAPTION = 28, 20, 36, 15
CROWD = 24
"""Rings of more would hide the ground. They get small tokens, and names where there is room."""


def battle_map(fight: Fight, move: object = None, /, **details: object) -> Picture:
    """Draw the map of a fight whose combatants have positions, and return it as a picture.

    Given a move as `fight.answer` takes it, such as `"go", to=[50, 20]`, it shows where that
    would stop.
    """
    proposal = intent_at(node_of(fight), move, details) if move or details else None
    return Picture(MapLayout(fight, proposal, 620, 340).sketch)


class MapLayout:
    """The map, drawn on `sketch`. `scale` is pixels to the metre, and `origin` is (0, 0)."""

    def __init__(self, fight: Fight, proposal: Intent | None, width: int, height: int) -> None:
        node, clock = node_of(fight), in_force(fight.rules).clock
        self.state, self.sketch = node.state, Sketch(width, height)
        everyone = [who for who in self.state.combatants.values() if who.position]
        if not everyone:
            raise InputError("nobody in this fight has a position, so there is no map.")
        shown = [who for who in everyone if who.status not in ("coming", "removed")]
        sides = dict.fromkeys(one.side for one in self.state.combatants.values())
        self._looks = {side: look_of(number) for number, side in enumerate(sides)}
        self._crowded = len(shown) > CROWD
        self._size = 4.0 if self._crowded else 7.0
        paths = _last_paths(node, clock.round_length())
        asked = self.state.combatants.get(str(node.prompt and node.prompt.owner))
        rings = _rings(node, proposal)

        points = [who.position for who in shown if who.position]
        points += [end for path in paths for end in (path["from"], path["to"])]
        centre = asked.position if asked and asked.position else (0.0, 0.0)
        for _, radius in rings:
            points += circle(centre, radius, 4)
        self._fit(points or [(0.0, 0.0)], TOP + CAPTION if rings else TOP)
        self._tags = NameTags(self.sketch, self.frame)
        self._grid(clock.when(self.state))
        self._key: list[tuple[Style, str, str]] = []
        self._fan_out(shown, asked.id if asked and rings else None)
        for who in shown:
            self._token(who, who is asked)
        ring_names = [self._ring(centre, *ring) for ring in rings]
        for path in paths:
            self._path(path)
        if proposal and asked:
            self._proposal(fight, asked, proposal)
        self._engagements([who for who in shown if who.status == "in"])
        for who in sorted(shown, key=lambda one: (one is not asked, one.status != "in")):
            self._name(who, who is asked)
        for label in ring_names:
            self._tags.add(label)
        self._tags.finish()
        self._draw_key()

    def at(self, place: Sequence[float] | None) -> Point:
        """Return the pixel that shows a place on the ground."""
        x, y = place or (0, 0)
        return self.origin[0] + x * self.scale, self.origin[1] - y * self.scale

    def point_at(self, x: float, y: float) -> Point:
        """Return the place on the ground that a pixel shows."""
        return (x - self.origin[0]) / self.scale, (self.origin[1] - y) / self.scale

    def _fit(self, points: Sequence[Sequence[float]], top: float) -> None:
        width, height = self.sketch.width - LEFT - 4, self.sketch.height - top - BOTTOM
        xs, ys = [x for x, _ in points], [y for _, y in points]
        spans = max(max(xs) - min(xs), 3), max(max(ys) - min(ys), 3)
        # The margins are for names.
        self.scale = min(width * 0.78 / spans[0], height * 0.84 / spans[1])
        self.origin = (
            LEFT + width / 2 - (max(xs) + min(xs)) / 2 * self.scale,
            top + height / 2 + (max(ys) + min(ys)) / 2 * self.scale,
        )
        self.frame: Box = LEFT, top, LEFT + width, top + height

    def _grid(self, when: str) -> None:
        sketch, (left, top, right, bottom) = self.sketch, self.frame
        step = next(metres for metres in ROUND_STEPS if metres * self.scale >= 34)
        gap, (x0, y0) = step * self.scale, self.origin
        for n in range(ceil((left + 12 - x0) / gap), floor((right - 12 - x0) / gap) + 1):
            sketch.line(GRID, (x0 + n * gap, top), (x0 + n * gap, bottom))
            sketch.labels.append(_tick(x0 + n * gap, bottom + 9, n * step, 30, "center"))
        for n in range(ceil((y0 - bottom + 4) / gap), floor((y0 - top - 4) / gap) + 1):
            sketch.line(GRID, (left, y0 - n * gap), (right, y0 - n * gap))
            sketch.labels.append(_tick(left - 3, y0 - n * gap, n * step, left - 4, "right"))
        sketch.box(FRAME, *self.frame)
        sketch.write(left, 10, when, 11, bold=True)
        sketch.write(right, 10, f"{step} m squares", 9, "right", GREY)
        sketch.lines.append(f"Map, {when}")

    def _draw_key(self) -> None:
        """Draw the key. Sides give way to the rest, as their names may be many and long."""
        x, y = float(LEFT), self.sketch.height - 9
        room = self.frame[2] - x - sum(width_of(text, 9.5) + 24 for *_, text in self._key)
        sides = list(self._looks.items())[: int(room // 55)]
        entries = [
            (Style(colour), shape, fitted(side, room / len(sides) - 24, 9.5))
            for side, (shape, colour) in sides
        ]
        for style, shape, text in entries + self._key:
            self.sketch.mark(style, shape, x + 5, y, 4.5)
            self.sketch.write(x + 14, y, text, 9.5)
            x += width_of(text, 9.5) + 24

    def _size_of(self, who: Combatant) -> float:
        return self._size * (1.25 if who.sheet.mount else 1)

    def _label(self, who: Combatant, room: float = 1e9) -> str:
        name = fitted(opening(self.state.label(who.id)), room, 10)
        return name if who.status == "in" else f"{name} ({who.status})"

    def _fan_out(self, shown: list[Combatant], mover: str | None) -> None:
        self._spots = {who.id: self.at(who.position) for who in shown}
        fans = [] if self._crowded else fanned(self._spots, self._size * 3.7, self.frame, mover)
        for fan in fans:
            self._spots |= fan.spots
            self.sketch.shape(FAN, circle(fan.centre, fan.radius + self._size * 1.85))
            self._tags.keep_clear(fan.centre, fan.radius * 0.7)
        if fans:
            self._key.append((FAN, "circle", "fanned out"))

    def _token(self, who: Combatant, asked: bool) -> None:
        (shape, colour), (x, y) = self._looks[who.side], self._spots[who.id]
        size = self._size_of(who)
        if who.status == "in":
            edge = "none" if self._crowded else WHITE
            self.sketch.mark(Style(colour, edge, 1, 8), shape, x, y, size)
        else:
            self.sketch.mark(Style(paler(colour, 0.45), layer=8), "cross", x, y, size * 0.8)
        if asked:
            self.sketch.mark(Style(WHITE, layer=9), "circle", x, y, size * 0.36)
        self._tags.keep_clear((x, y), size * 1.25)
        text, half = f"{self._label(who)} at {point(who.position or (0, 0))}", self._size * 1.3
        self.sketch.tips.append(Tip(x - half, y - half, 2 * half, 2 * half, text, ("who", who.id)))
        self.sketch.lines.append(text)

    def _engagements(self, fighting: list[Combatant]) -> None:
        foes = {who.id: {foe.id for foe in self.state.engaged_with(who)} for who in fighting}
        pairs = [(a, b) for a, b in combinations(fighting, 2) if b.id in foes[a.id]]
        for a, b in pairs:
            line = self._spots[a.id], self._spots[b.id]
            self.sketch.line(ENGAGED if len(pairs) < 9 else ENGAGED._replace(width=2), *line)
            self._tags.lines.append(line)
            self.sketch.lines.append(f"Engaged: {self._label(a)} and {self._label(b)}")
        for who in {one.id: one for pair in pairs for one in pair}.values():
            self.sketch.mark(HALO, "circle", *self._spots[who.id], self._size_of(who) * 1.25 + 3)
        if pairs:
            self._key.append((HALO, "circle", "engaged"))

    def _ring(self, centre: Point, name: str, metres: float) -> Label:
        (x, y), radius = self.at(centre), metres * self.scale
        self.sketch.shape(RING, ring := circle((x, y), radius))
        self._tags.rings += pairwise([*ring, ring[0]])
        text = f"{name} {round(metres, 1):g} m"
        self.sketch.lines.append(f"Ring: {text}")
        return Label(x, y - radius, text, 9, colour=GREY)

    def _path(self, move: Event) -> None:
        who = self.state.combatants[move["actor_id"]]
        colour = paler(self._looks[who.side][1], 0.35)
        style = Style(edge=colour, width=1.4, layer=3, dashed=move["manner"] != "charge")
        is_there = who.id in self._spots and who.position and dist(who.position, move["to"]) < SLACK
        end = self._spots[who.id] if is_there else self.at(move["to"])
        self._arrow(self.at(move["from"]), end, style)
        start = point(move["from"])
        self.sketch.lines.append(f"Path: {self._label(who)}, {move['manner']} from {start}")

    def _proposal(self, fight: Fight, who: Combatant, move: Intent) -> None:
        if not (route := route_of(fight, move)):
            return
        why, end = why_short(fight, move, route), self.at(route.end)
        if route.metres > SLACK:
            self._arrow(self._spots[who.id], end, PROPOSED)
            self.sketch.mark(Style(WHITE, INK, 1.4, 8.5), self._looks[who.side][0], *end, 4.5)
            self._tags.keep_clear(end, 6.5)
            self.sketch.lines.append(f"Proposed: {route.metres:.1f} m to {point(route.end)}")
        text = fitted(f"Moves {route.metres:.1f} m. {why}", self.frame[2] - LEFT, 10)
        self.sketch.write(LEFT, TOP + 5, text, 10)
        if why:
            self.sketch.lines.append(why)

    def _arrow(self, a: Point, b: Point, style: Style) -> None:
        self.sketch.line(style, a, b)
        self._tags.lines.append((a, b))
        if dist(a, b) > 18:
            tip, base = towards(b, a, dist(a, b) / 2 - 4), towards(b, a, dist(a, b) / 2 + 4)
            dx, dy = (tip[1] - base[1]) * 0.42, (base[0] - tip[0]) * 0.42
            head = [tip, (base[0] + dx, base[1] + dy), (base[0] - dx, base[1] - dy)]
            self.sketch.shape(Style(style.edge, layer=style.layer), head)
            self._tags.lines += pairwise([*head, tip])

    def _name(self, who: Combatant, asked: bool) -> None:
        colour = self._looks[who.side][1] if who.status == "in" else GREY
        hasty = self._crowded and not asked
        for room in (110,) if hasty else (110, 50):
            label = Label(*self._spots[who.id], self._label(who, room), 10, "left", colour, asked)
            if box := self._tags.add(label, self._size_of(who) * 1.25, hasty):
                left, top, right, bottom = box
                area = left, top, right - left, bottom - top
                self.sketch.tips.append(Tip(*area, self._label(who), ("who", who.id)))
                return


def _last_paths(node: Node, length: int) -> list[Event]:
    """Return the latest move, however long ago, and the others of the round up to it."""
    events = dropwhile(lambda event: event["kind"] != "move", node.events_back())
    if not (last := next(events, None)):
        return []
    recent = takewhile(lambda event: event["time"] > last["time"] - length, events)
    earlier = [event for event in recent if event["kind"] == "move"]
    return [*reversed(earlier), last]


def _rings(node: Node, proposal: Intent | None) -> list[tuple[str, float]]:
    """Return each distance that the one who is asked can go, as his offers have it."""
    prompt = node.prompt
    offers = prompt.menu.legal() if prompt and prompt.menu else []
    reach = {offer.do: offer.metres for offer in offers if offer.metres and not offer.is_timed}
    if prompt and "go" in reach:
        free = free_move_at(node)
        return [("free", free), ("full", reach["go"])] if reach["go"] > free else [("free", free)]
    # Everyone is asked about retreat each round, and a run's ring would shrink every melee.
    running = proposal and proposal.do == "run"
    return [(do, metres) for do, metres in reach.items() if do != "run" or running]


def _tick(x: float, y: float, metres: int, room: float, align: Align) -> Label:
    text = signed(metres)
    return Label(x, y, text, min(8.5, room / width_of(text, 1)), align, GREY)
