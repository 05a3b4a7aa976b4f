"""The exact table: it runs a rule once for every way that the dice can fall."""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from math import lcm
from typing import Any, TypeVar

from rqnb.analysis.unattended import Unattended
from rqnb.model.dice import Dice, Key
from rqnb.model.errors import InputError
from rqnb.model.history import Answer
from rqnb.model.state import Combatant, State
from rqnb.play.autoplayer import Autoplayer
from rqnb.play.start import next_scripted
from rqnb.play.tactics.turn import Tactic
from rqnb.rules.table import Explain, Options

T = TypeVar("T")
Cases = list[tuple[Any, int]]
"""Each thing that can happen, with its share of the ways."""
Path = tuple[Any, ...]

MOST_FACES = 400
"""Dice with more totals than this are not worked out exactly."""
USUAL_TACTICS: Mapping[str, Tactic] = {}


class TooLarge(InputError):
    def __init__(self, *unpickled: object) -> None:
        super().__init__("this question has too many cases for exact odds. Use simulate instead.")


def per_cent(chance: Fraction | float) -> str:
    return f"{round(float(chance) * 100, 1):g}%"


def groups_of(dice: Dice, read: Callable[[int], Any] | None) -> Cases:
    """Each thing that a rule can learn from these dice."""
    if dice.highest - dice.lowest > MOST_FACES:
        raise TooLarge
    if not read:
        return list(dice.ways.items())
    found: dict[Any, int] = {}
    for face, ways in dice.ways.items():
        value = read(face)
        found[value] = found.get(value, 0) + ways
    return list(found.items())


class _Branching(Autoplayer):
    """Where tactics would pick at random, every pick is a case."""

    def __init__(self, table: "ExactTable", tactics: Mapping[str, Tactic]) -> None:
        self.table, self.tactics = table, tactics

    def drawer(self, key: Key) -> Callable[[int], int]:
        return lambda among: int(self.table.branch(lambda: [(n, 1) for n in range(among)]))


class ExactTable(Unattended):
    """Follows one path through the cases. At a new roll it takes the first, and notes the rest.

    Its chance is `ways` out of `out_of`: integers, since fractions would take most of the time.
    """

    answers: Mapping[Key, Answer] = {}
    ways = out_of = 1
    depth = 0

    def __init__(self, state: State, path: Path, tactics: Mapping[str, Tactic]) -> None:
        super().__init__(state, _Branching(self, tactics))
        self.path = path
        self.untried: list[tuple[Path, int, int]] = []
        self.forks: list[Cases] = []
        self.events: list[tuple[str, Combatant | None, dict[str, Any]]] = []

    def branch(self, cases: Callable[[], Cases]) -> Any:
        if self.depth == len(self.path):
            (value, ways), *others = found = cases()
            self.forks.append(found)
            self.out_of *= sum(share for _, share in found)
            self.untried += [((*self.path, one), self.ways * n, self.out_of) for one, n in others]
            self.path, self.ways = (*self.path, value), self.ways * ways
        self.depth += 1
        return self.path[self.depth - 1]

    def throw(self, owner: Combatant, purpose: str, dice: Dice, read: Any, about: Any) -> Any:
        if self.answers or owner.sheet.script:
            key = owner.next_key(purpose)
            face = self.scripted_roll(owner, key, dice)
            face = self.answers[key].value if key in self.answers else face
            if face is not None:
                return read(face) if read else face
        return self.branch(lambda: groups_of(dice, read))

    def decide(
        self, owner: Combatant, key: Key, options: Options, explain: Explain | None, about: Any
    ) -> Any:
        if key in self.answers:
            next_scripted(owner, key[2])
            return self.answers[key].value
        return super().decide(owner, key, options, explain, about)

    def record(self, kind: str, actor: Combatant | None, **fields: Any) -> None:
        self.events.append((kind, actor, fields))


def explore(
    table_for: Callable[[Path], ExactTable], rule: Callable[[Any], T], budget: int
) -> Iterator[tuple[T, Fraction]]:
    """What `rule` gives in each case, with the probability of that case."""
    for result, ways, out_of in _cases(table_for, rule, budget):
        yield result, Fraction(ways, out_of)


def merged(table_for: Callable[[Path], ExactTable], rule: Callable[[Any], T], budget: int) -> Cases:
    """Each different thing that `rule` can give, once."""
    found = list(_cases(table_for, rule, budget))
    common = lcm(*{out_of for _, _, out_of in found})
    shares: dict[T, int] = {}
    for result, ways, out_of in found:
        shares[result] = shares.get(result, 0) + ways * (common // out_of)
    return list(shares.items())


def summed_apart(table_for: Callable[[Path], ExactTable], rule: Callable[[Any], int]) -> Cases:
    """As `merged`, for a rule that adds up separate rolls: each roll is varied alone."""
    first = table_for(())
    found = {(usual := rule(first)): 1}
    for depth, cases in enumerate(first.forks):
        grown: dict[int, int] = {}
        for value, ways in cases:
            path = (*first.path[:depth], value, *first.path[depth + 1 :])
            shift = 0 if path == first.path else rule(table_for(path)) - usual
            for result, count in found.items():
                grown[result + shift] = grown.get(result + shift, 0) + count * ways
        found = grown
    return list(found.items())


def _cases(
    table_for: Callable[[Path], ExactTable], rule: Callable[[Any], T], budget: int
) -> Iterator[tuple[T, int, int]]:
    untried: list[tuple[Path, int, int]] = [((), 1, 1)]
    while untried:
        path, ways, out_of = untried.pop()
        table = table_for(path)
        table.ways, table.out_of = ways, out_of
        result = rule(table)
        untried += table.untried
        budget -= 1
        if len(untried) > budget:
            raise TooLarge
        yield result, table.ways, table.out_of
