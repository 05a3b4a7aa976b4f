"""Getting about, on foot or mounted, and what a mount does for a blow."""

from rqnb.engine.options import Option
from rqnb.model.catalogue import average_of, catalogue
from rqnb.model.character import Point, Weapon
from rqnb.model.state import Combatant
from rqnb.model.terms import Term
from rqnb.rules.blows import Blows
from rqnb.rules.contest import Blow
from rqnb.rules.table import Table


class Riding(Blows):
    rider_bonus = Option(10, "Added to a rider's attack and defence against a foe on foot.")

    def mount_of(self, who: Combatant) -> str | None:
        """One who has fallen rides no more."""
        return who.sheet.mount if who.sheet.mount and not self.is_prone(who) else None

    def pace(self, who: Combatant) -> float:
        """Metres for each strike rank."""
        mount = self.mount_of(who)
        return float(catalogue("creatures")[mount]["move"]) if mount else who.sheet.move

    def walk(
        self, table: Table, who: Combatant, to: Point, manner: str, met: Combatant | None = None
    ) -> None:
        fields = {"from": who.position, "to": to, "manner": manner}
        table.record("move", who, **fields, **{"target": met} if met else {})
        who.position = to

    def riding_terms(self, who: Combatant, foe: Combatant, skill: int, melee: bool) -> list[Term]:
        if not self.mount_of(who):
            return []
        beyond = skill - who.sheet.skills.get("ride", 100)
        terms = [Term("more than Ride", -beyond)] if beyond > 0 else []
        if melee and self.rider_bonus and not self.mount_of(foe):
            terms.append(Term("mounted", self.rider_bonus))
        return terms

    def attack_skill_terms(self, table: Table, blow: Blow) -> list[Term]:
        terms = super().attack_skill_terms(table, blow)
        if blow.attacker.sheet.mount:
            melee = blow.weapon.kind != "missile"
            terms += self.riding_terms(blow.attacker, blow.defender, terms[0].value, melee)
        return terms

    def defence_skill_terms(self, table: Table, blow: Blow, weapon: Weapon | None) -> list[Term]:
        terms = super().defence_skill_terms(table, blow, weapon)
        if blow.defender.sheet.mount:
            melee = blow.weapon.kind != "missile"
            terms += self.riding_terms(blow.defender, blow.attacker, terms[0].value, melee)
        return terms

    def location_table(self, blow: Blow) -> tuple[str, ...]:
        faces = super().location_table(blow)
        above = blow.attacker.sheet.mount and self.mount_of(blow.attacker)
        if above and blow.weapon.kind != "missile" and not self.mount_of(blow.defender):
            # 1D10+10, read from the usual D20 by counting 1-10 as 11-20.
            return faces[10:] * 2
        return faces

    def bonus_dice(self, table: Table, blow: Blow) -> str:
        if blow.charging and blow.weapon.couched and (mount := self.mount_of(blow.attacker)):
            return self.damage_bonus(average_of(mount)["str"] + average_of(mount)["siz"])
        return super().bonus_dice(table, blow)
