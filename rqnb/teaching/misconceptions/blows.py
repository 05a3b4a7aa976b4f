"""Mistakes in where a blow lands, what it comes to, and what that does."""

from rqnb.model.blow import Blow
from rqnb.model.state import Combatant, Out
from rqnb.model.terms import SPECIAL, Kind, Level, Term, total
from rqnb.rules.rq3.game import HouseRule
from rqnb.rules.rq3.table import Table
from rqnb.rules.rq3.wounds import LIMBS
from rqnb.teaching.misconceptions.base import (
    OnRoundless,
    misconception,
    without,
)


def _write_down(table: Table, who: Combatant, location: str, damage: int) -> None:
    """Log a wound that the rules would not deal, as a learner would note it."""
    left = {
        "location_hp": who.location_hp[location] - damage,
        "hit_points": who.hit_points - damage,
    }
    terms = [Term("mistake", damage)]
    table.record("wound", who, location=location, damage=damage, damage_terms=terms, **left)


@misconception("aimed-blow chart", states="hit_location attack_divisors")
class AlwaysWhereCalled(HouseRule):
    """That lands every hit where it was called. Only a roll within a quarter of the skill does."""

    def hit_location(self, table: Table, blow: Blow) -> str | None:
        return blow.aim or super().hit_location(table, blow)


@misconception(
    "aimed-blow chart",
    states="hit_location attack_divisors",
    otherwise="That goes to the chart, which this roll does not.",
)
class AlwaysTheChart(OnRoundless):
    """That goes to the chart, but a roll within a quarter of the skill lands where called."""

    def hit_location(self, table: Table, blow: Blow) -> str | None:
        if blow.aim and blow.attack:
            blow = blow.but(attack=blow.attack._replace(faces=(100, 100)))
        return super().hit_location(table, blow)


@misconception("aimed-blow chart", states="hit_location")
class AttackRollOnChart(OnRoundless):
    """That looks up the attack roll on the chart. The chart has a fresh D100 of its own."""

    def stray(self, blow: Blow, roll: int) -> str | None:
        return super().stray(blow, blow.attack.roll if blow.attack else roll)


@misconception("aimed-blow chart", states="hit_location")
class StraysMiss(OnRoundless):
    """That has every blow miss that is not where it was called. The chart may still land it."""

    def stray(self, blow: Blow, roll: int) -> str | None:
        return None


@misconception("damage")
class NoArmour(HouseRule):
    """That is the sum without the armour, which comes off."""

    def protection_terms(self, table: Table, blow: Blow) -> list[Term]:
        return []


@misconception("damage", states="protection_terms")
class ArmourAgainstCriticals(HouseRule):
    """That takes the armour off. A critical ignores it."""

    def protection_terms(self, table: Table, blow: Blow) -> list[Term]:
        usual = super().protection_terms(table, blow)
        if blow.outcome == "critical" and not usual:
            return self.armour_terms(blow.defender, str(blow.location))
        return usual


@misconception("damage")
class NoBonus(HouseRule):
    """That is the sum without the damage bonus."""

    def bonus_dice(self, table: Table, blow: Blow) -> str:
        return "0"


@misconception("damage", states="damage_terms")
class ImpalesOnce(HouseRule):
    """That counts the weapon's dice once. An impale has them twice."""

    def damage_terms(
        self, table: Table, blow: Blow, level: Level, maximum: bool = False
    ) -> list[Term]:
        terms = super().damage_terms(table, blow, level, maximum)
        return without(terms, Kind.IMPALE)


@misconception("damage", states="damage_terms")
class EverySpecialDoubles(HouseRule):
    """That doubles the weapon's damage. Only an impale adds to it, and has a figure of its own."""

    def damage_terms(
        self, table: Table, blow: Blow, level: Level, maximum: bool = False
    ) -> list[Term]:
        terms = super().damage_terms(table, blow, level, maximum)
        return [*terms, *terms[:1]] if level >= SPECIAL and not blow.weapon.impales else terms


