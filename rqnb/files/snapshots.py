"""A state as JSON: only what differs from an earlier one."""

from dataclasses import replace
from itertools import islice
from typing import Any

from rqnb.files.codec import read, read_fields, spelling, written
from rqnb.model.agenda import Pending
from rqnb.model.snapshot import Snapshot, agenda_changes
from rqnb.model.state import Combatant, State

_APART = ("combatants", "agenda")


def _changed(record: type, old: object, new: object) -> dict[str, Any]:
    before, after = vars(old), vars(new)
    return {
        key: written(after[name])
        for key, name in spelling(record).items()
        if after[name] is not before[name] and key not in _APART and after[name] != before[name]
    }


def difference(earlier: Snapshot, later: Snapshot) -> dict[str, Any]:
    if earlier is later:
        return {}
    old, new = earlier.state, later.state
    before = old.combatants
    candidates = later.changes if later.earlier is earlier else new
    combatants = {
        id: _changed(Combatant, before[id], who) if id in before else written(who)
        for id, who in candidates.combatants.items()
        if who is not before.get(id)
    }
    gone, added = agenda_changes(old.agenda, new.agenda)
    parts = {
        "combatants": {id: changes for id, changes in combatants.items() if changes},
        "gone": [item.serial for item in gone],
        "added": [written(item) for item in added],
    }
    return _changed(State, old, new) | {name: part for name, part in parts.items() if part}


def patched(earlier: Snapshot, patch: dict[str, Any]) -> Snapshot:
    if not patch:
        return earlier
    old, patch, combatants = earlier.state, dict(patch), {}
    for id, changes in patch.pop("combatants", {}).items():
        if id in old.combatants:
            who = combatants[id] = old.combatants[id].copy()
            vars(who).update(read_fields(Combatant, changes))
        else:
            who = combatants[id] = read(Combatant, changes)
        locations = set(who.body.locations)
        if who.id != id or not set(who.location_hp) == set(who.max_location_hp) == locations:
            raise ValueError(f"{who.name} does not hold together")
    serials = set(patch.pop("gone", ()))
    gone = list(islice((item for item in old.agenda if item.serial in serials), len(serials)))
    added = read(list[Pending], patch.pop("added", []))
    changed = replace(old, **read_fields(State, patch), combatants=combatants, agenda=added)
    later = earlier.followed_by(changed, gone)
    known = later.state.combatants
    for item in (*added, *changed.underway):
        if any(id and id not in known for id in (item.owner, item.details.get("target"))):
            raise ValueError("the agenda names someone who is not in the fight")
    return later
