"""What the two systems that count strike ranks share: wind-ups, closing in and penalties."""

from __future__ import annotations

from math import ceil
from typing import TYPE_CHECKING

from rqnb.engine import slips as gives
from rqnb.engine.action import Deed
from rqnb.engine.agenda import schedule
from rqnb.engine.clock import Clock
from rqnb.engine.rule import question
from rqnb.model.character import Weapon
from rqnb.model.ground import REACH, SLACK, towards
from rqnb.model.state import Combatant, Details, Pending
from rqnb.model.terms import Term, term_of, total
from rqnb.rules.rq3.game import RuneQuest
from rqnb.rules.rq3.riding import pace, walk

if TYPE_CHECKING:
    from rqnb.rules.rq3.table import Table

AMBUSH = Term("ambush", 0)


class StrikeRanks(RuneQuest):
    @question(gives.TERMS)
    def attack_terms(self, table: Table, attacker: Combatant, weapon: Weapon) -> list[Term]:
        """Terms of how long a blow takes, before aim, movement and penalties; more is slower."""
        return [term_of("melee SR", attacker.melee_sr), term_of("weapon SR", weapon.sr)]

    @question(gives.TERMS)
    def movement_terms(self, who: Combatant, start: Combatant, target: Combatant) -> list[Term]:
        """Terms of how long he needs to reach `target` from where `start` stands."""
        gap = start.distance_to(target) - REACH - SLACK
        return (
            [Term("movement", ceil(gap / pace(self, who)))] if gap > 0 and pace(self, who) else []
        )


class StrikeRankClock(Clock):
    rules: StrikeRanks

    def reachable(self, who: Combatant, foes: list[Combatant]) -> list[Combatant]:
        if who.position and not pace(self.rules, who):
            return [foe for foe in foes if who.distance_to(foe) <= REACH + SLACK]
        return foes

    def approach(self, table: Table, deed: Deed) -> bool:
        """Closing in is part of the wind-up, so this is when he arrives."""
        who, target = deed.who, deed.target
        if not (who.position and target and target.position):
            return False
        gap = who.distance_to(target) - REACH
        if gap > SLACK:
            walk(table, who, towards(who.position, target.position, gap), "charge")
        return gap > SLACK

    def pursue(self, table: Table, who: Combatant, item: Pending) -> None:
        if item not in table.state.actions_of(who)[:1] or "closing" not in item.details:
            return
        target = table.state.combatants[str(item.details["target"])]
        closing = total(self.rules.movement_terms(who, who, target))
        if (further := closing - item.details["closing"]) > 0:
            self.move_action(table, who, item, [*item.terms], {"closing": closing})
            self.postpone(table, who, Term("movement", further))

    def postpone(self, table: Table, who: Combatant, penalty: Term) -> None:
        actions = table.state.actions_of(who)
        if not actions:
            who.penalties += (penalty,)
            return
        due = self.move_action(table, who, actions[0], [*actions[0].terms, penalty], {}).due
        for later in actions[1:]:
            terms = [later.terms[0]._replace(value=due), *later.terms[1:]]
            due = self.move_action(table, who, later, terms, {}).due

    def move_action(
        self, table: Table, who: Combatant, item: Pending, terms: list[Term], changes: Details
    ) -> Pending:
        """Put a pending action back with new terms or details; the log hears only of a new time."""
        table.state.agenda.remove(item)
        if tuple(terms) == item.terms:
            return schedule(table.state, item.kind, who, terms, item.stage, item.details | changes)
        return self.wind_up(table, item.kind, who, terms, item.details | changes, item.stage)
