"""Osborn's clock: no rounds, and every action has its own wind-up with a D3 in it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rqnb.engine.action import Action, details_of
from rqnb.engine.agenda import cancel
from rqnb.engine.options import Option
from rqnb.model.character import Weapon
from rqnb.model.dice import dice, die_name
from rqnb.model.intent import Intent
from rqnb.model.state import Combatant, Details, Pending, State
from rqnb.model.terms import Term, term_of, total
from rqnb.rules.osborn import missiles, splitting
from rqnb.rules.rq3 import intents
from rqnb.rules.rq3.several_attacks import blows_of, target_of
from rqnb.rules.rq3.strike_ranks import AMBUSH, StrikeRankClock

if TYPE_CHECKING:
    from rqnb.rules.osborn.roundless import NoRounds
    from rqnb.rules.rq3.table import Table

DELAY_DIE = Option("1D3", "The die added to the strike ranks of every action.")


def die_terms(
    table: Table, who: Combatant, purpose: str, die: str, nth: int = 0, action: str = "attack"
) -> list[Term]:
    """Roll a delay. A change of mind on the same strike rank keeps it, or all would reroll."""
    if die == "0":
        return []
    if who.delay_rolled_at != table.state.time:
        who.delay_rolls, who.delay_rolled_at = {}, table.state.time
    name, thrown = f"{purpose} {nth}", dice(die)
    if name not in who.delay_rolls:
        who.delay_rolls[name] = table.roll(who, purpose, die, action=action, nth=nth)
    label = die_name(die) if thrown.groups else "delay"
    return [term_of(_PREFIX[purpose] + label, who.delay_rolls[name])]


_PREFIX = {"delay": "", "aim_delay": "aim ", "split_delay": "split "}


class OsbornClock(StrikeRankClock):
    rules: NoRounds

    def round_length(self) -> int:
        return self.rules.round_length

    def longest_fight(self) -> int:
        return self.rules.time_limit

    def plan(self, table: Table, who: Combatant, intent: Intent, action: Action) -> None:
        rules, old = self.rules, who.intent
        if pending := table.state.actions_of(who):
            if old and old.do == intent.do and rules.keeps_time(old, intent):
                self.retarget(table, who, intent, pending)
                return
            cancel(table, pending)
        if action.timing == "blow":
            self.plan_blows(table, who, intent, action)
        elif action.timing == "shot":
            missiles.plan(self, table, who, intent, action)
        elif action.timing == "outside" and who.status == "left":
            terms = [Term(action.noun("", None, None), rules.first_aid_takes)]
            terms += action.extra_terms(table, who)
            self.start(table, action.step, who, terms, details_of(intent))
        elif action.timing != "none":
            kind = "leave" if action.timing == "outside" else action.step
            terms = rules.action_terms(table, who, kind)
            terms[1:1] = [Term("magic points", intent.points)] if intent.points else []
            terms += action.extra_terms(table, who) if kind == action.step else []
            self.start(table, kind, who, terms, details_of(intent))

    def start(
        self, table: Table, kind: str, who: Combatant, terms: list[Term], details: Details
    ) -> Pending:
        state = table.state
        if who.penalties:
            terms = terms + intents.penalty_terms(who)
        # Were an action to take no time, the clock would never move again.
        if (length := total(terms)) < 1 and not state.in_ambush(who):
            terms = [*terms, Term("at least 1", 1 - length)]
        return self.wind_up(table, kind, who, self.now(state) + terms, details)

    def plan_blows(self, table: Table, who: Combatant, intent: Intent, action: Action) -> None:
        rules, state = self.rules, table.state
        details, *later = blows_of(rules, who, intent)
        terms, details["closing"] = [AMBUSH], 0
        if not state.in_ambush(who):
            terms = rules.attack_terms(table, who, who.weapon(str(details["using"])))
            terms += action.extra_terms(table, who)
            terms += rules.aim_terms(table, who) if intent.aim else []
            if who.position:
                closing = rules.movement_terms(who, who, state.combatants[intent.targets[0]])
                terms, details["closing"] = terms + closing, total(closing)
        first = self.start(table, action.step, who, terms, details)
        if later:
            splitting.plan_later_blows(self, table, who, later, first)

    def retarget(
        self, table: Table, who: Combatant, intent: Intent, pending: list[Pending]
    ) -> None:
        """New targets keep the strike rank, but for any further ground to cover."""
        state, first = table.state, pending[0]
        if "nth" not in first.details:
            self.move_action(table, who, first, [*first.terms], details_of(intent))
            return
        # Once a split has begun, its blows keep their share of the skill.
        split = first.details["split"] if first.details["nth"] > 1 else len(intent.targets)
        ids, more = intent.targets, blows_of(self.rules, who, intent)[len(pending) :]
        if "in_turn" in first.details:
            split, ids, more = 1, tuple(target_of(intent, n) for n in range(len(pending))), []
        cancel(table, pending[len(ids) :])
        last, start = None, who
        for item, id in zip(pending, ids, strict=False):
            target, terms = state.combatants[id], list(item.terms)
            changes: Details = {"target": id, "split": split}
            if last:
                terms[0] = terms[0]._replace(value=last.due)
            closing = total(self.rules.movement_terms(who, start, target))
            further = closing - item.details["closing"]
            if further > 0 and id != item.details["target"] and not state.in_ambush(who):
                terms.append(Term("movement", further))
                changes["closing"] = closing
            last, start = self.move_action(table, who, item, terms, changes), target
        assert last
        splitting.plan_later_blows(self, table, who, more, last)

    def most_blows(self, state: State, who: Combatant, weapon: Weapon) -> int:
        return splitting.most_blows(state, who, weapon)

    def rethink(self, table: Table, who: Combatant) -> None:
        intents.ask(table, who)

    def carry_on(self, table: Table, who: Combatant, item: Pending) -> None:
        who.delay_rolled_at = -1
        if item.kind == "load" and who.intent:
            missiles.plan_firing(self, table, who, who.intent, item)
        elif not table.state.actions_of(who):
            intents.ask(table, who)
