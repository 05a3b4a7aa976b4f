"""Copies that cost only what is read from them, for weighing something up and throwing it away."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import fields
from typing import Any

from rqnb.model.state import CHANGED_IN_PLACE, Combatant, Pending, State


class _Borrowed:
    """A field that is taken from the original when it is first read."""

    def __init__(self, name: str, copied: Callable[[Any], Any] | None) -> None:
        self.name, self.copied = name, copied

    def __get__(self, draft: Any, owner: type) -> Any:
        value = getattr(draft.original, self.name)
        value = vars(draft)[self.name] = self.copied(value) if self.copied else value
        return value


class Filling:
    """For a stand-in whose fields are fetched as they are read: a copy of it has them all."""

    def _filled(self: Any) -> Any:
        whole: Any = object.__new__(type(self).__bases__[-1])
        vars(whole).update({one.name: getattr(self, one.name) for one in fields(self)})
        return whole

    def copy(self) -> Any:
        return self._filled().copy()

    def holding(self, combatants: dict[str, Combatant], agenda: list[Pending]) -> Any:
        return self._filled().holding(combatants, agenda)


class _DraftCombatant(Filling, Combatant):
    def __init__(self, original: Combatant) -> None:
        self.original = original


class _DraftState(Filling, State):
    def __init__(self, original: State, drafted: list[Combatant]) -> None:
        self.original, self.drafted = original, drafted


class _Roster:
    def __get__(self, draft: _DraftState, owner: type) -> dict[str, Combatant]:
        drafted = {who.id: who for who in draft.drafted}
        everyone = draft.original.combatants.items()
        draft.combatants = {id: drafted.get(id) or _DraftCombatant(who) for id, who in everyone}
        return draft.combatants


COPIED: dict[str, Callable[[Any], Any]] = dict.fromkeys(CHANGED_IN_PLACE, dict)
COPIED |= {"agenda": list, "marks": deepcopy}
for _kind in (_DraftCombatant, _DraftState):
    for _field in fields(_kind):
        setattr(_kind, _field.name, _Borrowed(_field.name, COPIED.get(_field.name)))
_DraftState.combatants = _Roster()  # type: ignore[assignment]


def draft_of(state: State, *concerned: Combatant) -> tuple[State, list[Combatant]]:
    """A state to change freely, and its own copies of those concerned."""
    drafted: list[Combatant] = [_DraftCombatant(who) for who in concerned]
    return _DraftState(state, drafted), drafted
