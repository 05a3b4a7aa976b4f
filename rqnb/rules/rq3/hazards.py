"""Asphyxiation and other recurring damage, each on a clock of its own."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rqnb.engine.agenda import cancel, schedule
from rqnb.model.state import Combatant, Details, Pending, State
from rqnb.rules.rq3.wounds import suffer

if TYPE_CHECKING:
    from rqnb.rules.rq3.table import Table

FIRST_BREATH = 10
"""The CON multiple for holding one's breath in the first round. It falls by one a round."""


def running(state: State, who: Combatant, name: str | None = None) -> list[Pending]:
    return [item for item in state.pending("hazard", who) if name in (None, item.details["name"])]


def start(
    table: Table, who: Combatant, name: str, damage: str, location: str | None, held: bool
) -> None:
    """With `held`, he first holds his breath for as long as his CON rolls succeed."""
    cancel(table, running(table.state, who, name))
    breath = FIRST_BREATH if held else 0
    _wind(table, who, {"name": name, "damage": damage, "location": location, "breath": breath})


def _wind(table: Table, who: Combatant, details: Details) -> None:
    terms = table.rules.clock_terms(table, "hazard")
    schedule(table.state, "hazard", who, terms, details=details)
    table.record("hazard", who, name=details["name"], dice=details["damage"], next_terms=terms)


def tick(table: Table, who: Combatant, item: Pending) -> None:
    details = item.details
    breath = details["breath"]
    if breath and table.con_roll(who, breath, "breath"):
        breath = max(1, breath - 1)
    else:
        breath = 0
        roll_harm(table, who, details["name"], details["damage"], details["location"])
    if who.status != "dead":
        _wind(table, who, details | {"breath": breath})


def roll_harm(table: Table, who: Combatant, name: str, dice: str, location: str | None) -> None:
    suffer(table, who, name, table.roll(who, "harm", dice, name=name), location)
