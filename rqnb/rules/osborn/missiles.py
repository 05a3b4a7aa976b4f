"""Osborn's missiles: DEX SR + D3 to load, and as long again to aim and fire."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rqnb.engine.action import Action, details_of
from rqnb.model.intent import Intent
from rqnb.model.state import Combatant, Details, Pending
from rqnb.model.terms import Term
from rqnb.rules.rq3.strike_ranks import AMBUSH

if TYPE_CHECKING:
    from rqnb.rules.osborn.clock import OsbornClock
    from rqnb.rules.rq3.table import Table


def plan(clock: OsbornClock, table: Table, who: Combatant, intent: Intent, action: Action) -> None:
    rules, shot = clock.rules, details_of(intent, strikes=True)
    if table.state.in_ambush(who):
        clock.start(table, action.step, who, [AMBUSH], shot)
        return
    loaded = who.weapon(str(intent.weapon)).loaded
    terms = rules.action_terms(table, who, "fire" if loaded else "load")
    aiming = action.extra_terms(table, who) + (rules.aim_terms(table, who) if intent.aim else [])
    if loaded:
        clock.start(table, action.step, who, terms + aiming, shot)
    else:
        # The aim is rolled with the intent, and spent once the weapon is loaded.
        waiting: Details = {"do": intent.do, "aiming": [list(term) for term in aiming]}
        clock.start(table, "load", who, terms, details_of(intent) | waiting)


def plan_firing(
    clock: OsbornClock, table: Table, who: Combatant, intent: Intent, loading: Pending
) -> None:
    terms = clock.rules.action_terms(table, who, "fire")
    terms += [Term(*term) for term in loading.details["aiming"]]
    kind = table.in_force.actions[intent.do].step
    clock.start(table, kind, who, terms, details_of(intent, strikes=True))
