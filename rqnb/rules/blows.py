"""A blow or shot falling due, from the agenda to its aftermath."""

from typing import Any

from rqnb.model.intent import Intent
from rqnb.model.state import Combatant, Pending
from rqnb.rules.contest import LANDING, Blow
from rqnb.rules.landing import Landing
from rqnb.rules.table import Table


class Blows(Landing):
    def on_attack(self, table: Table, who: Combatant, item: Pending) -> None:
        if self.ties == "simultaneous":
            self.gather_simultaneous(table, who, item)
        # Every blow is worked out before any lands, so that simultaneous ones all count.
        struck = [(each, self.strike(table, each)) for each in table.state.underway]
        for _, blow in struck:
            if blow.location and blow.outcome in LANDING:
                self.wound(table, blow.defender, blow.location, blow.harm)
        for each, blow in struck:
            self.aftermath(table, blow)
            if blow.attacker.status == "in":
                self.carry_on(table, blow.attacker, each)

    def on_fire(self, table: Table, who: Combatant, item: Pending) -> None:
        self.rearm(who, who.weapon(item.details["using"]), loaded=False)
        self.on_attack(table, who, item)

    def on_load(self, table: Table, who: Combatant, item: Pending) -> None:
        self.rearm(who, who.weapon(item.details["using"]), loaded=True)
        self.conclude(table, who, item, "loaded")
        self.carry_on(table, who, item)

    def gather_simultaneous(self, table: Table, who: Combatant, item: Pending) -> None:
        state = table.state
        order = self.order(state, who, item)
        for other in [one for one in state.agenda if one[:2] == item[:2] and one.owner]:
            rival = state.combatants[str(other.owner)]
            alike = other.kind == item.kind and self.order(state, rival, other) == order
            if alike and all(one.owner != rival.id for one in state.underway):
                state.agenda.remove(other)
                state.underway += (other,)
                if other.kind == "fire":
                    self.rearm(rival, rival.weapon(other.details["using"]), loaded=False)

    def details_of(self, intent: Intent, target: int = 0) -> dict[str, Any]:
        """What an action on the agenda needs to remember of its intent."""
        return {
            "target": intent.targets[target] if intent.targets else None,
            "using": intent.spell or intent.weapon,
            "aim": intent.aim,
            "points": intent.points,
        }

    def blow_of(self, table: Table, item: Pending) -> Blow:
        details, combatants = item.details, table.state.combatants
        attacker = combatants[str(item.owner)]
        return Blow(
            attacker,
            combatants[details["target"]],
            attacker.weapon(details["using"]),
            details.get("aim"),
            details.get("split", 1),
            details.get("charging", False),
        )

    def strike(self, table: Table, item: Pending) -> Blow:
        """Work out a blow, short of wounding anyone."""
        blow = self.blow_of(table, item)
        if not self.forfeited(table, blow.attacker, "attack"):
            self.approach(table, blow)
            self.contest(table, blow)
            self.resolve(table, blow)
        self.conclude(table, blow.attacker, item, blow.outcome, blow=blow)
        return blow

    def approach(self, table: Table, blow: Blow) -> None:
        """Where closing in is part of the wind-up, this is when he arrives."""

    def aftermath(self, table: Table, blow: Blow) -> None:
        """What the blow costs the one who struck it."""
