"""Osborn's aimed blows: a quarter of the skill lands where called, and the rest may stray."""

from rqnb.engine.options import Option
from rqnb.model.catalogue import catalogue
from rqnb.model.terms import Chance, total
from rqnb.rules.blows import Blows
from rqnb.rules.contest import Blow
from rqnb.rules.skills import SPECIAL
from rqnb.rules.table import Table

ANY_BODY = ((50, "anywhere"),)


class Aiming(Blows):
    osborn_aiming = Option(True, "Osborn's aimed blows, with his chart for those that stray.")
    aim_chart = Option(
        "printed",
        "The chart as printed, or amended so that 43-50 from the chest is the head.",
        among=("printed", "amended"),
    )

    def may_aim(self) -> bool:
        return self.osborn_aiming

    def called_mark(self, blow: Blow, chance: Chance) -> int:
        if not self.osborn_aiming:
            return super().called_mark(blow, chance)
        by = 2
        for _, divisor in chance.divisors:
            by *= divisor
        return self.divide(total(chance.terms), by)

    def strays(self, blow: Blow, level: int, raised: bool) -> bool:
        """Whether a hit at this level, with or without luck behind it, goes to the chart."""
        if not (blow.aim and blow.attack and self.osborn_aiming):
            return False
        return not (blow.attack.on_the_mark or (raised and level >= SPECIAL))

    def hit_location(self, table: Table, blow: Blow) -> str | None:
        if not (blow.attack and self.strays(blow, blow.attack.level, blow.attack.raised)):
            return super().hit_location(table, blow)
        who, about = blow.attacker, {"target": blow.defender, "aim": blow.aim}
        found = table.roll(who, "chart", "1D100", lambda roll: self.stray(blow, roll), **about)
        table.record("chart", who, roll=table.face, location=found, **about)
        if found == "anywhere":
            return self.roll_location(table, who, blow.defender, self.location_table(blow))
        return found

    def stray(self, blow: Blow, roll: int) -> str | None:
        """Read the chart. It is for humanoids; on another body a stray hit lands anywhere."""
        chart = catalogue("aiming")["printed"] | catalogue("aiming")[self.aim_chart]
        row = chart[blow.aim] if blow.defender.sheet.body == "humanoid" else ANY_BODY
        return next((str(location) for most, location in row if roll <= most), None)
