"""How a save spells each record. The spelling is fixed here, so the code's own names may change."""

from collections.abc import Callable
from dataclasses import MISSING, fields, replace
from functools import cache
from itertools import islice
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

from pydantic import TypeAdapter, ValidationError

from rqnb.files.forms import first_fault
from rqnb.files.nodes import Answer, Header
from rqnb.model.agenda import (
    BleedTick,
    EffectEnd,
    GmChange,
    HazardTick,
    Pending,
    PlannedAction,
    PlannedBlow,
    PlannedLoad,
    PlannedRun,
    Reminder,
    Stage,
    Task,
    TurnToMove,
)
from rqnb.model.character import Character, Weapon
from rqnb.model.errors import InputError, quoted
from rqnb.model.intent import Intent
from rqnb.model.menu import Menu, Offer
from rqnb.model.prompt import Choice, Prompt
from rqnb.model.scenario import Scenario
from rqnb.model.snapshot import Snapshot, agenda_changes
from rqnb.model.state import Combatant, Effect, Modifier, State
from rqnb.model.terms import Kind, Term, total

# When a field is renamed, its key here becomes `key=new_name`. A new field needs a default.
OBJECTS: dict[type, str] = {
    Header: "scenario system house_rule options seed number tactics shelf catalogue lost_tactics",
    Scenario: "characters title rules options gm edits source story house_rules catalogue",
    Weapon: """name damage kind sr ap enc impales attack parry arm range rounds_per_shot thrown
        couched loaded tags limbs""",
    Character: """str con siz dex pow int app name side id body move weapons armour armour_enc
        dodge skills modifiers spells luck ticks tags locations attacks
        hit_points location_hp fatigue_points magic_points
        dex_sr siz_sr damage_bonus enc enters ambush position mount tactics answers script""",
    Combatant: """str con siz dex pow id seat sheet name side dex_sr siz_sr damage_bonus enc
        max_hit_points max_location_hp hit_points location_hp fatigue_points magic_points luck
        weapons position namesake status ruled_out
        crippled bleeding effects forfeits ticks intent lurking
        penalties used parry_shares planned rounds_loading heading met no_charge_in delay_rolls
        delay_rolled_at actions asked script_used""",
    State: """combatants time stage agenda underway serial over winner playing_on off_script marks
        modifiers""",
    Intent: "do targets weapon aim spell points defend_with defend_against until_foe to metres",
    Prompt: "purpose owner key text dice menu choices scripted routine about",
}
LISTS: dict[type, str] = {
    Effect: "traits weapon",
    Modifier: "name side traits",
    Term: "label value",
    Menu: "offers defences",
    Offer: "do using targets most_targets aims points why_not metres",
    Choice: "value text helps risk",
    Answer: "value by automatic",
}


@cache
def spelling(record: type) -> dict[str, str]:
    """Each key in a save, with the name of the field that it holds."""
    pairs = (word.partition("=") for word in (OBJECTS | LISTS)[record].split())
    return {key: name or key for key, _, name in pairs}


@cache
def _defaults(record: Any) -> dict[str, Any]:
    return {one.name: one.default for one in fields(record) if one.default is not MISSING}


def written(value: Any) -> Any:
    """As JSON values. An object leaves out whatever is at its default."""
    if value is None or isinstance(value, str | int | float):
        return value
    kind: Any = type(value)
    if kind is Pending:
        return _entry_written(value)
    if kind in OBJECTS:
        usual = _defaults(kind)
        return {
            key: written(one)
            for key, name in spelling(kind).items()
            if (one := getattr(value, name)) != usual.get(name, MISSING)
        }
    if kind in LISTS:
        return [written(getattr(value, name)) for name in spelling(kind).values()]
    if isinstance(value, dict):
        return {key: written(one) for key, one in value.items()}
    if isinstance(value, list | tuple | range):
        return [written(one) for one in value]
    raise InputError(f"{value!r} cannot be saved: a house rule may keep only JSON values.")


