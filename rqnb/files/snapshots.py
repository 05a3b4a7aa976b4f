"""A state as JSON: only what differs from an earlier one."""

from dataclasses import fields, is_dataclass, replace
from functools import cache
from typing import Any, get_type_hints

from pydantic import TypeAdapter

from rqnb.model.catalogue import catalogue
from rqnb.model.errors import InputError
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


def difference(old: State, new: State) -> dict[str, Any]:
    if old is new:
        return {}
    patch = _changed(old, new)
    combatants = {
        id: _changed(old.combatants[id], who) if id in old.combatants else as_json(who)
        for id, who in new.combatants.items()
        if who is not old.combatants.get(id)
    }
    kept = {id(item) for item in old.agenda} & {id(item) for item in new.agenda}
    parts = {
        "combatants": combatants,
        "gone": [item.serial for item in old.agenda if id(item) not in kept],
        "added": [as_json(item) for item in new.agenda if id(item) not in kept],
    }
    return patch | {name: part for name, part in parts.items() if part}


def patched(old: State, patch: dict[str, Any]) -> State:
    """The later state, sharing with `old` whatever did not change."""
    if not patch:
        return old
    patch = dict(patch)
    combatants, gone = old.combatants.copy(), set(patch.pop("gone", ()))
    for id, changes in patch.pop("combatants", {}).items():
        if id in combatants:
            who = combatants[id] = combatants[id].copy()
            vars(who).update(_read(Combatant, changes))
        else:
            who = combatants[id] = reader(Combatant).validate_python(changes)
        locations = set(catalogue("bodies")[who.sheet.body])
        if who.id != id or not set(who.location_hp) == set(who.max_location_hp) == locations:
            raise ValueError(f"{who.name} does not hold together")
    added = reader(list[Pending]).validate_python(patch.pop("added", []))
    agenda = [item for item in old.agenda if item.serial not in gone] + added
    agenda.sort(key=lambda item: item[:4])
    state = replace(old, **_read(State, patch), combatants=combatants, agenda=agenda)
    for item in (*added, *state.underway):
        if {item.owner, item.details.get("target")} - {None} - combatants.keys():
            raise ValueError("the agenda names someone who is not in the fight")
    return state
