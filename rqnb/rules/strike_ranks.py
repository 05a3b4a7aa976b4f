"""What the two systems that count strike ranks share: wind-ups, closing in and penalties."""

from math import ceil
from typing import Any

from rqnb.model.character import Weapon
from rqnb.model.ground import REACH, SLACK, towards
from rqnb.model.menu import Offer
from rqnb.model.state import Combatant, Pending
from rqnb.model.terms import Term
from rqnb.rules.combat import Rules
from rqnb.rules.contest import Blow
from rqnb.rules.table import Table

AMBUSH = Term("ambush", 0)


class StrikeRanks(Rules):
    def attack_terms(self, table: Table, attacker: Combatant, weapon: Weapon) -> list[Term]:
        """How long a blow takes, before aiming, movement and penalties."""
        return [Term("melee SR", attacker.melee_sr), Term("weapon SR", weapon.sr)]

    def movement_terms(self, who: Combatant, start: Combatant, target: Combatant) -> list[Term]:
        """The strike ranks that he needs to reach `target` from where `start` stands."""
        gap = start.distance_to(target) - REACH - SLACK
        return [Term("movement", ceil(gap / self.pace(who)))] if gap > 0 and self.pace(who) else []

    def weapon_offer(
        self, table: Table, who: Combatant, weapon: Weapon, foes: list[Combatant]
    ) -> Offer:
        if who.position and weapon.kind != "missile" and not self.pace(who):
            foes = [foe for foe in foes if who.distance_to(foe) <= REACH + SLACK]
        return super().weapon_offer(table, who, weapon, foes)

    def approach(self, table: Table, blow: Blow) -> None:
        who, goal = blow.attacker, blow.defender.position
        gap = who.distance_to(blow.defender) - REACH
        if blow.weapon.kind != "missile" and who.position and goal and gap > SLACK:
            self.walk(table, who, towards(who.position, goal, gap), "charge")
            blow.charging = True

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
        self, table: Table, who: Combatant, item: Pending, terms: list[Term], **details: Any
    ) -> Pending:
        """Put a pending action back with new terms or details; the log hears only of a new time."""
        table.state.agenda.remove(item)
        put = self.schedule if tuple(terms) == item.terms else self.wind_up
        return put(table, item.kind, who, terms, item.stage, **item.details | details)