def read(kind: Any, stored: object) -> Any:
    """The reverse of `written`. A value of the wrong shape raises ValueError."""
    return _reader(kind)(stored)


def read_fields(record: Any, stored: object) -> dict[str, Any]:
    """Some of a record's fields, by their names in the code."""
    found, readers = {}, _field_readers(record)
    for key, value in _shaped(stored, dict).items():
        if key not in readers:
            raise ValueError(f"{quoted(key)} is unknown")
        name, reader = readers[key]
        try:
            found[name] = reader(value)
        except ValidationError as errors:
            raise ValueError(f"{key}: {first_fault(errors).removeprefix('a value: ')}") from None
    return found


@cache
def _field_readers(record: Any) -> dict[str, tuple[str, Callable[[Any], Any]]]:
    types = get_type_hints(record)
    return {key: (name, _reader(types[name])) for key, name in spelling(record).items()}


def _shaped(stored: Any, shape: type) -> Any:
    if not isinstance(stored, shape):
        raise ValueError(f"{quoted(stored)} should be {'a list' if shape is list else 'an object'}")
    return stored


_TASKS: dict[str, type[Task]] = {
    "load": PlannedLoad,
    "advance": PlannedRun,
    "bleed": BleedTick,
    "hazard": HazardTick,
    "wear off": EffectEnd,
}


def _entry_written(item: Pending) -> list[Any]:
    """Spell an entry of the agenda. Two flags tell a blow, and a turn to move, from the rest."""
    details = item.details
    if not isinstance(item.task, Reminder | GmChange):
        details = {key: value for key, value in details.items() if value}
    if isinstance(item.task, PlannedBlow):
        details["strikes"] = True
    elif isinstance(item.task, TurnToMove):
        details["turn"] = True
    return [*written(item[:-1]), written(details)]


def _entry_read(row: object) -> Pending:
    shape = tuple[int, int, int, int, str, str | None, tuple[Term, ...], dict[str, Any]]
    *head, details = _adapter(shape).validate_python(row)
    item = Pending(*head)
    if item.kind == "gm":
        return item._replace(task=GmChange(details))
    kind: Any = _TASKS.get(item.kind)
    if item.is_action and "turn" in details:
        kind = TurnToMove
    elif item.is_action and ("strikes" in details or item.kind in ("attack", "fire")):
        kind = PlannedBlow
    elif item.is_action and not kind:
        kind = PlannedAction
    elif not kind:
        is_a_rule_s = item.stage == Stage.CLOCK and item.kind != "fatigue"
        return item._replace(task=Reminder(details)) if is_a_rule_s else item
    # Format 1 left out the closing, which its terms tell.
    closing = total(term for term in item.terms if term.kind is Kind.MOVEMENT)
    if "closing" not in details and "strikes" not in details:
        details["closing"] = closing
    return item._replace(task=_adapter(kind).validate_python(details))


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def _holds_record(kind: Any) -> bool:
    return (
        kind is Pending
        or kind in OBJECTS
        or kind in LISTS
        or any(map(_holds_record, get_args(kind)))
    )


@cache
def _reader(kind: Any) -> Callable[[Any], Any]:
    if kind in OBJECTS:
        return lambda stored: kind(**read_fields(kind, stored))
    if kind is Pending:
        return _entry_read
    if kind in LISTS:
        keys = spelling(kind)
        return lambda row: kind(
            **read_fields(kind, dict(zip(keys, _shaped(row, list), strict=False)))
        )
    if not _holds_record(kind):
        return _adapter(kind).validate_python
    holder, parts = get_origin(kind), get_args(kind)
    each = _reader(next(part for part in parts if part not in (str, NoneType)))
    if holder is dict:
        return lambda stored: {key: each(one) for key, one in _shaped(stored, dict).items()}
    if holder in (list, tuple):
        return lambda stored: holder(map(each, _shaped(stored, list)))
    assert isinstance(kind, UnionType) or NoneType in parts
    return lambda stored: None if stored is None else each(stored)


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
