"""Osborn's split attacks: the skill is shared, and each later blow comes D3 + 1 after the last."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rqnb.engine.options import Option
from rqnb.model.character import Weapon
from rqnb.model.intent import Intent
from rqnb.model.state import Combatant, Details, Pending, State
from rqnb.model.terms import Term, total

if TYPE_CHECKING:
    from rqnb.rules.osborn.clock import OsbornClock
    from rqnb.rules.rq3.table import Table

SPLIT_DIE = Option("1D3", "The die between the blows of a split attack.")
SPLIT_DELAY = Option(1, "The strike ranks between split blows, beside the die.")


def plan_later_blows(
    clock: OsbornClock, table: Table, who: Combatant, intent: Intent, last: Pending, planned: int
) -> None:
    """Schedule a blow for each target after the first `planned`."""
    targets = [table.state.combatants[id] for id in intent.targets]
    for before, target in zip(targets[planned - 1 :], targets[planned:], strict=False):
        nth = last.details["nth"] + 1
        terms = [Term("blow before", last.due), *clock.rules.split_terms(table, who, nth)]
        closing = clock.rules.movement_terms(who, before, target)
        changes: Details = {"target": target.id, "nth": nth, "closing": total(closing)}
        last = clock.wind_up(table, last.kind, who, terms + closing, last.details | changes)


def most_blows(state: State, who: Combatant, weapon: Weapon) -> int:
    """Any number; but once the first of a split has been struck, only those that are left."""
    left = state.actions_of(who)
    if left and left[0].details.get("nth", 1) > 1 and left[0].details["using"] == weapon.name:
        return len(left)
    return len(state.combatants)
