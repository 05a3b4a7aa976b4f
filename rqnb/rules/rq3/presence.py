"""Entering the fight, tiring in it, and going out of it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rqnb.engine.agenda import cancel, schedule
from rqnb.model.agenda import Pending, Stage
from rqnb.model.state import Combatant, Out, State
from rqnb.model.terms import Term
from rqnb.rules.rq3 import intents

if TYPE_CHECKING:
    from rqnb.rules.rq3.table import Table


def expect(state: State, who: Combatant) -> None:
    """Put his entry on the agenda."""
    schedule(state, "enter", who, [Term("enters", who.sheet.enters)], Stage.ENTRY)


def arrives(table: Table, who: Combatant, item: Pending) -> None:
    who.lurking = table.state.time if who.sheet.ambush else None
    enter(table, who)


def enter(table: Table, who: Combatant) -> None:
    state, before = table.state, who.status
    table.clock.place(state, who)
    table.tell("entering", who)
    if who.status != before:
        return
    who.status, who.ruled_out = "in", False
    terms = table.clock.wind(table, "fatigue", who)
    again, ambush = before != "coming", state.in_ambush(who)
    table.record("enter", who, again=again, ambush=ambush, next_terms=terms)
    intents.ask(table, who)
    for foe in state.foes(who):
        if foe.intent:
            intents.stop_waiting(table, foe)


def tires(table: Table, who: Combatant, item: Pending) -> None:
    who.fatigue_points -= 1
    terms = table.clock.wind(table, "fatigue", who)
    table.record("fatigue", who, fatigue_points=who.fatigue_points, next_terms=terms)
    if table.rules.is_helpless(who):
        intents.review_actions(table, who)


def change_fatigue(table: Table, who: Combatant, points: int, why: str) -> None:
    """A loss or a gain that leaves his own clock as it is."""
    was_helpless = table.rules.is_helpless(who)
    who.fatigue_points += points
    table.record("fatigue", who, fatigue_points=who.fatigue_points, change=points, why=why)
    if table.rules.is_helpless(who):
        intents.review_actions(table, who)
    elif was_helpless:
        intents.stop_waiting(table, who)


def take_out(table: Table, who: Combatant, reason: Out) -> None:
    """He is no longer in the fight. His wounds and spells keep their clocks while he lives."""
    table.record("out", who, reason=reason, was=who.status)
    who.status, who.intent, who.penalties = reason, None, ()
    if reason == "dead":
        who.bleeding.clear()
    stopping = [
        item
        for item in table.state.agenda
        if item.owner == who.id
        and (item.stage != Stage.CLOCK or item.kind == "fatigue" or reason == "dead")
    ]
    cancel(table, stopping)
    intents.review_actions(table, who)
    table.tell("going_out", who, reason)
