"""Newton's phase rounds (1993): Fire, Charge, Melee and Retreat, each in an order of its own."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from rqnb.engine.options import Option
from rqnb.model.ground import SLACK
from rqnb.model.intent import Intent
from rqnb.model.menu import Menu
from rqnb.model.state import Combatant, Pending, Stage, State
from rqnb.model.terms import Term, total
from rqnb.rules.agenda import Axis
from rqnb.rules.contest import Blow
from rqnb.rules.manoeuvre import Manoeuvre
from rqnb.rules.table import Table

FIRE, CHARGE, MELEE, RETREAT = 41, 51, 61, 71
PHASES = (("fire", FIRE), ("charge", CHARGE), ("melee", MELEE), ("retreat", RETREAT))
"""Each phase and its stage. It opens one stage before, and those who delay go one after."""

GOING = ("flee", "leave", "first aid")


@cache
def phase_of(stage: int) -> str:
    if stage >= Stage.GM_AFTER:
        return "end"
    return next((name for name, at in reversed(PHASES) if stage >= at - 1), "start")


class Phases(Manoeuvre):
    """Time is the round, from 1."""

    system = "phases"
    axis = Axis("round", 1, PHASES)

    melee_order = Option(
        "weapon SR",
        "What goes least first in the Melee phase.",
        among=("weapon SR", "melee SR", "total SR"),
    )
    spells_land = Option(
        "this round",
        "In which round's Fire phase a spell takes effect.",
        among=("this round", "next round"),
    )

    def begin(self, table: Table, changes: Sequence[dict[str, Any]]) -> None:
        table.state.time = 1
        self.schedule(table, "round", None, self.now(table), Stage.ROUND)
        super().begin(table, changes)

    def now(self, table: Table) -> list[Term]:
        return [Term("this round", table.state.time)]

    def longest_fight(self) -> int:
        return self.round_limit - 1

    def clock_terms(self, table: Table, kind: str) -> list[Term]:
        return [Term("round's end", table.state.time + (table.state.stage >= Stage.CLOCK))]

    def rounds_terms(self, table: Table, rounds: int) -> list[Term]:
        return [*self.now(table), Term("more" if rounds > 1 else "next", rounds)]

    def when(self, state: State) -> str:
        return f"Round {state.time}, {phase_of(state.stage).capitalize()}"

    def stamp(self, state: State) -> dict[str, Any]:
        return {"phase": phase_of(state.stage)}

    def on_round(self, table: Table, nobody: None, item: Pending) -> None:
        self.schedule(table, "round", None, self.rounds_terms(table, 1), Stage.ROUND)
        for name, stage in PHASES[1:]:
            self.schedule(table, name + " phase", None, self.now(table), stage - 1)
        self.new_round(table)

    def order_terms(self, who: Combatant, item: Pending) -> list[tuple[str, float, int]]:
        """What settles his place in a phase: labels and figures, with -1 for greatest first."""
        phase, dex = phase_of(item.stage), ("DEX", who.dex, -1)
        late = item.details.get("penalty") or 0
        if phase == "fire":
            return [("penalty", late, 1), dex]
        if phase != "melee":
            # Those who delay go slowest first, so that the faster keeps the last word.
            sign = 1 if item.details.get("delayed") else -1
            return [("MR", self.move_rate(who), sign), ("DEX", who.dex, sign)]
        weapon = who.weapon(item.details["using"]).sr if item.kind == "attack" else 0
        by = self.melee_order
        rank = weapon * (by != "melee SR") + who.melee_sr * (by != "weapon SR") + late
        return [
            ("ambush", int(who.lurking == item.due), -1),
            (
                "aimed" if item.kind == "attack" else "First Aid",
                int(item.kind != "attack" or bool(item.details["aim"])),
                1,
            ),
            ("SR", rank, 1),
            dex,
        ]

    def order(self, state: State, who: Combatant, item: Pending) -> tuple[float, ...]:
        if not item.is_action:
            return super().order(state, who, item)
        return tuple([figure * sign for _, figure, sign in self.order_terms(who, item)])

    def take_turn(
        self, table: Table, kind: str, who: Combatant, stage: int, rounds: int = 0, **details: Any
    ) -> None:
        """Give him a place in a phase, with the reason for it. A phase that has passed is lost."""
        state = table.state
        if not rounds and stage < state.stage - 1:
            table.record("note", who, text=f"The {phase_of(stage).capitalize()} phase has passed.")
            return
        terms = self.rounds_terms(table, rounds) if rounds else self.now(table)
        draft = Pending(total(terms), stage, 0, 0, kind, who.id, (), details)
        flags = ("ambush", "aimed", "First Aid")
        why = [
            label if label in flags else f"{label} {figure:g}"
            for label, figure, _ in self.order_terms(who, draft)
            if figure or label == "SR"
        ]
        details |= {"in_phase": phase_of(stage), "why": why}
        put = self.schedule if details.get("turn") else self.wind_up
        put(table, kind, who, terms, stage, **details)

    def conclude(
        self, table: Table, who: Combatant, item: Pending, outcome: str, **fields: Any
    ) -> None:
        delayed = ["delayed"] * bool(item.details.get("delayed"))
        super().conclude(table, who, item, outcome, why=delayed + item.details["why"], **fields)

    def plan(self, table: Table, who: Combatant, intent: Intent) -> None:
        stated = table.state.actions_of(who)
        self.cancel(
            table, [i for i in stated if not (i.details.get("turn") or i.details.get("paid"))]
        )
        details = self.details_of(intent)
        if intent.do in ("attack", "shoot", "cast"):
            details["penalty"] = total(self.penalty_terms(who))
        if intent.do == "attack":
            self.take_turn(table, "attack", who, MELEE, **details)
        elif intent.do == "shoot":
            ready = self.is_ready(who.weapon(details["using"])) or self.in_ambush(table, who)
            self.take_turn(table, "fire" if ready else "load", who, FIRE, **details)
        elif intent.do == "cast" and self.spells_land == "next round":
            who.used["missile"] = 0
            self.take_turn(table, "cast", who, FIRE, 1, paid=True, **details)
        elif intent.do == "cast":
            self.take_turn(table, "cast", who, FIRE, **details)
        elif intent.do == "first aid" and who.status == "left":
            self.take_turn(table, "first aid", who, MELEE, **details)

    def postpone(self, table: Table, who: Combatant, penalty: Term) -> None:
        """There is no clock to push, so he goes later within his phase."""
        actions = [item for item in table.state.actions_of(who) if "penalty" in item.details]
        if not actions:
            who.penalties += (penalty,)
        for item in actions[:1]:
            self.restate(table, who, item, penalty=item.details["penalty"] + penalty.value)

    def restate(self, table: Table, who: Combatant, item: Pending, **changes: Any) -> None:
        table.state.agenda.remove(item)
        rounds = item.due - table.state.time
        self.take_turn(table, item.kind, who, item.stage, rounds, **item.details | changes)

    def on_retarget(self, table: Table, who: Combatant, entry: Pending) -> None:
        for item in table.state.actions_of(who):
            if "using" in item.details and item.kind != "first aid":
                self.find_target(table, who, item)

    def find_target(self, table: Table, who: Combatant, item: Pending) -> None:
        """Turn a blow or shot on another, or give it up, if its own target is not to be had."""
        state = table.state
        among = self.possible_targets(table, who, item)
        if item.kind == "attack" and state.stage >= MELEE - 1:
            among = [foe.id for foe in self.engaged_with(state, who) if foe.id in among]
        if item.details["target"] in among:
            return
        target = self.choose_target(table, who, among) if item.kind != "cast" else None
        if target:
            self.restate(table, who, item, **self.turned(state, item, target))
        else:
            self.cancel(table, [item])

    def on_charge_phase(self, table: Table, nobody: None, item: Pending) -> None:
        for who in table.state.combatants.values():
            if who.status == "in" and not self.engaged_with(table.state, who):
                self.take_turn(table, "charge", who, CHARGE, turn=True)

    def on_melee_phase(self, table: Table, nobody: None, item: Pending) -> None:
        state = table.state
        for who in state.combatants.values():
            for blow in state.pending("attack", who):
                self.find_target(table, who, blow)
            if "missile" in who.used and who.status == "in" and self.spare_actions(state, who) > 0:
                self.follow_with_blow(table, who)

    def follow_with_blow(self, table: Table, who: Combatant) -> None:
        """After a shot or a spell, his second action may be a blow at someone next to him."""
        offers = self.menu(table, who).legal("attack")
        near = [foe.id for foe in self.engaged_with(table.state, who)]
        if offers and not table.state.pending("attack", who):  # noqa: SIM102
            if target := self.choose_target(table, who, near, optional=True):
                details = self.details_of(Intent("attack", (target,), offers[0].using))
                self.take_turn(table, "attack", who, MELEE, penalty=0, **details)

    def on_retreat_phase(self, table: Table, nobody: None, item: Pending) -> None:
        for who in table.state.combatants.values():
            if who.status == "in":
                self.take_turn(table, "retreat", who, RETREAT, turn=True)

    def blow_of(self, table: Table, item: Pending) -> Blow:
        blow = super().blow_of(table, item)
        blow.charging = bool(blow.attacker.heading and blow.attacker.met)
        return blow

    def on_charge(self, table: Table, who: Combatant, item: Pending) -> None:
        menu = self.charge_menu(table.state, who, not item.details.get("delayed"))
        self.make_move(table, who, item, "move", menu)

    def on_retreat(self, table: Table, who: Combatant, item: Pending) -> None:
        if self.must_overrun(who):
            self.conclude(table, who, item, "overrun", metres=self.overrun(table, who))
            return
        menu = self.retreat_menu(table.state, who, not item.details.get("delayed"))
        ran = self.make_move(table, who, item, "retreat", menu) == "run"
        if ran and who.intent and who.intent.do in GOING and self.gets_away(table.state, who):
            self.take_out(table, who, "fled" if who.intent.do == "flee" else "left")

    def make_move(
        self, table: Table, who: Combatant, item: Pending, purpose: str, menu: Menu
    ) -> str:
        state = table.state
        about: dict[str, Any] = {
            "free": self.free_move(who),
            "rates": {one.id: self.move_rate(one) for one in (who, *state.foes(who))},
            "terrain": self.terrain,
            "outpace_by": self.outpace_by,
            "routine": bool(purpose == "move" and self.engaged_with(state, who)),
        }
        move: Intent = table.choose(who, purpose, lambda: menu, **about)
        if move.do == "delay":
            table.record("delay", who)
            self.take_turn(table, item.kind, who, item.stage + 1, turn=True, delayed=True)
            return move.do
        route = (
            None if move.do == "hold" else self.route(state, who, move, menu.offer_for(move).metres)
        )
        if not route or route.metres < SLACK:
            self.conclude(table, who, item, "hold")
            return "hold"
        {"retreat": self.retreat, "run": self.run}.get(move.do, self.charge)(table, who, route)
        self.conclude(table, who, item, move.do, metres=route.metres)
        return move.do
