"""Mistakes in the skill that is rolled against, in a roll's level, and in luck."""

from collections.abc import Sequence
from math import prod

from rqnb.model.blow import Blow, Check
from rqnb.model.character import Weapon
from rqnb.model.state import Combatant
from rqnb.model.terms import (
    CRITICAL,
    FAILURE,
    FUMBLE,
    SPECIAL,
    SUCCESS,
    Chance,
    Kind,
    Level,
    Term,
    total,
)
from rqnb.rules.rq3.game import HouseRule
from rqnb.rules.rq3.skills import divide
from rqnb.rules.rq3.table import Table
from rqnb.teaching.misconceptions.base import (
    OnRoundless,
    misconception,
    without,
)


def _product(divisors: Sequence[Term]) -> int:
    return prod(term.value for term in divisors)


def _with_divisor(divisors: list[Term], kind: Kind, by: int) -> list[Term]:
    return [kind.term(by) if term.kind is kind else term for term in divisors]


@misconception("rounding", states="chance", otherwise="")
class NotRounded(HouseRule):
    """That is not rounded. A skill is always a whole number."""

    def chance(self, who: Combatant, terms: list[Term], divisors: Sequence[Term] = ()) -> Chance:
        usual = super().chance(who, terms, divisors)
        exact = total(usual.terms) / _product(usual.divisors)
        return usual._replace(value=max(1, exact))  # type: ignore[arg-type]


@misconception("rounding", states="chance", otherwise="")
class RoundsOtherWay(HouseRule):
    """Nearly: a divided skill rounds the other way."""

    def chance(self, who: Combatant, terms: list[Term], divisors: Sequence[Term] = ()) -> Chance:
        usual = super().chance(who, terms, divisors)
        return usual._replace(
            value=max(1, -divide(self, -total(usual.terms), _product(usual.divisors)))
        )


@misconception("rounding")
class NoModifiers(HouseRule):
    """That uses the skill on the sheet, without what is to be added or taken off."""

    def chance(self, who: Combatant, terms: list[Term], divisors: Sequence[Term] = ()) -> Chance:
        usual = super().chance(who, terms, divisors)
        return usual._replace(value=max(1, divide(self, terms[0].value, _product(usual.divisors))))


@misconception("rounding", states="chance", otherwise="")
class DividesFirst(HouseRule):
    """That divides before the modifiers. Add them all up first, and divide last."""

    def chance(self, who: Combatant, terms: list[Term], divisors: Sequence[Term] = ()) -> Chance:
        usual = super().chance(who, terms, divisors)
        share = divide(self, terms[0].value, _product(usual.divisors))
        return usual._replace(value=max(1, share + total(usual.terms[1:])))


@misconception(
    "rounding", states="attack_divisors", otherwise="That is not yet divided for the long range."
)
class NoLongRange(HouseRule):
    """That is not yet halved for the long range."""

    def attack_divisors(self, table: Table, blow: Blow) -> list[Term]:
        return without(super().attack_divisors(table, blow), Kind.LONG_RANGE)


@misconception(
    "rounding", states="attack_divisors", otherwise="That is not yet divided for the aim."
)
class AimAtFullSkill(HouseRule):
    """That is not yet halved for the aim."""

    def attack_divisors(self, table: Table, blow: Blow) -> list[Term]:
        return without(super().attack_divisors(table, blow), Kind.AIMED)


@misconception("rounding", states="attack_divisors hit_location")
class AimAtAQuarter(HouseRule):
    """That takes a quarter for the aim. A quarter lands where called, but the roll is at half."""

    def attack_divisors(self, table: Table, blow: Blow) -> list[Term]:
        return _with_divisor(super().attack_divisors(table, blow), Kind.AIMED, 4)


@misconception("rounding", states="attack_divisors")
class SplitAtFullSkill(HouseRule):
    """That is not yet divided for the split. The blows share the skill."""

    def attack_divisors(self, table: Table, blow: Blow) -> list[Term]:
        return without(super().attack_divisors(table, blow), Kind.SPLIT)


@misconception("rounding", states="attack_divisors")
class SplitAlwaysHalves(HouseRule):
    """That halves the skill for the split. Divide it by the number of foes."""

    def attack_divisors(self, table: Table, blow: Blow) -> list[Term]:
        return _with_divisor(super().attack_divisors(table, blow), Kind.SPLIT, 2)


@misconception(
    "divided parry",
    states="defence_shares defence_divisors",
    otherwise="That does not divide the defence among the attackers.",
)
class DefendsInFull(HouseRule):
    """That is the whole skill. A defence is divided among all whom it is made against."""

    def defence_shares(self, table: Table, blow: Blow, weapon: Weapon | None) -> int:
        return 1


