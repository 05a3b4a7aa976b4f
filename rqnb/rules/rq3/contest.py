"""Attack against parry or dodge: the two chances, and what he defends with."""

from __future__ import annotations

from operator import itemgetter
from typing import TYPE_CHECKING

from rqnb.model.blow import Blow
from rqnb.model.character import Weapon
from rqnb.model.terms import SUCCESS, Chance, total
from rqnb.rules.rq3.fumbles import forfeited
from rqnb.rules.rq3.skills import check

if TYPE_CHECKING:
    from rqnb.rules.rq3.table import Table


def attack_chance(table: Table, blow: Blow) -> Chance:
    rules = table.rules
    terms = rules.attack_skill_terms(table, blow)
    return rules.chance(blow.attacker, terms, rules.attack_divisors(table, blow))


def defence_chance(table: Table, blow: Blow, weapon: Weapon | None) -> Chance:
    rules = table.rules
    terms = rules.defence_skill_terms(table, blow, weapon)
    return rules.chance(blow.defender, terms, rules.defence_divisors(table, blow, weapon))


def roll_attack(table: Table, blow: Blow) -> None:
    chance, about = attack_chance(table, blow), {"target": blow.defender, "aim": blow.aim}
    if blow.harmless:
        about["tries"] = blow.do
    blow.attack = check(table, blow.attacker, "attack", chance, blow.weapon, about)


def roll_defence(table: Table, blow: Blow) -> None:
    """Once, and only against an attack that has succeeded."""
    if blow.answered or not blow.attack or blow.attack.level < SUCCESS:
        return
    blow.answered = True
    who = blow.defender
    for weapon in defences(table, blow):
        deed = "parry" if weapon else "dodge"
        # One lost parry covers all that he might parry with.
        if who.forfeits and ((weapon and who.forfeits.get(deed)) or forfeited(table, who, deed)):
            continue
        chance = defence_chance(table, blow, weapon)
        blow.defence = check(table, who, deed, chance, weapon, {"target": blow.attacker})
        blow.defence = table.source.ranked(blow.defence, blow.attack)
        table.clock.defended(blow, weapon)
        break
    if who.forfeits:
        forfeited(table, who, "parry")


def defences(table: Table, blow: Blow) -> list[Weapon | None]:
    """What he can parry with, None being a dodge: his stated choice first, then the best."""
    rules, who = table.rules, blow.defender
    intent = who.intent
    against = intent.defend_against if intent else None
    if against is not None and blow.attacker.id not in against:
        return []
    means: list[Weapon | None] = [
        weapon
        for weapon in who.weapons
        if weapon.parry is not None and not rules.hindrance(who, "parry", weapon)
    ]
    if who.sheet.dodge is not None and not rules.hindrance(who, "dodge"):
        means.append(None)
    if rules.missile_defence != "any" and blow.weapon.kind == "missile":
        means = [one for one in means if one and one.kind == rules.missile_defence]
    stated = intent and intent.defend_with
    ranked = []
    for weapon in means:
        aside, draft = table.weighing(blow)
        if rules.may_defend(aside, draft, weapon):
            skill = _undivided_skill(aside, draft, weapon) if len(means) > 1 else 0
            name, armour_points = (weapon.name, weapon.ap) if weapon else ("dodge", 0)
            ranked.append(((name != stated, -skill, -armour_points), weapon))
    return [weapon for _, weapon in sorted(ranked, key=itemgetter(0))]


def _undivided_skill(table: Table, blow: Blow, weapon: Weapon | None) -> int:
    terms = table.rules.defence_skill_terms(table, blow, weapon)
    return total(table.rules.chance(blow.defender, terms, ()).terms)
