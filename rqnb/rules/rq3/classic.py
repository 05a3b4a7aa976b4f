"""RuneQuest 3's own round of 10 strike ranks: the baseline that both authors wrote against."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from rqnb.engine.action import Action, details_of
from rqnb.engine.agenda import cancel, schedule
from rqnb.engine.clock import Axis, Handler
from rqnb.engine.options import Option
from rqnb.model.blow import Blow
from rqnb.model.catalogue import average_of
from rqnb.model.character import Weapon
from rqnb.model.ground import REACH, SLACK, towards
from rqnb.model.intent import Intent
from rqnb.model.state import Combatant, Details, Pending, Stage, State
from rqnb.model.terms import Term, total
from rqnb.rules.rq3 import intents
from rqnb.rules.rq3.acting import conclude
from rqnb.rules.rq3.riding import mount_of, pace, walk
from rqnb.rules.rq3.rounds import (
    RoundClock,
    Rounds,
    choose_target,
    is_ready,
    may_be_turned,
    turned,
)
from rqnb.rules.rq3.several_attacks import blows_of
from rqnb.rules.rq3.strike_ranks import AMBUSH, StrikeRankClock, StrikeRanks

if TYPE_CHECKING:
    from rqnb.rules.rq3.table import Table

ROUND = 10
LEAST_SHARE = 50
"""A skill may be split only into parts of at least this much (recalled)."""


def round_of(time: int) -> int:
    return max(1, (time + ROUND - 1) // ROUND)


def round_end(state: State) -> int:
    return round_of(state.time) * ROUND


def to_round_end(state: State, terms: list[Term], label: str) -> list[Term]:
    return [*terms, Term(label, max(0, round_end(state) - total(terms)))]


def parry_shares(blow: Blow, weapon: Weapon) -> int:
    """A parry of 100% or more is split among those who threaten him when he first uses it."""
    if f"parry {weapon.name}" in blow.defender.used:
        return blow.defender.parry_shares
    most = (weapon.parry or 0) // LEAST_SHARE
    return min(blow.threats, most) if most > 1 else 1


class ClassicClock(RoundClock, StrikeRankClock):
    """Time counts on through the rounds: SR 6 of round 2 is 16."""

    rules: ClassicRound

    def when(self, state: State) -> str:
        number = round_of(state.time)
        return f"Round {number}, SR {state.time - (number - 1) * ROUND}"

    def stamp(self, state: State) -> dict[str, Any]:
        return {"round": round_of(state.time)}

    def round_length(self) -> int:
        return ROUND

    def longest_fight(self) -> int:
        return self.rules.round_limit * ROUND

    def effect_terms(self, state: State, who: Combatant, rounds: int) -> list[Term]:
        """This strike rank is the first that it covers, if a blow by or at him is to fall on it."""
        now, length = self.rounds_terms(state, rounds)
        for item in state.agenda:
            is_due = item.due == state.time and "strikes" in item.details
            if rounds and is_due and who.id in (item.owner, item.details["target"]):
                return [now, length._replace(value=length.value - 1)]
        return [now, length]

    def begin(self, table: Table) -> None:
        schedule(table.state, "round", None, [Term("round 2", ROUND + 1)], Stage.ROUND)

    def handlers(self) -> dict[str, Handler]:
        return {"round": self.round_starts, "advance": self.advances, "retarget": self.retargets}

    def round_starts(self, table: Table, nobody: None, item: Pending) -> None:
        terms = [*self.now(table.state), Term("round", ROUND)]
        schedule(table.state, "round", None, terms, Stage.ROUND)
        self.new_round(table)

    def may_ask(self, table: Table, who: Combatant) -> bool:
        state = table.state
        too_late = state.time and not state.time % ROUND and not state.in_ambush(who)
        runs_on = not who.planned and any(_is_spell(table, i.kind) for i in state.actions_of(who))
        return not (too_late or runs_on)

    def most_blows(self, state: State, who: Combatant, weapon: Weapon) -> int:
        return max(1, (weapon.attack or 0) // LEAST_SHARE)

    def wind_up(
        self,
        table: Table,
        kind: str,
        who: Combatant,
        terms: Sequence[Term],
        details: Details,
        stage: int = Stage.ACTION,
    ) -> Pending:
        """Only a spell may run on into the next round."""
        if total(terms) <= round_end(table.state) or _is_spell(table, kind):
            return super().wind_up(table, kind, who, terms, details, stage)
        lost = Pending(total(terms), stage, 0, 0, kind, who.id, tuple(terms), details)
        table.record("too late", who, item=lost)
        return lost

    def start_terms(self, state: State, who: Combatant) -> list[Term]:
        """What his wind-up counts from: the round's start, unless he comes late or thinks again."""
        start = round_end(state) - ROUND
        if who.planned:
            terms = [*self.now(state), Term("change of intent", self.rules.change_takes)]
        elif start and state.time == start + 1 and who.intent:
            terms = [Term("round's start", start)]
        else:
            terms = self.now(state)
        who.planned = True
        return terms

    def plan(self, table: Table, who: Combatant, intent: Intent, action: Action) -> None:
        state, details, old = table.state, details_of(intent), who.intent
        pending, unchanged = state.actions_of(who), (intent.do, intent.targets, details)
        if pending and old and (old.do, old.targets, details_of(old)) == unchanged:
            return
        cancel(table, pending)
        start = self.start_terms(state, who)
        if action.timing == "none":
            return
        quick = [*start, Term("DEX SR", who.dex_sr)]
        late = action.extra_terms(table, who) + intents.penalty_terms(who)
        if action.timing == "blow":
            self.plan_blows(table, who, intent, action.step, start, late)
        elif action.timing == "shot":
            self.plan_shots(table, who, intent, action.step, quick + late)
        elif action.timing == "outside" and who.status == "left":
            terms = to_round_end(state, self.now(state), action.noun("", None, None))
            self.wind_up(table, action.step, who, terms, details)
        else:
            points = [Term("magic points", intent.points)] if intent.points else []
            kind = "leave" if action.timing == "outside" else action.step
            self.wind_up(table, kind, who, quick + points + late, details)

    def plan_blows(
        self,
        table: Table,
        who: Combatant,
        intent: Intent,
        kind: str,
        start: list[Term],
        late: list[Term],
    ) -> None:
        rules, state, blows = self.rules, table.state, blows_of(self.rules, who, intent)
        weapon = who.weapon(str(blows[0]["using"]))
        targets = [state.combatants[str(blow["target"])] for blow in blows]
        closing = rules.movement_terms(who, who, targets[0])
        if state.in_ambush(who):
            terms = [*self.now(state), AMBUSH, *late]
        elif closing and (mount := mount_of(rules, who)):
            quickness = Term("DEX SR", rules.dex_sr(average_of(mount, rules.__known__)["dex"]))
            terms = [*start, quickness, *closing, Term("weapon SR", weapon.sr), *late]
        else:
            terms = [*start, *rules.attack_terms(table, who, weapon), *closing, *late]
        if closing and total(terms) > round_end(state):
            terms = to_round_end(state, [*start, Term("DEX SR", who.dex_sr), *late], "movement")
            run: Details = {"target": targets[0].id, "using": None, "closing": terms[-1].value}
            self.wind_up(table, "advance", who, terms, run)
            return
        if intent.aim and not state.in_ambush(who):
            terms = to_round_end(state, terms, "aim")
        for index, target in enumerate(targets):
            if index:
                closing = rules.movement_terms(who, targets[index - 1], target)
                terms = [Term("blow before", total(terms)), Term("split", rules.split_takes)]
                terms += closing
            self.wind_up(table, kind, who, terms, blows[index] | {"closing": total(closing)})

    def advances(self, table: Table, who: Combatant, item: Pending) -> None:
        """Too far off to strike this round, he does nothing but run, which doubles his pace."""
        target = table.state.combatants[str(item.details["target"])]
        most = 2 * item.details["closing"] * pace(self.rules, who)
        metres = min(most, who.distance_to(target) - REACH)
        if metres > SLACK and who.position and target.position:
            walk(table, who, towards(who.position, target.position, metres), "charge")
        conclude(table, who, item, "is over", {})

    def plan_shots(
        self, table: Table, who: Combatant, intent: Intent, kind: str, terms: list[Term]
    ) -> None:
        state, weapon = table.state, who.weapon(str(intent.weapon))
        if state.in_ambush(who):
            terms = [*self.now(state), AMBUSH]
        elif not is_ready(weapon):
            terms = to_round_end(state, terms, "loading")
            self.wind_up(table, "load", who, terms, details_of(intent) | {"do": intent.do})
            return
        elif intent.aim:
            terms = to_round_end(state, terms, "aim")
        details = details_of(intent, strikes=True)
        self.wind_up(table, kind, who, terms, details)
        again = [Term("readying", self.rules.ready_takes), Term("DEX SR", who.dex_sr)]
        while not weapon.rounds_per_shot and total(terms + again) <= round_end(state):
            terms = [Term("shot before", total(terms)), *again]
            self.wind_up(table, kind, who, terms, details)

    def carry_on(self, table: Table, who: Combatant, item: Pending) -> None:
        if not who.planned and _is_spell(table, item.kind):
            who.intent = None
            intents.ask(table, who)

    def retargets(self, table: Table, who: Combatant, entry: Pending) -> None:
        """A blow or shot whose target is gone may go to another, at the cost of the change."""
        state, chosen = table.state, None
        for item in state.actions_of(who):
            if not intents.is_spoilt(table, who, item):
                continue
            among = intents.possible_targets(table, who, item) if may_be_turned(item) else []
            if "nth" in item.details:
                among = [foe.id for foe in state.engaged_with(who) if foe.id in among]
            chosen = chosen if chosen in among else choose_target(table, who, among)
            if not chosen:
                cancel(table, [item])
                continue
            change = [Term("change of target", self.rules.change_takes)] * (item.kind != "load")
            self.move_action(table, who, item, [*item.terms, *change], turned(state, item, chosen))

    def defence_action(self, blow: Blow, weapon: Weapon | None) -> str:
        """Each weapon can parry once. One dodge covers one foe for the whole round."""
        return f"parry {weapon.name}" if weapon else f"dodge {blow.attacker.id}"

    def has_defence(self, blow: Blow, weapon: Weapon | None) -> bool:
        dodged = [action for action in blow.defender.used if action.startswith("dodge ")]
        if dodged and not weapon:
            return self.defence_action(blow, None) in dodged
        return super().has_defence(blow, weapon)

    def defended(self, blow: Blow, weapon: Weapon | None) -> None:
        who, action = blow.defender, self.defence_action(blow, weapon)
        who.parry_shares = parry_shares(blow, weapon) if weapon else who.parry_shares
        who.used[action] = who.used.get(action, who.parry_shares) - 1


def _is_spell(table: Table, kind: str) -> bool:
    action = table.in_force.by_step.get(kind)
    return bool(action and action.timing == "spell")


class ClassicRound(Rounds, StrikeRanks):
    axis = Axis("SR", ROUND)
    __clock__ = ClassicClock

    ready_takes = Option(3, "Strike ranks to ready another arrow.", between=(1, 10))
    change_takes = Option(3, "Strike ranks lost by changing one's intent or target.")
    split_takes = Option(3, "Strike ranks between split blows (recalled).", between=(1, 10))

    def may_aim(self) -> bool:
        return True

    def clock_terms(self, table: Table, kind: str) -> list[Term]:
        state = table.state
        past = state.time == round_end(state) and state.stage >= Stage.CLOCK
        return [Term("round's end", round_end(state) + ROUND * past)]

    def defence_shares(self, table: Table, blow: Blow, weapon: Weapon | None) -> int:
        return parry_shares(blow, weapon) if weapon else 1
