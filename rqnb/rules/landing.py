"""A blow that gets through: where it lands, its damage, and what a parry takes off."""

from rqnb.model.dice import dice
from rqnb.model.state import Combatant
from rqnb.model.terms import Level, Term, total
from rqnb.rules.contest import LANDING, Blow, Contest
from rqnb.rules.skills import CRITICAL, FAILURE, SPECIAL, SUCCESS
from rqnb.rules.table import Table


class Landing(Contest):
    def resolve(self, table: Table, blow: Blow) -> None:
        """With the levels settled, find where the blow lands and what gets through."""
        assert blow.attack
        attack, defence = blow.attack.level, blow.defence.level if blow.defence else FAILURE
        blow.outcome = self.verdict(blow, attack, defence)
        if blow.outcome not in LANDING:
            return
        blow.location = self.hit_location(table, blow)
        if not blow.location:
            blow.outcome = "miss"
            return
        self.land(table, blow, self.damage_terms(table, blow, attack), attack, defence)

    def land(
        self, table: Table, blow: Blow, damage: list[Term], attack: Level, defence: Level
    ) -> None:
        """Set the parry and then the armour against the damage."""
        blow.harm = damage
        if parried := self.parry_terms(blow, defence):
            blow.harm = damage + parried
            if total(blow.harm) <= 0:
                blow.outcome = "parried"
                return
            self.wear(table, blow)
        blow.harm = self.harm_terms(blow.defender, str(blow.location), blow.harm, attack < CRITICAL)

    def location_table(self, blow: Blow) -> tuple[str, ...]:
        """The location for each face of the D20."""
        body = blow.defender.body
        return body.missile if blow.weapon.kind == "missile" else body.melee

    def hit_location(self, table: Table, blow: Blow) -> str | None:
        """Where it lands, or None if it misses after all."""
        return blow.aim or self.roll_location(
            table, blow.attacker, blow.defender, self.location_table(blow)
        )

    def roll_location(
        self, table: Table, who: Combatant, target: Combatant, faces: tuple[str, ...]
    ) -> str:
        location = table.roll(who, "location", "1D20", lambda roll: faces[roll - 1], target=target)
        table.record("location", who, target=target, roll=table.face, location=location)
        return location

    def damage_terms(
        self, table: Table, blow: Blow, level: Level, maximum: bool = False
    ) -> list[Term]:
        """The weapon's dice, twice for an impale and at their best for a critical, and bonuses."""
        who, weapon = blow.attacker, blow.weapon
        terms = []
        for label in (weapon.damage, "impale")[: 1 + (weapon.impales and level >= SPECIAL)]:
            if maximum or level == CRITICAL:
                terms.append(Term(f"{label} at most", dice(weapon.damage).highest))
            else:
                rolled = table.roll(who, "damage", weapon.damage, weapon=weapon, second=bool(terms))
                terms.append(Term(label, rolled))
        bonus = self.bonus_dice(table, blow)
        if bonus != "0":
            rolled = table.roll(who, "bonus", bonus)
            half = weapon.kind == "missile"
            label = f"half of {rolled} on bonus {bonus}" if half else f"bonus {bonus}"
            terms.append(Term(label, int(rolled / 2) if half else rolled))
        return terms + who.affected("damage", weapon.name)

    def bonus_dice(self, table: Table, blow: Blow) -> str:
        shot = blow.weapon.kind == "missile" and not blow.weapon.thrown
        return "0" if shot else blow.attacker.damage_bonus

    def parry_terms(self, blow: Blow, defence: Level) -> list[Term]:
        weapon = blow.defence and blow.defence.weapon
        return [Term(f"{weapon.name} parry", -weapon.ap)] if weapon and defence >= SUCCESS else []

    def wear(self, table: Table, blow: Blow) -> None:
        """What parried has let damage through, and loses an armour point."""
        weapon = blow.defence and blow.defence.weapon
        if weapon and weapon.ap:
            self.rearm(blow.defender, weapon, ap=weapon.ap - 1)
            table.record("wear", blow.defender, weapon=weapon, ap=weapon.ap - 1)
            if weapon.ap == 1:
                self.disarm(table, blow.defender, weapon, None)
