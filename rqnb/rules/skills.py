"""Skill rolls: the chance, the five success levels, and the tick for trying."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from rqnb.engine.options import Option
from rqnb.model.character import Weapon
from rqnb.model.state import Combatant
from rqnb.model.terms import Chance, Level, Term, total
from rqnb.rules.figures import Figures
from rqnb.rules.table import Table

FUMBLE, FAILURE, SUCCESS, SPECIAL, CRITICAL = Level


@dataclass(slots=True)
class Check:
    """A skill roll that has been made. Luck may still raise its `level`."""

    who: Combatant
    purpose: str
    level: Level
    on_the_mark: bool
    weapon: Weapon | None
    raised: bool = False


class Skills(Figures):
    rounding = Option("down", "Which way a divided skill rounds.", among=("down", "up"))
    exhaustion = Option(True, "Helpless at fatigue points of minus STR + CON (recalled).")

    def success_level(self, roll: int, skill: int) -> Level:
        skill = max(1, skill)
        if roll > 95:
            return FUMBLE if roll >= 101 - max(1, (110 - skill) // 20) else FAILURE
        if roll > skill and roll > 5:
            return FAILURE
        if roll == 1 or roll <= (skill + 10) // 20:
            return CRITICAL
        return SPECIAL if roll <= (skill + 2) // 5 else SUCCESS

    def divide(self, number: int, by: int) -> int:
        return number // by if self.rounding == "down" else -(-number // by)

    def chance(self, who: Combatant, terms: list[Term], divisors: Sequence[Term] = ()) -> Chance:
        """Add up the terms and his fatigue, then divide once by all the divisors together."""
        if who.fatigue_points < 0:
            terms = [*terms, Term("fatigue", who.fatigue_points)]
        by = 1
        for _, divisor in divisors:
            by *= divisor
        return Chance(max(1, self.divide(total(terms), by)), terms, divisors)

    def check(
        self,
        table: Table,
        who: Combatant,
        purpose: str,
        chance: Chance,
        weapon: Weapon | None = None,
        mark: int = 0,
        **about: Any,
    ) -> Check:
        """Roll a skill. `on_the_mark` says whether it succeeded with a roll of `mark` or less."""
        skill = chance.value
        level, low = table.roll(
            who,
            purpose,
            "1D100",
            lambda roll: (self.success_level(roll, skill), roll <= mark),
            chance=chance,
            weapon=weapon,
            **about,
        )
        table.record(
            purpose, who, chance=chance, roll=table.face, level=level, weapon=weapon, **about
        )
        tick = f"{weapon.name} {purpose}" if weapon else purpose.replace("_", " ")
        if tick not in who.ticks:
            who.ticks += (tick,)
        return Check(who, purpose, level, low and level >= SUCCESS, weapon)

    def lone_check(
        self,
        table: Table,
        who: Combatant,
        purpose: str,
        chance: Chance,
        prospect: Callable[[Level], str],
        **about: Any,
    ) -> Level:
        """A skill roll that nobody opposes. `prospect` words what each level would bring."""
        return self.check(table, who, purpose, chance, **about).level

    def con_roll(self, table: Table, who: Combatant, times: int, why: str, **about: Any) -> int:
        """The least multiple of CON, 1 or `times`, that the roll is within; 0 if it fails."""
        chance = self.chance(who, [Term(f"CON {who.con} × {times}", who.con * times)])

        def read(roll: int) -> int:
            if self.success_level(roll, chance.value) < SUCCESS:
                return 0
            return 1 if roll <= who.con else times

        within = table.roll(who, "con", "1D100", read, chance=chance, why=why, **about)
        table.record(
            "con", who, chance=chance, roll=table.face, passed=bool(within), why=why, **about
        )
        return within

    def is_helpless(self, who: Combatant) -> bool:
        return self.exhaustion and who.fatigue_points <= -(who.str + who.con)

    def is_prone(self, who: Combatant) -> bool:
        for location in who.crippled:
            if who.body.locations[location].part in ("leg", "abdomen"):
                return True
        return bool(who.effects and who.affected("prone"))

    def hindrance(self, who: Combatant, deed: str, weapon: Weapon | None = None) -> str:
        """Why he cannot attack, parry, dodge or use spells just now; "" if he can."""
        if who.fatigue_points < 0 and self.is_helpless(who):
            return "too exhausted"
        if who.effects:
            for name, _ in who.affected("no " + deed, weapon.name if weapon else None):
                return name
        if weapon and who.crippled:
            return self.limb_hindrance(who, weapon)
        return ""

    def limb_hindrance(self, who: Combatant, weapon: Weapon) -> str:
        if weapon.name.casefold() == "kick":
            legs = [name for name, place in who.body.locations.items() if place.part == "leg"]
            return "no leg to kick with" if set(legs) <= set(who.crippled) else ""
        for arm in ("right", "left"):
            if weapon.arm in (arm, "both") and f"{arm} arm" in who.crippled:
                return f"the {arm} arm is useless"
        return ""