@misconception("divided parry", states="defence_shares defence_divisors", otherwise="")
class DefenceAlwaysHalves(HouseRule):
    """That halves the defence. Divide it by the number of attackers."""

    def defence_shares(self, table: Table, blow: Blow, weapon: Weapon | None) -> int:
        return min(2, super().defence_shares(table, blow, weapon))


@misconception("levels", states="success_level", otherwise="")
class FractionsDropped(HouseRule):
    """That drops the fraction. The bands of a special and a critical round to the nearest."""

    def success_level(self, roll: int, skill: int) -> Level:
        usual = super().success_level(roll, skill)
        if usual == CRITICAL and roll == (skill + 10) // 20 > max(1, skill // 20):
            return SPECIAL
        return SUCCESS if usual == SPECIAL and roll == (skill + 2) // 5 > skill // 5 else usual


@misconception("levels", states="success_level", otherwise="")
class FractionsRaised(HouseRule):
    """That rounds up. The bands of a special and a critical round to the nearest."""

    def success_level(self, roll: int, skill: int) -> Level:
        usual = super().success_level(roll, skill)
        if usual == SPECIAL and roll == -(-skill // 20):
            return CRITICAL
        return SPECIAL if usual == SUCCESS and roll == -(-skill // 5) else usual


@misconception("levels", states="success_level", otherwise="")
class TenthIsCritical(HouseRule):
    """That takes a tenth of the skill for a critical, which is too wide a band."""

    def success_level(self, roll: int, skill: int) -> Level:
        usual = super().success_level(roll, skill)
        return CRITICAL if usual == SPECIAL and roll <= skill // 10 else usual


@misconception("levels", states="success_level")
class OnlySuccesses(HouseRule):
    """That stops at a success. A roll that is low enough does better."""

    def success_level(self, roll: int, skill: int) -> Level:
        return min(SUCCESS, super().success_level(roll, skill))


@misconception("levels", states="success_level")
class MustRollUnder(HouseRule):
    """That needs a roll below the skill. One that equals it succeeds too."""

    def success_level(self, roll: int, skill: int) -> Level:
        usual = super().success_level(roll, skill)
        return min(usual, FAILURE) if roll == skill else usual


@misconception("levels", states="success_level")
class SkillNeverFails(HouseRule):
    """That trusts the skill too far. A roll of 96 or more never succeeds."""

    def success_level(self, roll: int, skill: int) -> Level:
        return SUCCESS if 95 < roll <= skill else super().success_level(roll, skill)


@misconception("levels", states="success_level")
class OnlyAHundredFumbles(HouseRule):
    """That fumbles only on 100. The lower the skill, the more rolls fumble."""

    def success_level(self, roll: int, skill: int) -> Level:
        usual = super().success_level(roll, skill)
        return max(usual, FAILURE) if roll < 100 else usual


@misconception("levels", states="success_level")
class AllHighRollsFumble(HouseRule):
    """That makes every roll from 96 a fumble. They all fail, but only the highest fumble."""

    def success_level(self, roll: int, skill: int) -> Level:
        return FUMBLE if roll > 95 else super().success_level(roll, skill)


@misconception("luck")
class OnePointBuysAll(OnRoundless):
    """That has one point buy any level. Each point raises the roll by only one."""

    def lucky_roll(self, table: Table, who: Combatant, check: Check) -> Check:
        return check.raised_to(CRITICAL)


@misconception("luck")
class LuckSkipsSpecial(OnRoundless):
    """That goes straight from a success to a critical. A special lies between them."""

    def lucky_roll(self, table: Table, who: Combatant, check: Check) -> Check:
        raised = super().lucky_roll(table, who, check)
        return check.raised_to(CRITICAL) if raised.level == SPECIAL else raised


@misconception("luck")
class LuckSkipsFailure(OnRoundless):
    """That goes straight from a fumble to a success. A failure lies between them."""

    def lucky_roll(self, table: Table, who: Combatant, check: Check) -> Check:
        raised = super().lucky_roll(table, who, check)
        return check.raised_to(SUCCESS) if raised.level == FAILURE else raised


@misconception("luck")
class PaysForOwnLevel(OnRoundless):
    """That pays for the level that was rolled as well. Count the steps, not the levels."""

    def lucky_roll(self, table: Table, who: Combatant, check: Check) -> Check:
        if check.raised:
            return super().lucky_roll(table, who, check)
        return check.raised_to(check.level)
