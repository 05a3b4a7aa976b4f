"""Newton's riders: one who charges into contact cannot stop there, and rides on past."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rqnb.model.state import Combatant
from rqnb.rules.newton.movement import Movement, place
from rqnb.rules.rq3.riding import mount_of, walk

if TYPE_CHECKING:
    from rqnb.rules.rq3.table import Table


def has_charged(who: Combatant) -> bool:
    return bool(who.heading and who.met)


def must_overrun(rules: Movement, who: Combatant) -> bool:
    return has_charged(who) and bool(mount_of(rules, who))


def overrun(table: Table, rules: Movement, who: Combatant) -> float:
    """Gives the metres that he goes."""
    (x, y), (dx, dy), metres = place(who), who.heading or (0, 0), rules.move_rate(who)
    walk(table, who, (x + dx * metres, y + dy * metres), "overrun")
    return metres
