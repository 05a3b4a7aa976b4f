"""Whom a change by the GM is for, when that is a side, a numbered group or everyone."""

from collections.abc import Iterable

from rqnb.model.character import Character
from rqnb.model.roster import stem_of
from rqnb.model.state import Combatant, State

EVERYONE = "everyone"
ALL_OF = "all of "
"""A side is written "all of clan", since one combatant may have the same name as his side."""
EVERY = "every "
"""Bear 1 and Bear 2 are written "every Bear"."""


def groups_of(sheet: Character) -> list[str]:
    """Return the groups that he belongs to."""
    return [EVERYONE, ALL_OF + sheet.side, EVERY + stem_of(sheet.name)]


def groups_among(sheets: Iterable[Character]) -> list[str]:
    """Return everyone, then each side, then each name that is numbered."""
    sheets = list(sheets)
    sides = [ALL_OF + sheet.side for sheet in sheets]
    numbered = [EVERY + stem_of(one.name) for one in sheets if stem_of(one.name) != one.name]
    return list(dict.fromkeys([EVERYONE, *sides, *numbered]))


def is_open(group: str) -> bool:
    """Return whether those who are added later join it, as they do a side."""
    return group == EVERYONE or group.startswith(ALL_OF)


def side_of(group: str) -> str | None:
    """Return the side that an open group stands for, or None for everyone."""
    return None if group == EVERYONE else group.removeprefix(ALL_OF)


def members_of(state: State, whom: str) -> list[Combatant]:
    """Return those whom an id or a group stands for, in the fight or not."""
    if whom in state.combatants:
        return [state.combatants[whom]]
    return [who for who in state.combatants.values() if whom in groups_of(who.sheet)]
