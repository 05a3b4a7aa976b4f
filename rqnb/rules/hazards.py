"""Asphyxiation and other recurring damage, each on a clock of its own."""

from typing import Any

from rqnb.model.state import Combatant, Pending
from rqnb.model.terms import Term
from rqnb.rules.table import Table
from rqnb.rules.wounds import Wounds

FIRST_BREATH = 10
"""The CON multiple for holding one's breath in the first round. It falls by one a round."""


class Hazards(Wounds):
    def start_hazard(
        self, table: Table, who: Combatant, name: str, damage: str, location: str | None, held: bool
    ) -> None:
        """With `held`, he first holds his breath for as long as his CON rolls succeed."""
        self.cancel(table, self.hazards(table, who, name))
        breath = FIRST_BREATH if held else 0
        self.wind_hazard(table, who, name=name, damage=damage, location=location, breath=breath)

    def hazards(self, table: Table, who: Combatant, name: str | None = None) -> list[Pending]:
        clocks = table.state.pending("hazard", who)
        return [item for item in clocks if name in (None, item.details["name"])]

    def wind_hazard(self, table: Table, who: Combatant, **details: Any) -> None:
        terms = self.clock_terms(table, "hazard")
        self.schedule(table, "hazard", who, terms, **details)
        table.record("hazard", who, name=details["name"], dice=details["damage"], next_terms=terms)

    def on_hazard(self, table: Table, who: Combatant, item: Pending) -> None:
        name, breath = item.details["name"], item.details["breath"]
        if breath and self.con_roll(table, who, breath, "breath"):
            breath = max(1, breath - 1)
        else:
            breath = 0
            self.suffer(table, who, name, item.details["damage"], item.details["location"])
        if who.status != "dead":
            self.wind_hazard(table, who, **item.details | {"breath": breath})

    def suffer(
        self, table: Table, who: Combatant, name: str, dice: str, location: str | None
    ) -> None:
        """Damage that armour does not stop: to a location, or else to total hit points."""
        damage = max(0, table.roll(who, "harm", dice, name=name))
        who.hit_points -= 0 if location else damage
        table.record(
            "harm", who, name=name, damage=damage, location=location, hit_points=who.hit_points
        )
        if location:
            self.wound(table, who, location, [Term(name, damage)])
        else:
            self.take_stock(table, who)
