"""When the fight is over."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rqnb.engine.agenda import cancel, schedule
from rqnb.model.agenda import Pending, Stage
from rqnb.model.state import Combatant, State
from rqnb.model.terms import Term
from rqnb.rules.rq3 import hazards

if TYPE_CHECKING:
    from rqnb.rules.rq3.table import Table

AFTERMATH_ROUNDS = 100
"""The wounded may be seen to for at least so long, however short the time limit."""


def end_if_decided(table: Table) -> None:
    """End the fight if one side is left, or its aftermath if there is nothing left to do."""
    state = table.state
    if state.over:
        return
    if state.playing_on:
        if not _is_anything_left_to_do(state):
            end(table, state.winner, "tended")
        return
    side = None
    for who in state.combatants.values():
        if who.side != side and who.status in ("in", "coming"):
            if side is not None:
                return
            side = who.side
    end(table, side, "beaten")


def _is_anything_left_to_do(state: State) -> bool:
    """Return whether, after the fight, a wound still flows or anyone has not yet chosen to wait."""
    for item in state.agenda:
        if item.stage in (Stage.AT_ONCE, Stage.INTENT) or item.is_action:
            return True
        if needs_tending(state, item):
            return True
    able = (who for who in state.combatants.values() if who.status == "left")
    return any(not who.intent or who.intent.do != "wait" for who in able)


def in_his_care(state: State, who: Combatant) -> list[Combatant]:
    """Return whom he sees to after the fight: himself, and his side if it was not beaten."""
    if state.winner not in (None, who.side):
        return [who]
    return [
        who,
        *(one for one in state.combatants.values() if one.side == who.side and one is not who),
    ]


def needs_tending(state: State, item: Pending) -> bool:
    """Return whether an entry is a tick that will still change someone's hit points."""
    return item.kind == "bleed" or (item.kind == "hazard" and hazards.has_work(state, item))


def end(table: Table, winner: str | None, reason: str) -> None:
    """Mark the fight as over, and log why."""
    for who in table.state.combatants.values():
        table.clock.halt(table, who)
    table.state.over, table.state.winner = True, winner
    table.record("end", None, winner=winner, reason=reason)


def time_is_up(table: Table, nobody: None, item: Pending) -> None:
    """End the fight at its time limit."""
    end(table, table.state.winner, "time limit")


def set_time_limit(table: Table) -> None:
    """Schedule the time limit, counted from now."""
    state, clock = table.state, table.clock
    cancel(table, [item for item in state.agenda if item.kind == "time limit"])
    length = clock.longest_fight()
    if state.playing_on:
        length = max(length, AFTERMATH_ROUNDS * clock.round_length())
    terms = [*clock.now(state), Term("time limit", length)]
    schedule(state, "time limit", None, terms, Stage.LIMIT)


def reopen(table: Table) -> None:
    """Take up again a fight that was over, as when someone joins it."""
    state = table.state
    if state.over or state.playing_on:
        state.over, state.playing_on, state.winner = False, False, None
        set_time_limit(table)