@misconception("damage", states="wound", otherwise="")
class BelowNothing(HouseRule):
    """That goes below 0. When more is stopped than was dealt, the damage is simply 0."""

    def wound(self, table: Table, who: Combatant, location: str, terms: list[Term]) -> None:
        if total(terms) < 0:
            _write_down(table, who, location, total(terms))
        else:
            super().wound(table, who, location, terms)

    def after_blow(self, table: Table, blow: Blow) -> None:
        if blow.outcome == "parried" and blow.harm and blow.location:
            armour = total(self.protection_terms(table, blow))
            _write_down(table, blow.defender, blow.location, total(blow.harm) - armour)


@misconception("damage", states="wound", otherwise="")
class LimbTakesAll(HouseRule):
    """That is more than a limb can take. It goes no lower than minus its full hit points."""

    def wound(self, table: Table, who: Combatant, location: str, terms: list[Term]) -> None:
        if terms != (whole := without(terms, Kind.LIMB_LIMIT)):
            _write_down(table, who, location, total(whole))
        else:
            super().wound(table, who, location, terms)


@misconception("damage", states="wound", otherwise="")
class StopsAtNought(HouseRule):
    """That stops when the location comes to 0. It can go below."""

    def wound(self, table: Table, who: Combatant, location: str, terms: list[Term]) -> None:
        beyond = total(terms) - max(0, who.location_hp[location])
        super().wound(table, who, location, [*terms, Term("mistake", -max(0, beyond))])


@misconception("parrying", states="parry_terms", otherwise="")
class ParryStopsAll(HouseRule):
    """That has a parry stop the whole blow. It takes off only its own armour points."""

    def verdict(self, blow: Blow, attack: Level, defence: Level) -> str:
        return "parried" if blow.parried_with else super().verdict(blow, attack, defence)


@misconception("parrying", states="parry_terms", otherwise="")
class ParryTakesNothing(HouseRule):
    """That is the sum without the parry, which takes its armour points off."""

    def parry_terms(self, blow: Blow, defence: Level) -> list[Term]:
        return []


@misconception("wounded limbs", states="wound", otherwise="")
class SoundAtNought(HouseRule):
    """That keeps a limb in use at 0. It is useless as soon as it has no hit points left."""

    def after_wound(self, table: Table, who: Combatant, location: str, damage: int) -> None:
        who.crippled = tuple(name for name in who.crippled if who.location_hp[name] < 0)


@misconception("wounded limbs", states="wound", otherwise="")
class UselessAtHalf(HouseRule):
    """That gives up on a limb too soon. It works as long as it has a hit point left."""

    def after_wound(self, table: Table, who: Combatant, location: str, damage: int) -> None:
        if 2 * who.location_hp[location] <= who.max_location_hp[location]:
            who.crippled = (*who.crippled, location)


@misconception("wounded limbs", states="bleeds wound")
class BleedsAtNought(HouseRule):
    """That has a limb bleed too soon. At exactly 0 it is useless, but does not bleed."""

    def bleeds(self, who: Combatant, location: str) -> bool:
        return who.location_hp[location] == 0 or super().bleeds(who, location)


@misconception("wounded limbs", states="bleeds wound")
class LimbsDoNotBleed(HouseRule):
    """That forgets the bleeding. Under Osborn's rule, a limb that is below 0 bleeds."""

    osborn_bleeding = False


@misconception("wounded limbs", states="felled wound")
class OutWithALimb(HouseRule):
    """That ends the fight for a useless limb. It takes twice its hit points to bring on shock."""

    def felled(self, who: Combatant, location: str | None = None, damage: int = 0) -> Out | None:
        limbs = (name for name in who.crippled if who.body.locations[name].part in LIMBS)
        return super().felled(who, location, damage) or ("disabled" if any(limbs) else None)


@misconception("wounded limbs", states="felled wound")
class NoShock(HouseRule):
    """That forgets shock. A limb that has lost twice its hit points puts its owner out."""

    def felled(self, who: Combatant, location: str | None = None, damage: int = 0) -> Out | None:
        usual = super().felled(who, location, damage)
        return None if usual == "shock" else usual
