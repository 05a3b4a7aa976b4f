"""Newton's phase rounds: Fire, Charge, Melee and Retreat, each in an order of its own."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any

from rqnb.engine.action import Action, Deed, details_of
from rqnb.engine.agenda import cancel, schedule
from rqnb.engine.clock import Axis, Handler
from rqnb.engine.options import Option
from rqnb.engine.table import About
from rqnb.model.ground import SLACK
from rqnb.model.intent import Intent
from rqnb.model.state import Combatant, Details, Pending, Stage, State
from rqnb.model.terms import Term, total
from rqnb.rules.newton import movement, riding
from rqnb.rules.newton.movement import Movement, MoveMenu
from rqnb.rules.rq3 import intents
from rqnb.rules.rq3.acting import conclude
from rqnb.rules.rq3.rounds import RoundClock, choose_target, is_ready, may_be_turned, turned
from rqnb.rules.rq3.several_attacks import blows_of, is_in_turn

if TYPE_CHECKING:
    from rqnb.rules.rq3.table import Table

FIRE, CHARGE, MELEE, RETREAT = 41, 51, 61, 71
PHASES = (("fire", FIRE), ("charge", CHARGE), ("melee", MELEE), ("retreat", RETREAT))
"""Each phase and its stage. It opens one stage before, and those who delay go one after."""
RANKS_IN_A_ROUND = 10


@cache
def phase_of(stage: int) -> str:
    if stage >= Stage.GM_AFTER:
        return "end"
    return next((name for name, at in reversed(PHASES) if stage >= at - 1), "start")


def standing(rules: PhaseRounds, who: Combatant, item: Pending) -> tuple[float, ...]:
    """What settles his place in a phase, the least going first."""
    details = item.details
    if "turn" in details:
        # Those who delay go slowest first, so that the faster keeps the last word.
        sign = 1 if "delayed" in details else -1
        return sign * rules.move_rate(who), sign * who.dex
    late = details.get("penalty") or 0
    if item.stage == FIRE:
        return late, -who.dex
    weapon = who.weapon(str(details["using"])).sr if "strikes" in details else 0
    by = rules.melee_order
    rank = weapon * (by != "melee SR") + who.melee_sr * (by != "weapon SR") + late
    last = "penalty" not in details or ("strikes" in details and bool(details["aim"]))
    return -(who.lurking == item.due), last, rank, -who.dex


def reasons(table: Table, rules: PhaseRounds, who: Combatant, item: Pending) -> list[str]:
    """His `standing`, in words."""
    *figures, dex = standing(rules, who, item)
    if "turn" in item.details:
        words = [f"MR {abs(figures[0]):g}"] * bool(figures[0])
    elif item.stage == FIRE:
        words = [f"penalty {figures[0]:g}"] * bool(figures[0])
    else:
        action = table.in_force.by_step[item.kind]
        last = "aimed" if action.strikes else action.noun("", None, None)
        words = ["ambush"] * bool(figures[0]) + [last] * bool(figures[1]) + [f"SR {figures[2]:g}"]
    return [*words, f"DEX {abs(dex):g}"]


class PhaseClock(RoundClock):
    """Time is the round, from 1."""

    rules: PhaseRounds

    def now(self, state: State) -> list[Term]:
        return [Term("this round", state.time)]

    def when(self, state: State) -> str:
        return f"Round {state.time}, {phase_of(state.stage).capitalize()}"

    def stamp(self, state: State) -> dict[str, Any]:
        return {"phase": phase_of(state.stage)}

    def round_length(self) -> int:
        return 1

    def longest_fight(self) -> int:
        return self.rules.round_limit - 1

    def rounds_terms(self, state: State, rounds: int) -> list[Term]:
        return [*self.now(state), Term("more" if rounds > 1 else "next", rounds)]

    def effect_terms(self, state: State, who: Combatant, rounds: int) -> list[Term]:
        """This round is the first of them while its blows are to come, unless he has just shot."""
        has_shot = any(
            item.owner == who.id and "strikes" in item.details for item in state.underway
        )
        if state.stage < MELEE and not has_shot:
            rounds -= 1
        return self.rounds_terms(state, rounds) if rounds > 0 else self.now(state)

    def ranks_terms(self, state: State, ranks: int) -> list[Term]:
        rounds = max(ranks // RANKS_IN_A_ROUND, state.stage >= Stage.CLOCK)
        return self.rounds_terms(state, int(rounds)) if rounds else self.now(state)

    def begin(self, table: Table) -> None:
        table.state.time = 1
        schedule(table.state, "round", None, self.now(table.state), Stage.ROUND)

    def handlers(self) -> dict[str, Handler]:
        return {
            "round": self.round_starts,
            "retarget": self.retargets,
            "charge phase": self.charge_phase,
            "charge": self.charges,
            "melee phase": self.melee_phase,
            "retreat phase": self.retreat_phase,
            "retreat": self.retreats,
        }

    def place(self, state: State, who: Combatant) -> None:
        who.position = who.position or movement.place_engaged(state, who)

    def round_starts(self, table: Table, nobody: None, item: Pending) -> None:
        state = table.state
        schedule(state, "round", None, self.rounds_terms(state, 1), Stage.ROUND)
        for name, stage in PHASES[1:]:
            schedule(state, name + " phase", None, self.now(state), stage - 1)
        self.new_round(table)

    # Intents.

    def plan(self, table: Table, who: Combatant, intent: Intent, action: Action) -> None:
        state, timing = table.state, action.timing
        stated = state.actions_of(who)
        cancel(table, [i for i in stated if "turn" not in i.details and "paid" not in i.details])
        details = details_of(intent, strikes=action.strikes)
        if timing == "outside" and who.status == "left":
            self.take_turn(table, action.step, who, MELEE, details)
        if timing in ("exit", "outside", "none"):
            return
        details["penalty"] = total(action.extra_terms(table, who) + intents.penalty_terms(who))
        if timing == "shot" and not (
            is_ready(who.weapon(str(intent.weapon))) or state.in_ambush(who)
        ):
            del details["strikes"]
            self.take_turn(table, "load", who, FIRE, details | {"do": intent.do})
        elif timing == "spell" and self.rules.spells_land == "next round":
            who.used[str(action.cost)] = 0
            self.take_turn(table, action.step, who, FIRE, details | {"paid": True}, rounds=1)
        elif timing == "blow":
            self.plan_blows(table, action.step, who, intent, details["penalty"])
        else:
            stage = FIRE if timing in ("shot", "spell") else MELEE
            self.take_turn(table, action.step, who, stage, details)

    def plan_blows(
        self, table: Table, kind: str, who: Combatant, intent: Intent, penalty: int
    ) -> None:
        """One blow, or else each of his several attacks in its own place in the Melee phase."""
        if not is_in_turn(who, intent):
            blow = details_of(intent, strikes=True)
            self.take_turn(table, kind, who, MELEE, blow | {"penalty": penalty})
            return
        for blow in blows_of(self.rules, who, intent):
            self.take_turn(table, kind, who, MELEE, blow | {"penalty": penalty})
            if table.state.stage - 1 > MELEE:
                break  # The phase has passed, which needs saying only once.
        self.line_up(table.state, who)

    def line_up(self, state: State, who: Combatant) -> None:
        """Only his first entry is weighed against other people's, so his quickest must be first."""
        blows = [item for item in state.actions_of(who) if "in_turn" in item.details]
        blows.sort(key=lambda item: (self.rules.order(state, who, item), item.details["nth"]))
        for item in blows[1:]:
            state.agenda.remove(item)
            schedule(state, item.kind, who, item.terms, item.stage, item.details)

    def take_turn(
        self, table: Table, kind: str, who: Combatant, stage: int, details: Details, rounds: int = 0
    ) -> None:
        """Give him a place in a phase, with the reason for it. A phase that has passed is lost."""
        state = table.state
        if not rounds and stage < state.stage - 1:
            table.record("note", who, text=f"The {phase_of(stage).capitalize()} phase has passed.")
            return
        terms = self.rounds_terms(state, rounds) if rounds else self.now(state)
        item = schedule(state, kind, who, terms, stage, details)
        details["in_phase"] = phase_of(stage)
        details["why"] = reasons(table, self.rules, who, item)
        if "turn" not in details:
            table.record("schedule", who, item=item)

    def restate(self, table: Table, who: Combatant, item: Pending, changes: Details) -> None:
        table.state.agenda.remove(item)
        rounds = item.due - table.state.time
        self.take_turn(table, item.kind, who, item.stage, item.details | changes, rounds)

    def postpone(self, table: Table, who: Combatant, penalty: Term) -> None:
        """There is no clock to push, so he goes later within his phase."""
        actions = [item for item in table.state.actions_of(who) if "penalty" in item.details]
        if not actions:
            who.penalties += (penalty,)
        # His several attacks are one action, and are put back together.
        for item in actions if actions and "in_turn" in actions[0].details else actions[:1]:
            self.restate(table, who, item, {"penalty": item.details["penalty"] + penalty.value})

    def concluded(self, who: Combatant, item: Pending, cost: str | None) -> dict[str, Any]:
        super().concluded(who, item, cost)
        if "why" not in item.details:
            return {}
        return {"why": ["delayed"] * ("delayed" in item.details) + item.details["why"]}

    def pursue(self, table: Table, who: Combatant, item: Pending) -> None:
        self.rethink(table, who)

    def retargets(self, table: Table, who: Combatant, entry: Pending) -> None:
        items = [one for one in table.state.actions_of(who) if intents.can_be_spoilt(table, one)]
        self.find_targets(table, who, items)

    def find_targets(self, table: Table, who: Combatant, items: list[Pending]) -> None:
        chosen = None
        for item in items:
            chosen = self.find_target(table, who, item, chosen) or chosen
        if chosen and len(items) > 1:
            self.line_up(table.state, who)

    def find_target(
        self, table: Table, who: Combatant, item: Pending, chosen: str | None
    ) -> str | None:
        """Turn a blow or shot on another, or give it up, if its own target is not to be had.

        `chosen` is whom his blow before it was turned on. Gives whom this one is.
        """
        state, near = table.state, None
        if item.stage == MELEE and "strikes" in item.details and state.stage >= MELEE - 1:
            near = [foe.id for foe in state.engaged_with(who)]
        at_hand = near is None or item.details["target"] in near
        if at_hand and not intents.is_spoilt(table, who, item):
            return None
        turnable = may_be_turned(item) and near != []
        among = intents.possible_targets(table, who, item) if turnable else []
        among = [id for id in among if near is None or id in near]
        if target := chosen if chosen in among else choose_target(table, who, among):
            self.restate(table, who, item, turned(state, item, target))
        else:
            cancel(table, [item])
        return target

    # The phases.

    def charge_phase(self, table: Table, nobody: None, item: Pending) -> None:
        for who in table.state.combatants.values():
            if who.status == "in" and not table.state.engaged_with(who):
                self.take_turn(table, "charge", who, CHARGE, {"turn": True})

    def charges(self, table: Table, who: Combatant, item: Pending) -> None:
        self.make_move(table, who, item, "move", routine=bool(table.state.engaged_with(who)))

    def melee_phase(self, table: Table, nobody: None, item: Pending) -> None:
        state = table.state
        blows: dict[str | None, list[Pending]] = {}
        for one in filter(_is_blow, state.agenda):
            blows.setdefault(one.owner, []).append(one)
        for who in state.combatants.values():
            if who.id in blows:
                self.find_targets(table, who, blows[who.id])
            if "missile" in who.used and who.status == "in":
                self.follow_with_blow(table, who)

    def follow_with_blow(self, table: Table, who: Combatant) -> None:
        """After a shot or a spell, his second action may be a blow at someone next to him."""
        state = table.state
        near = [foe.id for foe in state.engaged_with(who)]
        if not near or any(map(_is_blow, state.actions_of(who))):
            return
        offers = [one for one in intents.IntentMenu(table, who).of("attack") if not one.why_not]
        spare = offers and self.spare_actions(who, self.committed(state, who)) > 0
        if spare and (target := choose_target(table, who, near, optional=True)):
            self.plan_blows(table, "attack", who, Intent("attack", (target,), offers[0].using), 0)

    def approach(self, table: Table, deed: Deed) -> bool:
        return riding.has_charged(deed.who)

    def retreat_phase(self, table: Table, nobody: None, item: Pending) -> None:
        for who in table.state.combatants.values():
            if who.status == "in":
                self.take_turn(table, "retreat", who, RETREAT, {"turn": True})

    def retreats(self, table: Table, who: Combatant, item: Pending) -> None:
        if riding.must_overrun(self.rules, who):
            conclude(
                table, who, item, "overrun", {"metres": riding.overrun(table, self.rules, who)}
            )
            return
        ran, in_force = self.make_move(table, who, item, "retreat") == "run", table.in_force
        if ran and who.intent and in_force.is_going(who) and self.rules.gets_away(table.state, who):
            action = in_force.actions[who.intent.do]
            action = action if action.timing == "exit" else in_force.actions["leave"]
            deed = Deed(action.do, who, None, item, outcome="away")
            table.tell("before_action", deed)
            action.resolve(table, deed)
            table.tell("after_action", deed)

    def make_move(
        self, table: Table, who: Combatant, item: Pending, purpose: str, routine: bool = False
    ) -> str:
        rules, state = self.rules, table.state
        menu = MoveMenu(rules, state, who, purpose == "move", "delayed" not in item.details)
        about: About = {"routine": routine}
        about["free"] = rules.free_move(who)
        move: Intent = table.source.decide(state, who, purpose, menu, about)
        if move.do == "delay":
            table.record("delay", who)
            self.take_turn(table, item.kind, who, item.stage + 1, {"turn": True, "delayed": True})
            return move.do
        if move.do != "hold":
            way = movement.route(rules, state, who, move, menu.whole().offer_for(move).metres)
            if way.metres >= SLACK:
                movement.follow(table, rules, who, move.do, way)
                conclude(table, who, item, move.do, {"metres": way.metres})
                return move.do
        conclude(table, who, item, "hold", {})
        return "hold"


def _is_blow(item: Pending) -> bool:
    return item.stage == MELEE and "strikes" in item.details


class PhaseRounds(Movement):
    axis = Axis("round", 1, PHASES)
    __clock__ = PhaseClock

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

    def clock_terms(self, table: Table, kind: str) -> list[Term]:
        return [Term("round's end", table.state.time + (table.state.stage >= Stage.CLOCK))]

    def order(self, state: State, who: Combatant, item: Pending) -> tuple[float, ...]:
        return standing(self, who, item) if item.is_action else super().order(state, who, item)
