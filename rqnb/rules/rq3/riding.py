"""Getting about, on foot or mounted, and what a mount does for a blow."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rqnb.model.blow import Blow
from rqnb.model.catalogue import average_of
from rqnb.model.character import Point, Weapon
from rqnb.model.state import Combatant
from rqnb.model.terms import Term

if TYPE_CHECKING:
    from rqnb.rules.rq3.game import RuneQuest
    from rqnb.rules.rq3.table import Table


def mount_of(rules: RuneQuest, who: Combatant) -> str | None:
    """Return the creature that he rides, or None if he is on foot or has fallen."""
    return who.sheet.mount if who.sheet.mount and not rules.is_prone(who) else None


def pace(rules: RuneQuest, who: Combatant) -> float:
    """Return the metres that he, or his mount, covers in a strike rank."""
    mount = who.sheet.mount and mount_of(rules, who)
    return float(rules.__known__("creatures")[mount]["move"]) if mount else who.sheet.move


def walk(
    table: Table, who: Combatant, to: Point, manner: str, met: Combatant | None = None
) -> None:
    """Move him to a point, log it, and tell the rules. `met` is a foe at whom he stops."""
    fields: dict[str, object] = {"from": who.position, "to": to, "manner": manner}
    if met:
        fields["target"] = met
    table.record("move", who, **fields)
    who.position = to
    table.tell("after_move", who)


def skill_terms(
    rules: RuneQuest, who: Combatant, foe: Combatant, skill: int, weapon: Weapon
) -> list[Term]:
    """Return what being mounted adds to his attack or defence, in a blow with `weapon`."""
    if not mount_of(rules, who):
        return []
    beyond = skill - who.sheet.skills.get("ride", 100)
    terms = [Term("more than Ride", -beyond)] if beyond > 0 else []
    if weapon.kind != "missile" and rules.rider_bonus and not mount_of(rules, foe):
        terms.append(Term("mounted", rules.rider_bonus))
    return terms


def strikes_from_above(rules: RuneQuest, blow: Blow) -> bool:
    """Return whether it is a rider's blow at one who is on foot."""
    return bool(mount_of(rules, blow.attacker)) and not mount_of(rules, blow.defender)


def charge_bonus(rules: RuneQuest, who: Combatant) -> str | None:
    """Return the mount's damage bonus, which a couched lance takes."""
    if mount := mount_of(rules, who):
        scores = average_of(mount, rules.__known__)
        return rules.damage_bonus(scores["str"] + scores["siz"])
    return None
