"""Newton's movement: what each may do in the Charge and Retreat phases, and where it ends."""

from math import cos, dist, pi, sin
from typing import NamedTuple

from rqnb.engine.options import Option
from rqnb.model.character import Point
from rqnb.model.ground import REACH, SLACK, first_contact, middle, towards
from rqnb.model.intent import Intent
from rqnb.model.menu import Menu, Offer
from rqnb.model.state import Combatant, State
from rqnb.rules.rounds import Rounds
from rqnb.rules.table import Table

HOLD = Offer("hold")


class Route(NamedTuple):
    """Where a move heads for, where it stops, and the foe who stops it."""

    goal: Point
    end: Point
    metres: float
    met: Combatant | None


def place(who: Combatant) -> Point:
    return who.position or (0.0, 0.0)


class Manoeuvre(Rounds):
    terrain = Option(3, "Move Rate times this is the metres covered in a round.", between=(1, 20))
    outpace_by = Option(4, "The lead in Move Rate that lets one charge after a retreat.")

    def move_rate(self, who: Combatant) -> float:
        return self.pace(who) + 5

    def full_move(self, who: Combatant) -> float:
        """One who is on the ground can only crawl, as far as a retreat."""
        return self.retreat_move(who) if self.is_prone(who) else self.move_rate(who) * self.terrain

    def free_move(self, who: Combatant) -> float:
        """How far he can go without it taking an action. A rider's mount does all the moving."""
        full = self.full_move(who)
        return full if self.mount_of(who) else min(full, self.move_rate(who))

    def retreat_move(self, who: Combatant) -> float:
        return self.move_rate(who) / 3

    def engaged_with(self, state: State, who: Combatant) -> list[Combatant]:
        return [foe for foe in state.foes(who) if who.distance_to(foe) <= REACH + SLACK]

    def enter(self, table: Table, who: Combatant) -> None:
        who.position = who.position or self.place_engaged(table.state, who)
        super().enter(table, who)

    def place_engaged(self, state: State, who: Combatant) -> Point:
        """A place for one who was given none: on a ring so small that all on it are adjacent."""
        sides = list(dict.fromkeys(one.side for one in state.combatants.values()))
        everyone = sorted(state.combatants.values(), key=lambda one: sides.index(one.side))
        angle = 2 * pi * (everyone.index(who) + 0.5) / len(everyone) + pi / 2
        on_ring = cos(angle) * REACH / 2, sin(angle) * REACH / 2
        foes = [
            one.position
            for one in everyone
            if one.position and one.side != who.side and one.status in ("in", "coming")
        ]
        if not foes or any(dist(on_ring, foe) <= REACH + SLACK for foe in foes):
            return on_ring
        x, y = min(foes, key=lambda foe: dist(foe, on_ring))
        return x + cos(angle) * REACH, y + sin(angle) * REACH

    def charge_menu(self, state: State, who: Combatant, may_delay: bool) -> Menu:
        foes = tuple(foe.id for foe in state.foes(who))
        barred = "retreated last round" if who.no_charge_in == state.time else ""
        barred = "engaged" if self.engaged_with(state, who) else barred
        far = self.spare_actions(state, who) > 0
        metres = self.full_move(who) if far else self.free_move(who)
        alone = barred or ("" if foes else "no foe is here")
        offers = (
            HOLD,
            Offer("charge", targets=foes, most_targets=1, why_not=alone, metres=metres),
            Offer("keep distance", targets=foes, most_targets=1, why_not=alone, metres=metres),
            Offer("go", why_not=barred, metres=metres),
            Offer("delay", why_not=barred or ("" if may_delay else "delayed already")),
        )
        return Menu(offers, ())

    def retreat_menu(self, state: State, who: Combatant, may_delay: bool) -> Menu:
        acted = [action for action in who.used if action not in ("parry", "dodge")]
        stuck = "acted this round" if acted or who.heading else ""
        offers = (
            HOLD,
            Offer("retreat", metres=self.retreat_move(who)),
            Offer("run", why_not=stuck, metres=self.full_move(who)),
            Offer("delay", why_not="" if may_delay else "delayed already"),
        )
        return Menu(offers, ())

    def route(self, state: State, who: Combatant, move: Intent, most: float) -> Route:
        """A straight line of at most so many metres, which stops on first coming next to a foe."""
        start, foes = place(who), state.foes(who)
        metres = most if move.metres is None else move.metres
        if move.to or move.do == "charge":
            aim = move.to or place(state.combatants[move.targets[0]])
            goal = towards(start, aim, min(metres, dist(start, aim)))
        else:
            goal = self.away(state, who, move, metres)
        stops = []
        for foe in foes:
            # He may pull away from one whom he is already next to, but not walk through him.
            near = who.distance_to(foe)
            within = REACH if near > REACH + SLACK else near / 2
            if (along := first_contact(start, goal, place(foe), within)) is not None and near:
                stops.append((along, foe.id not in move.targets, foe.seat, foe))
        if not stops:
            return Route(goal, goal, dist(start, goal), None)
        along, _, _, met = min(stops)
        return Route(goal, towards(start, goal, along), along, met)

    def away(self, state: State, who: Combatant, move: Intent, metres: float) -> Point:
        """Straight away from the foe named, else from those at his elbow, else from the nearest."""
        feared = [state.combatants[id] for id in move.targets] or self.left_behind(state, who)
        danger = middle([place(foe) for foe in feared] or [place(who)])
        if dist(danger, place(who)) < SLACK and feared:
            # Hemmed in from both sides, he slips out sideways.
            (x, y), (fx, fy) = place(who), place(feared[0])
            danger = x + fy - y, y + x - fx
        return towards(place(who), danger, -metres)

    def left_behind(self, state: State, who: Combatant) -> list[Combatant]:
        nearest = sorted(state.foes(who), key=who.distance_to)[:1]
        return self.engaged_with(state, who) or nearest

    def charge(self, table: Table, who: Combatant, route: Route) -> None:
        start = place(who)
        if route.metres > self.free_move(who) + SLACK:
            who.used["move"] = 0
        self.walk(table, who, route.end, "charge", route.met)
        x, y = (route.end[0] - start[0]) / route.metres, (route.end[1] - start[1]) / route.metres
        who.heading, who.met = (x, y), bool(route.met)

    def retreat(self, table: Table, who: Combatant, route: Route) -> None:
        state = table.state
        lead = [self.move_rate(who) - self.move_rate(foe) for foe in self.left_behind(state, who)]
        if min(lead, default=self.outpace_by) < self.outpace_by:
            who.no_charge_in = state.time + 1
        self.walk(table, who, route.end, "retreat", route.met)

    def run(self, table: Table, who: Combatant, route: Route) -> None:
        self.walk(table, who, route.end, "run", route.met)

    def gets_away(self, state: State, who: Combatant) -> bool:
        """A runner is clear unless a foe is at his side, or a faster one is after him."""
        return not self.engaged_with(state, who) and not any(
            foe.intent and foe.intent.do == "attack" and who.id in foe.intent.targets
            for foe in state.foes(who)
            if self.full_move(foe) > self.full_move(who)
        )

    def must_overrun(self, who: Combatant) -> bool:
        return bool(who.heading and who.met and self.mount_of(who))

    def overrun(self, table: Table, who: Combatant) -> float:
        (x, y), (dx, dy), metres = place(who), who.heading or (0, 0), self.move_rate(who)
        self.walk(table, who, (x + dx * metres, y + dy * metres), "overrun")
        return metres
