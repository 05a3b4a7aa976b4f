"""Keeping from the players those who have not yet entered the fight."""

import re
from dataclasses import replace

from rqnb.model.history import Event, Moment
from rqnb.model.snapshot import Snapshot
from rqnb.model.state import State

NAMING = ("actor_id", "target_id", "target_ids", "defend_against")
"""The fields of an event that hold ids."""
GM_S = ("gm", "note", "refused")
"""Kinds of event whose text may speak of anyone, or of a side."""


def unseen_at(moment: Moment) -> set[str]:
    """Return the ids of those who are not there at the start, and have not entered since."""
    entered = {event["actor_id"] for event in moment.events_back() if event["kind"] == "enter"}
    return {
        id
        for id, who in moment.state.combatants.items()
        if id not in entered and (who.sheet.enters or who.sheet.ambush)
    }


def without(unseen: set[str], moment: Moment) -> Moment:
    """Return a copy of a moment, apart from the history, in which these combatants do not exist."""
    if not unseen:
        return moment
    state = moment.state.copy()
    state.combatants = {id: who for id, who in state.combatants.items() if id not in unseen}
    state.agenda = [item for item in state.agenda if item.owner not in unseen]
    state.underway = tuple(item for item in state.underway if item.owner not in unseen)
    return replace(moment, snapshot=Snapshot(state), children=[])


def gives_away(event: Event, unseen: set[str], state: State) -> bool:
    """Return whether an event tells of one of these combatants, or of a side that has only them."""
    for key in NAMING:
        ids = event.get(key)
        if unseen.intersection(ids if isinstance(ids, list) else [ids]):
            return True
    if event["kind"] not in GM_S:
        return False
    words: dict[bool, set[str]] = {True: set(), False: set()}
    for id, who in state.combatants.items():
        words[id in unseen] |= {who.name, who.side}
    secrets = words[True] - words[False]
    return any(re.search(rf"(?i)(?<!\w){re.escape(one)}(?!\w)", event["text"]) for one in secrets)
