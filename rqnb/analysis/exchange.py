"""The exact odds of one blow: its level, where it lands, its damage, and whether it disables."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache
from math import lcm
from types import MethodType
from typing import Any, NamedTuple

from rqnb.analysis.exact import Cases, ExactTable, Path, explore, merged, summed_apart
from rqnb.model.dice import Key
from rqnb.model.history import Answer
from rqnb.model.state import State
from rqnb.model.terms import Level, Term, total
from rqnb.play.tactics.turn import Tactic
from rqnb.rules.combat import Rules
from rqnb.rules.contest import LANDING, Blow

BUDGET = 20_000
AFTER_THE_WOUND = ("fumble", "aftermath", "carry_on", "gather_simultaneous", "wear")

BEFORE_THE_BLOW_LANDS = {
    *("attack_terms", "delay_terms", "action_terms", "aim_terms", "split_terms", "movement_terms"),
    *("clock_terms", "keeps_time", "order", "dex_sr", "siz_sr", "move_rate", "success_level"),
    *("attack_skill_terms", "defence_skill_terms", "attack_divisors", "defence_divisors"),
}
"""Methods that a house rule can override and still have its blows explored in stages."""


Wound = tuple[str | None, int, bool]
"""Its location, its damage, and whether it disables."""
NO_WOUND: Wound = None, 0, False


class Spread(NamedTuple):
    """Wounds in whole shares, which together have this chance. `level` is before any luck."""

    chance: Fraction
    level: Level | None
    shares: dict[Wound, int]


def totals(spreads: list[Spread]) -> dict[str, dict[Any, Fraction]]:
    """The chance of each level, location and damage, and of disabling."""
    units = [spread.chance / sum(spread.shares.values()) for spread in spreads]
    common = lcm(*(unit.denominator for unit in units))
    parts = "level", "location", "damage", "disables"
    found: dict[str, dict[Any, int]] = {part: defaultdict(int) for part in parts}
    levels, locations, damages, disabling = found.values()
    for spread, unit in zip(spreads, units, strict=True):
        weight = unit.numerator * (common // unit.denominator)
        for (location, damage, disables), share in spread.shares.items():
            ways = weight * share
            levels[spread.level] += ways
            locations[location] += ways
            damages[damage] += ways
            disabling[disables] += ways
    return {
        part: {value: Fraction(ways, common) for value, ways in values.items()}
        for part, values in found.items()
    }


@lru_cache(maxsize=16)
def _stopping_at_the_wound(kind: Any) -> type[Rules]:
    """The same rules, short of all that only follows from a blow, such as the fumble table."""

    def nothing(*arguments: object) -> None:
        pass

    def damage_terms(rules: Rules, table: Any, blow: Blow, *how: Any) -> list[Term]:
        rolled: Callable[..., list[Term]] = MethodType(kind.damage_terms, rules)
        if type(table) is not _WholeBlow:
            return rolled(table, blow, *how)
        # Only the total matters from here on, which makes hundreds of cases a dozen.
        return [Term("damage", table.branch(lambda: table.damage_cases(rolled, blow, how)))]

    methods: dict[str, Any] = dict.fromkeys(AFTER_THE_WOUND, nothing)
    return type(kind.__name__, (kind,), methods | {"damage_terms": damage_terms})


class _WholeBlow(ExactTable):
    def damage_cases(self, rolled: Callable[..., list[Term]], blow: Blow, how: Any) -> Cases:
        who = blow.attacker
        asked, script_used = who.asked, who.script_used

        def table_for(path: Path) -> ExactTable:
            who.asked, who.script_used = asked.copy(), script_used.copy()
            table = ExactTable(self.state, path, self.autoplayer.tactics)
            table.answers = self.answers
            return table

        return merged(table_for, lambda table: total(rolled(table, blow, *how)), BUDGET)


def _overridden(kind: type[Rules]) -> set[str]:
    theirs = [one for one in kind.__mro__[:-1] if not one.__module__.startswith("rqnb.rules.")]
    return {name for one in theirs for name, value in vars(one).items() if callable(value)}


def _level_on(table: ExactTable) -> Level | None:
    return next((fields["level"] for kind, _, fields in table.events if kind == "attack"), None)


class Exchanges:
    def __init__(self, rules: Rules, tactics: Mapping[str, Tactic]) -> None:
        self.stages_apply, self.tactics = _overridden(type(rules)) <= BEFORE_THE_BLOW_LANDS, tactics
        kind: Any = type(rules)
        self.rules = object.__new__(_stopping_at_the_wound(kind))
        vars(self.rules).update(vars(rules))

    def of(self, state: State, answers: Mapping[Key, Answer]) -> list[Spread]:
        """The blow that is under way in `state`, given the answers that it has had so far."""
        attacker = state.combatants[str(state.underway[0].owner)]
        if self.stages_apply and not (answers or attacker.sheet.script):
            return self._in_stages(state)

        def table_for(path: Path) -> ExactTable:
            table = _WholeBlow(state.copy(), path, self.tactics)
            table.answers = answers
            return table

        cases = merged(table_for, self._whole_blow, BUDGET)
        out_of = sum(ways for _, ways in cases)
        return [Spread(Fraction(ways, out_of), level, {wound: 1}) for (level, wound), ways in cases]

    def _whole_blow(self, table: ExactTable) -> tuple[Level | None, Wound]:
        """Every case played right through, so that any method may have been overridden."""
        item, combatants = table.state.underway[0], table.state.combatants
        target = combatants[item.details["target"]]
        self.rules.on_attack(table, combatants[str(item.owner)], item)
        wounds = [fields for kind, who, fields in table.events if kind == "wound" and who is target]
        if not wounds:
            return _level_on(table), NO_WOUND
        damage = sum(wound["damage"] for wound in wounds)
        return _level_on(table), (wounds[0]["location"], damage, target.status != "in")

    def _in_stages(self, state: State) -> list[Spread]:
        """The kit's own rules roll levels, location and damage apart, so each is explored once."""
        rules, item = self.rules, state.underway[0]

        def table_for(path: Path) -> ExactTable:
            pair = {
                id: state.combatants[id].copy() for id in (str(item.owner), item.details["target"])
            }
            both = state.holding(state.combatants | pair, state.agenda)
            return ExactTable(both, path, self.tactics)

        def contest(table: ExactTable) -> tuple[ExactTable, Blow]:
            blow = rules.blow_of(table, item)
            rules.approach(table, blow)
            rules.contest(table, blow)
            return table, blow

        spreads, stages = [], _Stages(rules, self.tactics)
        chances: dict[tuple[Any, ...], Fraction] = defaultdict(Fraction)
        shares: dict[tuple[Any, ...], dict[Wound, int]] = {}
        for (table, blow), chance in explore(table_for, contest, BUDGET):
            assert blow.attack
            rolled, attack = _level_on(table), blow.attack.level
            defence = blow.defence.level if blow.defence else Level.FAILURE
            if rules.verdict(blow, attack, defence) not in LANDING:
                spreads.append(Spread(chance, rolled, {NO_WOUND: 1}))
                continue
            strays = rules.strays(blow, attack, blow.attack.raised)
            key = rolled, attack, strays, *rules.parry_terms(blow, defence)
            if key not in shares:
                shares[key] = stages.landings(table, blow, defence, strays)
            chances[key] += chance
        return spreads + [Spread(chances[key], key[0], shares[key]) for key in shares]


