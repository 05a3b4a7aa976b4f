"""The exact odds of one blow: its level, where it lands, its damage, and whether it disables."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple, cast

from rqnb.analysis.exact import Cases, ExactTable, Path, explore, merged
from rqnb.model.dice import Key
from rqnb.model.history import Answer
from rqnb.model.state import State
from rqnb.model.terms import Level, Term, total
from rqnb.play.turn import Tactic
from rqnb.rules.blows import LANDING, Blow
from rqnb.rules.combat import Rules
from rqnb.rules.systems import SYSTEMS

BUDGET = 20_000


class Result(NamedTuple):
    """`level` is as rolled, before luck. With no wound there is no `location`."""

    level: Level | None
    location: str | None = None
    damage: int = 0
    disables: bool = False


Spread = dict[Result, Fraction]


@lru_cache(maxsize=16)
def _stopping_at_the_wound(kind: type[Rules]) -> type[Rules]:
    """The same rules, short of all that only follows from a blow, such as the fumble table."""

    def nothing(*arguments: object) -> None:
        pass

    def damage_terms(rules: Rules, table: Any, blow: Blow, *how: Any) -> list[Term]:
        if not isinstance(table, _BlowTable):
            return kind.damage_terms(rules, table, blow, *how)
        # Only the total matters from here on, which makes hundreds of cases a dozen.
        return [Term("damage", table.branch(lambda: table.damage_cases(kind, rules, blow, how)))]

    skipped = dict.fromkeys(
        ("fumble", "aftermath", "carry_on", "gather_simultaneous", "wear"), nothing
    )
    return type(kind.__name__, (kind,), skipped | {"damage_terms": damage_terms})


class _BlowTable(ExactTable):
    known: dict[tuple[Any, ...], Cases]

    def damage_cases(self, kind: type[Rules], rules: Rules, blow: Blow, how: Any) -> Cases:
        defence = blow.defence.level if blow.defence else None
        # The kit's own damage hangs on the level alone; a house rule's may hang on anything.
        key = (
            (*how, blow.location, defence, blow.attacker.luck)
            if kind not in SYSTEMS.values()
            else how
        )
        if key not in self.known:
            who = blow.attacker
            counts = who.asked, who.script_used

            def table_for(path: Path) -> ExactTable:
                who.asked, who.script_used = counts[0].copy(), counts[1].copy()
                table = ExactTable(self.state, path, self.stand_in.tactics)
                table.answers = self.answers
                return table

            self.known[key] = merged(
                table_for, lambda table: total(kind.damage_terms(rules, table, blow, *how)), BUDGET
            )
        return self.known[key]


class Exchanges:
    def __init__(self, rules: Rules, tactics: Mapping[str, Tactic]) -> None:
        self.kind = type(rules)
        self.tactics = tactics
        self.rules = _stopping_at_the_wound(cast(Hashable, self.kind))(**vars(rules))

    def of(self, state: State, answers: Mapping[Key, Answer]) -> Spread:
        """The blow that is under way in `state`, given the answers that it has had so far."""
        known: dict[tuple[Any, ...], Cases] = {}

        def table_for(path: Path, on: State | None = None) -> _BlowTable:
            table = _BlowTable(on or state.copy(), path, self.tactics)
            table.answers, table.known = answers, known
            return table

        attacker = state.combatants[str(state.underway[0].owner)]
        plain = not (self.kind not in SYSTEMS.values() or answers or attacker.sheet.script)
        spread: Spread = defaultdict(Fraction)
        if plain:
            self._in_stages(table_for, spread)
        else:
            for result, chance in explore(table_for, self._whole_blow, BUDGET):
                spread[result] += chance
        return dict(spread)

    def _whole_blow(self, table: _BlowTable) -> Result:
        """Every case played right through, so that any method may have been overridden."""
        item, combatants = table.state.underway[0], table.state.combatants
        target = combatants[item.details["target"]]
        self.rules.on_attack(table, combatants[str(item.owner)], item)
        level = next(
            (fields["level"] for kind, _, fields in table.events if kind == "attack"), None
        )
        wounds = [fields for kind, who, fields in table.events if kind == "wound" and who is target]
        if not wounds:
            return Result(level)
        damage = sum(wound["damage"] for wound in wounds)
        return Result(level, wounds[0]["location"], damage, target.status != "in")

    def _in_stages(self, table_for: Callable[..., _BlowTable], spread: Spread) -> None:
        """The kit's own rules roll levels, location and damage apart, so each is explored once."""
        rules = self.rules

        def contest(table: _BlowTable) -> tuple[_BlowTable, Blow]:
            blow = rules.blow_of(table, table.state.underway[0])
            rules.approach(table, blow)
            rules.contest(table, blow)
            return table, blow

        alike: dict[tuple[Any, ...], tuple[_BlowTable, Blow, Level, Level]] = {}
        chances: dict[tuple[Any, ...], Fraction] = defaultdict(Fraction)
        for (table, blow), chance in explore(table_for, contest, BUDGET):
            assert blow.attack
            rolled = next(fields["level"] for kind, _, fields in table.events if kind == "attack")
            attack, defence = (
                blow.attack.level,
                blow.defence.level if blow.defence else Level.FAILURE,
            )
            if rules.verdict(blow, attack, defence) not in LANDING:
                spread[Result(rolled)] += chance
                continue
            strays = rules.strays(blow, attack, blow.attack.raised)
            key = rolled, attack, strays, *rules.parry_terms(blow, defence)
            alike.setdefault(key, (table, blow, attack, defence))
            chances[key] += chance
        places: dict[bool, Cases] = {}
        for key, (table, blow, attack, defence) in alike.items():
            if key[2] not in places:
                places[key[2]] = merged(
                    lambda path, on=table.state: table_for(path, on),  # type: ignore[misc]
                    lambda table, blow=blow: rules.hit_location(table, blow),  # type: ignore[misc]
                    BUDGET,
                )
            ways = self._landings(table, blow, places[key[2]], attack, defence)
            each = chances[key] / sum(ways.values())
            for (place, damage), count in ways.items():
                felled = place and damage and rules.felled(blow.defender, place, damage)
                spread[Result(key[0], place, damage, bool(felled))] += each * count

    def _landings(
        self, table: _BlowTable, blow: Blow, places: Cases, attack: Level, defence: Level
    ) -> dict[tuple[str | None, int], int]:
        ways: dict[tuple[str | None, int], int] = defaultdict(int)
        for damage, throws in table.damage_cases(self.kind, self.rules, blow, (attack,)):
            terms = [Term("damage", damage)]
            for place, faces in places:
                blow.location, blow.outcome = place, "hit"
                if place:
                    self.rules.land(table, blow, terms, attack, defence)
                wounded = place and blow.outcome == "hit"
                ways[(place, max(0, total(blow.harm))) if wounded else (None, 0)] += throws * faces
        return ways
