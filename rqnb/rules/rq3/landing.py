"""A blow that gets through: the location table, and the dice of its damage."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from rqnb.engine.table import TermRoll, reading_of
from rqnb.model.blow import Blow
from rqnb.model.dice import dice
from rqnb.model.state import Combatant
from rqnb.model.terms import CRITICAL, SPECIAL, Level, Term, term_of
from rqnb.rules.rq3.riding import strikes_from_above

if TYPE_CHECKING:
    from rqnb.rules.rq3.game import RuneQuest
    from rqnb.rules.rq3.table import Table


def location_table(rules: RuneQuest, blow: Blow) -> tuple[str, ...]:
    """The location for each face of the D20."""
    body = blow.defender.body
    if blow.weapon.kind == "missile":
        return body.missile
    # 1D10+10, read from the usual D20 by counting 1-10 as 11-20.
    return body.melee[10:] * 2 if strikes_from_above(rules, blow) else body.melee


def roll_location(table: Table, who: Combatant, target: Combatant, faces: tuple[str, ...]) -> str:
    location: str = table.roll(who, "location", f"1D{len(faces)}", reading_of(faces), target=target)
    table.record("location", who, target=target, roll=table.face, location=location)
    return location


def rolled_damage(table: Table, blow: Blow, level: Level, maximum: bool) -> list[Term]:
    """The weapon's dice, twice for an impale and at their best for a critical, and bonuses."""
    who, weapon = blow.attacker, blow.weapon
    fixed: list[Term] = []
    rolls: list[TermRoll] = []
    for label in (weapon.damage, "impale")[: 1 + (weapon.impales and level >= SPECIAL)]:
        if maximum or level == CRITICAL:
            fixed.append(Term(f"{label} at most", dice(weapon.damage).highest))
        else:
            about = {"weapon": weapon, "second": bool(rolls)}
            rolls.append(("damage", weapon.damage, partial(term_of, label), about))
    bonus = table.rules.bonus_dice(table, blow)
    if bonus != "0":
        term = _half_bonus if weapon.kind == "missile" else _bonus
        rolls.append(("bonus", bonus, partial(term, bonus), {}))
    return (
        fixed
        + table.source.roll_terms(table.state, who, rolls)
        + who.affected("damage", weapon.name)
    )


def _bonus(bonus: str, rolled: int) -> Term:
    return term_of(f"bonus {bonus}", rolled)


def _half_bonus(bonus: str, rolled: int) -> Term:
    return Term(f"half of {rolled} on bonus {bonus}", int(rolled / 2))
