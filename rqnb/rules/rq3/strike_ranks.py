"""What the two systems that count strike ranks share: wind-ups, closing in and penalties."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from math import ceil
from typing import TYPE_CHECKING

from rqnb.engine import slips as gives
from rqnb.engine.agenda import schedule
from rqnb.engine.rule import question
from rqnb.model.agenda import Pending, PlannedAction, PlannedBlow
from rqnb.model.character import Weapon
from rqnb.model.ground import IN_REACH, REACH, SLACK, towards
from rqnb.model.state import Combatant
from rqnb.model.terms import Kind, Term, total
from rqnb.rules.rq3.action import Deed
from rqnb.rules.rq3.clock import Clock
from rqnb.rules.rq3.game import RuneQuest
from rqnb.rules.rq3.riding import pace, walk

if TYPE_CHECKING:
    from rqnb.rules.rq3.table import Table


class StrikeRanks(RuneQuest):
    """The questions that the two systems that count strike ranks share."""

    @question(gives.TERMS)
    def attack_terms(self, table: Table, attacker: Combatant, weapon: Weapon) -> list[Term]:
        """Return terms of a blow's time, before aim, movement and penalties; more is slower."""
        return [Kind.MELEE_SR.term(attacker.melee_sr), Kind.WEAPON_SR.term(weapon.sr)]

    @question(gives.TERMS)
    def movement_terms(self, who: Combatant, start: Combatant, target: Combatant) -> list[Term]:
        """Return terms of how long he needs to reach `target` from where `start` stands."""
        gap = start.distance_to(target) - REACH - SLACK
        if gap <= 0 or not pace(self, who):
            return []
        return [Kind.MOVEMENT.term(ceil(gap / pace(self, who)))]


class StrikeRankClock(Clock):
    """A clock on which an action falls when its terms, closing in among them, add up."""

    rules: StrikeRanks

    def reachable(self, who: Combatant, foes: list[Combatant]) -> list[Combatant]:
        if who.position and not pace(self.rules, who):
            return [foe for foe in foes if who.distance_to(foe) <= IN_REACH]
        return foes

    def closing_terms(self, table: Table, who: Combatant, blow: PlannedBlow) -> list[Term]:
        """Return the time that he needs to reach a blow's target, and note it on the blow."""
        if not who.position:
            return []
        terms = self.rules.movement_terms(who, who, table.state.combatants[str(blow.target)])
        blow.closing = total(terms)
        return terms

    def approach(self, table: Table, deed: Deed) -> bool:
        """Move him up to his target as the blow falls, since its wind-up included the run."""
        who, target = deed.who, deed.target
        if not (who.position and target and target.position):
            return False
        gap = who.distance_to(target) - REACH
        if gap > SLACK:
            walk(table, who, towards(who.position, target.position, gap), "charge")
        return gap > SLACK

    def pursue(self, table: Table, who: Combatant, item: Pending) -> None:
        blow = item.blow
        if item not in table.state.actions_of(who)[:1] or not (blow and blow.nth):
            return
        target = table.state.combatants[str(blow.target)]
        closing = total(self.rules.movement_terms(who, who, target))
        if closing > blow.closing:
            self.move_action(table, who, item, item.terms, replace(blow, closing=closing))
            self.postpone(table, who, Kind.MOVEMENT.term(closing - blow.closing))

    def postpone(self, table: Table, who: Combatant, penalty: Term) -> None:
        actions = table.state.actions_of(who)
        if not actions:
            who.penalties += (penalty,)
            return
        due = self.move_action(table, who, actions[0], [*actions[0].terms, penalty]).due
        for later in actions[1:]:
            terms = [later.terms[0]._replace(value=due), *later.terms[1:]]
            due = self.move_action(table, who, later, terms).due

    def move_action(
        self,
        table: Table,
        who: Combatant,
        item: Pending,
        terms: Sequence[Term],
        plan: PlannedAction | None = None,
    ) -> Pending:
        """Put a pending action back with new terms or a new plan. Only a new time is logged."""
        table.state.agenda.remove(item)
        if tuple(terms) == item.terms:
            return schedule(table.state, item.kind, who, terms, item.stage, plan or item.plan)
        return self.wind_up(table, item.kind, who, terms, plan or item.plan, item.stage)
