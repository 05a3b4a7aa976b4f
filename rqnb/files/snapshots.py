"""A state as JSON: only what differs from an earlier one."""

from dataclasses import fields, is_dataclass, replace
from functools import cache
from itertools import islice
from typing import Any, get_type_hints

from pydantic import TypeAdapter

from rqnb.model.catalogue import catalogue
from rqnb.model.errors import InputError
from rqnb.model.snapshot import Snapshot, agenda_changes
from rqnb.model.state import Combatant, Pending, State

_APART = ("combatants", "agenda")


def as_json(value: Any) -> Any:
    """Records become objects, with whatever is at its default left out."""
    if value is None or isinstance(value, str | int | float):
        return value
    if is_dataclass(value):
        pairs = ((item.name, getattr(value, item.name), item.default) for item in fields(value))
        return {name: as_json(one) for name, one, default in pairs if one != default}
    if isinstance(value, dict):
        return {key: as_json(one) for key, one in value.items()}
    if isinstance(value, list | tuple | range):
        return [as_json(one) for one in value]
    raise InputError(f"{value!r} cannot be saved: a house rule may keep only JSON values.")


@cache
def reader(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


@cache
def _types(owner: type) -> dict[str, Any]:
    return get_type_hints(owner)


def _changed(old: object, new: object) -> dict[str, Any]:
    before = vars(old)
    return {
        name: as_json(value)
        for name, value in vars(new).items()
        if name not in _APART and value is not before[name] and value != before[name]
    }


def _read(owner: type, changes: dict[str, Any]) -> dict[str, Any]:
    return {name: reader(_types(owner)[name]).validate_python(v) for name, v in changes.items()}


def difference(earlier: Snapshot, later: Snapshot) -> dict[str, Any]:
    if earlier is later:
        return {}
    old, new = earlier.state, later.state
    before = old.combatants
    candidates = later.changes if later.earlier is earlier else new
    combatants = {
        id: _changed(before[id], who) if id in before else as_json(who)
        for id, who in candidates.combatants.items()
        if who is not before.get(id)
    }
    gone, added = agenda_changes(old.agenda, new.agenda)
    parts = {
        "combatants": {id: changes for id, changes in combatants.items() if changes},
        "gone": [item.serial for item in gone],
        "added": [as_json(item) for item in added],
    }
    return _changed(old, new) | {name: part for name, part in parts.items() if part}


def patched(earlier: Snapshot, patch: dict[str, Any]) -> Snapshot:
    if not patch:
        return earlier
    old, patch, combatants = earlier.state, dict(patch), {}
    for id, changes in patch.pop("combatants", {}).items():
        if id in old.combatants:
            who = combatants[id] = old.combatants[id].copy()
            vars(who).update(_read(Combatant, changes))
        else:
            who = combatants[id] = reader(Combatant).validate_python(changes)
        locations = set(catalogue("bodies")[who.sheet.body])
        if who.id != id or not set(who.location_hp) == set(who.max_location_hp) == locations:
            raise ValueError(f"{who.name} does not hold together")
    serials = set(patch.pop("gone", ()))
    gone = list(islice((item for item in old.agenda if item.serial in serials), len(serials)))
    added = reader(list[Pending]).validate_python(patch.pop("added", []))
    changed = replace(old, **_read(State, patch), combatants=combatants, agenda=added)
    later = earlier.followed_by(changed, gone)
    known = later.state.combatants
    for item in (*added, *changed.underway):
        if any(id and id not in known for id in (item.owner, item.details.get("target"))):
            raise ValueError("the agenda names someone who is not in the fight")
    return later
