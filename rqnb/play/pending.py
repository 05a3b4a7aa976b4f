"""The GM's changes that have been given and not yet made, and the fight as they will leave it."""

from contextlib import suppress
from typing import Any

from rqnb.files.nodes import Node
from rqnb.model.agenda import Stage
from rqnb.model.errors import InputError
from rqnb.model.state import State
from rqnb.play.live import Pause, Typed
from rqnb.rules.rq3 import gm
from rqnb.rules.rq3.gm import Change, deeds_of


def pending_changes(node: Node) -> list[dict[str, Any]]:
    """Return those that wait only for the action under way, in the order they will be made."""
    queued = [
        dict(item.details)
        for item in node.state.agenda
        if item.kind == "gm" and item.stage == Stage.AT_ONCE
    ]
    return queued + [change for change in node.step.waiting if "at" not in change]


def state_to_come(node: Node) -> State:
    """Return the present state with the pending changes made, as far as they need no dice.

    It may be the history's own, so never change it.
    """
    changes = pending_changes(node)
    if not changes or node.game.missing_rule:
        return node.state
    draft = node.state.copy()
    for change in changes:
        _try_out(change, draft, node)
    return draft


def answers_to_come(node: Node, state: State) -> dict[str, str]:
    """Return who answers for each in `state`, which may hold some who have yet to join."""
    return {id: node.answering.get(id) or who.sheet.answers for id, who in state.combatants.items()}


def check_pending(change: dict[str, Any], node: Node) -> None:
    """Refuse a change that cannot follow those that are pending at `node`."""
    reason = _try_out(change, state_to_come(node).copy(), node)
    if not reason:
        return
    # What does not fit yet may do so after the blow, as stopping the bleeding that it starts.
    blow_may_help = "edit" not in change and _try_out(change, node.state.copy(), node) == reason
    if not blow_may_help:
        raise InputError(reason)


def _try_out(change: dict[str, Any], draft: State, node: Node) -> str | None:
    """Make the change on `draft`, and return the reason if the rules refuse it."""
    typed = Typed(node.game.rules, draft, {})
    table = typed.table
    gm.interject(table, change)
    item = [one for one in draft.agenda if one.kind == "gm" and one.details == change][-1]
    draft.agenda.remove(item)
    with suppress(Pause):
        gm.apply(table, None, item)
    return next((event["reason"] for event in typed.events if event["kind"] == "refused"), None)


OF_NO_EFFECT = ("note", "stop", "play_on")


def changes_by_hand(node: Node) -> list[tuple[Node, Change]]:
    """Return each change that the GM has made, oldest first, with the moment before it."""
    made = [
        (one.parent, one.cause.change) for one in node.back() if one.parent and one.cause.change
    ]
    return [
        (before, change)
        for before, change in reversed(made)
        if not set(deeds_of(change)) <= set(OF_NO_EFFECT)
    ]
