"""The state that live rules work on. It notices whom they change, so that only those are copied."""

from collections.abc import Callable, Iterable
from dataclasses import fields
from typing import Any, ClassVar

from rqnb.model.errors import InputError, quoted
from rqnb.model.snapshot import Snapshot, agenda_changes
from rqnb.model.state import CHANGED_IN_PLACE, Combatant, State


class _Untouched(Combatant):
    """One who turns into a plain combatant as soon as anything about him is set."""

    touched: ClassVar[list[Combatant]]

    def __setattr__(self, name: str, value: object) -> None:
        _touch(self)
        setattr(self, name, value)


def _touch(who: Combatant | None) -> None:
    if isinstance(who, _Untouched):
        who.touched.append(who)
        object.__setattr__(who, "__class__", Combatant)
        # Otherwise each would be a cycle, left for the garbage collector to find.
        for name in CHANGED_IN_PLACE:
            if isinstance(table := vars(who).get(name), _Watched) and table.owner is who:
                table.owner = None


class _Watched(dict[str, Any]):
    """One of his tables, such as his wounds: to change it is to touch him."""

    __slots__ = ("kept", "owner")
    owner: Combatant | None
    kept: dict[str, Any] | None
    """The history's own table, until this one is changed."""

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (self.copy(),)


def _touching(change: Callable[..., Any]) -> Callable[..., Any]:
    def method(self: _Watched, /, *given: object, **named: object) -> Any:
        _touch(self.owner)
        self.kept = None
        return change(self, *given, **named)

    return method


for _name in (
    *("__setitem__", "__delitem__", "__ior__"),
    *("clear", "pop", "popitem", "setdefault", "update"),
):
    setattr(_Watched, _name, _touching(getattr(dict, _name)))


def _to_keep(who: Combatant) -> Combatant:
    twin = object.__new__(Combatant)
    own = twin.__dict__ = who.__dict__.copy()
    for name in CHANGED_IN_PLACE:
        kept = getattr(own[name], "kept", None)
        own[name] = own[name].copy() if kept is None else kept
    return twin


_FIELDS = frozenset(one.name for one in fields(Combatant))


def _check_memory(state: State, changed: Iterable[Combatant]) -> None:
    """What a save could not hold is refused now, and not lost later."""
    for who in changed:
        if strange := vars(who).keys() - _FIELDS:
            raise InputError(
                f"a house rule set {min(strange)!r} on {who.name}, and a save would lose it. "
                "Keep it in table.state.marks."
            )
    for key, value in state.marks.items():
        if not _is_json({key: value}):
            raise InputError(
                f"a house rule set marks[{key!r}] to {quoted(value)}. Marks hold only text, "
                "numbers, lists and dicts, and their keys are text."
            )


def _is_json(value: object) -> bool:
    if isinstance(value, dict):
        return all(isinstance(key, str) and _is_json(one) for key, one in value.items())
    if isinstance(value, list | tuple):
        return all(map(_is_json, value))
    return value is None or isinstance(value, str | int | float)


class Workbench:
    state: State
    _at: Snapshot | None = None
    """What the untouched are copies of. None while that is in doubt, in case of an interrupt."""

    def __init__(self) -> None:
        self._touched: list[Combatant] = []
        self._untouched = type("Combatant", (_Untouched,), {"touched": self._touched})
        self._laid_out: dict[str, Combatant] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy starts empty, since its combatants would report to this one."""
        return Workbench, ()

    def set_to(self, snapshot: Snapshot) -> State:
        """A state to change freely. Coming back to the one that was last kept is quick."""
        kept, same, self._at = snapshot.state, self._at is snapshot, None
        if same and self.state.combatants == self._laid_out:
            self._lay_out({id: kept.combatants[id] for id in self._changed()})
        else:
            self._laid_out, self.state = {}, State()
            self._lay_out(kept.combatants)
        self.state, self._at = kept.holding(self.state.combatants, kept.agenda.copy()), snapshot
        return self.state

    def snapshot(self) -> Snapshot:
        assert self._at
        state = self.state
        changed = {id: _to_keep(state.combatants[id]) for id in self._changed()}
        _check_memory(state, changed.values())
        gone, added = agenda_changes(self._at.state.agenda, state.agenda)
        return self._at.followed_by(state.holding(changed, added), gone)

    def keep(self) -> Snapshot:
        """A snapshot that is also the one to come back to."""
        snapshot, self._at = self.snapshot(), None
        kept = snapshot.state.combatants
        self._lay_out({id: kept[id] for id in self._changed()})
        self._at = snapshot
        return snapshot

    def _changed(self) -> list[str]:
        now, laid_out = self.state.combatants, self._laid_out
        ids = [who.id for who in self._touched if now.get(who.id) is who]
        if now != laid_out:
            ids += [id for id, who in now.items() if who is not laid_out.get(id)]
        return ids

    def _lay_out(self, kept: dict[str, Combatant]) -> None:
        self._touched.clear()
        for id, who in kept.items():
            twin = self.state.combatants[id] = self._laid_out[id] = object.__new__(Combatant)
            own = twin.__dict__ = who.__dict__.copy()
            for name in CHANGED_IN_PLACE:
                table = _Watched(own[name])
                table.owner, table.kept, own[name] = twin, own[name], table
            twin.__class__ = self._untouched
