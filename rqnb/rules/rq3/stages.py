"""One blow, in stages. Live play, previews, luck's prospects and exact odds all run these.

Each stage fills in more of the blow, and gives whether it goes on.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from rqnb.model.blow import LANDING, Blow
from rqnb.model.terms import FAILURE, FUMBLE, SUCCESS, Level, Term, term_of, total
from rqnb.rules.rq3 import effects
from rqnb.rules.rq3.contest import roll_attack, roll_defence
from rqnb.rules.rq3.wounds import capped

if TYPE_CHECKING:
    from rqnb.rules.rq3.table import Table

Stage = Callable[["Table", Blow], bool]
LEVEL_OF = {outcome: Level(SUCCESS + step) for step, outcome in enumerate(LANDING)}


def contest(table: Table, blow: Blow) -> bool:
    told = table.tell("before_blow", blow)
    if told and not blow.attacker.status == blow.defender.status == "in":
        return False
    roll_attack(table, blow)
    roll_defence(table, blow)
    if table.tell("after_rolls", blow) and not blow.answered:
        roll_defence(table, blow)
    return True


def parry_fumble(table: Table, blow: Blow) -> bool:
    """Roll for a fumbled parry. It comes before the verdict, since it can make a critical."""
    if blow.defence and blow.defence.weapon:
        table.rules.fumble(table, blow, blow.defence)
    return True


def verdict(table: Table, blow: Blow) -> bool:
    assert blow.attack
    defence = blow.defence.level if blow.defence else FAILURE
    blow.outcome = table.rules.verdict(blow, blow.attack.level, defence)
    if blow.outcome not in LEVEL_OF:
        return False
    blow.parry = tuple(table.rules.parry_terms(blow, defence))
    if blow.harmless and blow.parried_with:
        blow.outcome = "parried"
        return False
    blow.level = LEVEL_OF[blow.outcome]
    return not blow.harmless


def location(table: Table, blow: Blow) -> bool:
    blow.location = table.rules.hit_location(table, blow)
    if not blow.location:
        blow.outcome, blow.level = "miss", FAILURE
    return bool(blow.location)


def damage(table: Table, blow: Blow) -> bool:
    blow.harm = table.rules.damage_terms(table, blow, LEVEL_OF[blow.outcome])
    blow.force = total(blow.harm)
    return True


def parry(table: Table, blow: Blow) -> bool:
    if not blow.parry:
        return True
    assert blow.harm is not None
    blow.harm = [*blow.harm, *blow.parry]
    if total(blow.harm) <= 0:
        blow.outcome = "parried"
        return False
    return True


def wear(table: Table, blow: Blow) -> bool:
    """Take an armour point off a weapon whose parry has let damage through."""
    if blow.parry and blow.defence and blow.defence.weapon:
        effects.wear(table, blow.defender, blow.defence.weapon, 1)
    return True


def armour(table: Table, blow: Blow) -> bool:
    blow.protection = tuple(table.rules.protection_terms(table, blow))
    return True


def past_armour(blow: Blow) -> list[Term]:
    """Return the terms of its damage, with its protection taken off."""
    return [*(blow.harm or ()), *(term_of(label, -points) for label, points in blow.protection)]


def harm(table: Table, blow: Blow) -> bool:
    """Settle the damage that the location takes."""
    blow.harm, blow.wounds = capped(blow.defender, str(blow.location), past_armour(blow)), True
    return True


STAGES = (contest, parry_fumble, verdict, location, damage, parry, wear, armour, harm)
"""All that comes before the wound, which waits so that simultaneous blows all count."""
WITHOUT_FUMBLES = tuple(stage for stage in STAGES if stage is not parry_fumble)
"""The stages for exact odds and pictures, which stop short of the fumble table."""


def work_out(table: Table, blow: Blow, stages: Sequence[Stage] = STAGES) -> bool:
    for stage in stages:  # noqa: SIM110
        if not stage(table, blow):
            return False
    return True


def wound(table: Table, blow: Blow) -> bool:
    """Deal the wound, if the blow got as far as the body."""
    if blow.wounds and blow.harm is not None:
        table.rules.wound(table, blow.defender, str(blow.location), list(blow.harm))
    return True


def attack_fumble(table: Table, blow: Blow) -> None:
    """Roll for a fumbled attack. Whether it is one goes by the verdict, whatever was rolled."""
    if blow.outcome != "lost" and (check := blow.attack):
        if (blow.outcome == "fumble") != (check.level == FUMBLE):
            check = check._replace(level=FUMBLE if blow.outcome == "fumble" else FAILURE)
        table.rules.fumble(table, blow, check)


def tell_rules(table: Table, blow: Blow) -> bool:
    """Tell the rules that the blow is over, unless it was never rolled."""
    if blow.outcome != "lost":
        table.tell("after_blow", blow)
    return True