class _Stages:
    """What one blow's locations and damage can be, each found once."""

    def __init__(self, rules: Rules, tactics: Mapping[str, Tactic]) -> None:
        self.rules, self.tactics = rules, tactics
        self.places: dict[bool, Cases] = {}
        self.damage: dict[Level, Cases] = {}
        self.wounds: dict[tuple[Any, ...], list[tuple[Wound, int]]] = {}
        self.fells: dict[tuple[str, int], bool] = {}

    def landings(
        self, table: ExactTable, blow: Blow, defence: Level, strays: bool
    ) -> dict[Wound, int]:
        assert blow.attack
        rules, attack = self.rules, blow.attack.level

        def table_for(path: Path) -> ExactTable:
            return ExactTable(table.state, path, self.tactics)

        if strays not in self.places:
            self.places[strays] = merged(table_for, lambda on: rules.hit_location(on, blow), BUDGET)
        if attack not in self.damage:
            self.damage[attack] = summed_apart(
                table_for, lambda on: total(rules.damage_terms(on, blow, attack))
            )
        ways: dict[Wound, int] = defaultdict(int)
        parry = total(rules.parry_terms(blow, defence))
        for damage, throws in self.damage[attack]:
            # What is left after a parry lands as that much damage would with no parry.
            left = damage + parry if damage + parry > 0 else (damage + parry, defence)
            key = left, strays, attack == Level.CRITICAL
            if key not in self.wounds:
                self.wounds[key] = [
                    (self.wound(table, blow, place, damage, defence), faces)
                    for place, faces in self.places[strays]
                ]
            for wound, faces in self.wounds[key]:
                ways[wound] += throws * faces
        return ways

    def wound(
        self, table: ExactTable, blow: Blow, place: str | None, damage: int, defence: Level
    ) -> Wound:
        assert blow.attack
        blow.location, blow.outcome = place, "hit"
        if place:
            self.rules.land(table, blow, [Term("damage", damage)], blow.attack.level, defence)
        if not place or blow.outcome != "hit":
            return NO_WOUND
        harm = max(0, total(blow.harm))
        if (place, harm) not in self.fells:
            self.fells[place, harm] = bool(harm and self.rules.felled(blow.defender, place, harm))
        return place, harm, self.fells[place, harm]
