"""The exact table: it runs a rule once for every way that the dice can fall."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any, TypeVar

from rqnb.model.dice import Dice
from rqnb.model.errors import InputError
from rqnb.model.state import Combatant, State
from rqnb.rules.table import Explain, Options, Table

T = TypeVar("T")

MOST_FACES = 400
"""Dice with more totals than this are not worked out exactly."""


class TooLarge(InputError):
    def __init__(self) -> None:
        super().__init__("this question has too many cases for exact odds. Use simulate instead.")


def groups_of(dice: Dice, read: Callable[[int], Any] | None) -> list[tuple[Any, Fraction]]:
    """Each thing that a rule can learn from these dice, with its probability."""
    if dice.highest - dice.lowest > MOST_FACES:
        raise TooLarge
    found: dict[Any, int] = {}
    for face, ways in dice.ways.items():
        value = read(face) if read else face
        found[value] = found.get(value, 0) + ways
    throws = sum(found.values())
    return [(value, Fraction(ways, throws)) for value, ways in found.items()]


class ExactTable(Table):
    """Follows one path through the cases. At a new roll it takes the first, and notes the rest."""

    def __init__(self, state: State, path: tuple[Any, ...]) -> None:
        self.state, self.path, self.depth = state, path, 0
        self.chance = Fraction(1)
        self.untried: list[tuple[tuple[Any, ...], Fraction]] = []

    def branch(self, cases: Callable[[], list[tuple[Any, Fraction]]]) -> Any:
        if self.depth == len(self.path):
            (value, chance), *others = cases()
            self.untried += [((*self.path, other), self.chance * p) for other, p in others]
            self.path, self.chance = (*self.path, value), self.chance * chance
        self.depth += 1
        return self.path[self.depth - 1]

    def throw(self, owner: Combatant, purpose: str, dice: Dice, read: Any, about: Any) -> Any:
        return self.branch(lambda: groups_of(dice, read))

    def choose(
        self,
        owner: Combatant,
        purpose: str,
        options: Options,
        explain: Explain | None = None,
        **about: Any,
    ) -> Any:
        return options[0]


def explore(
    table_for: Callable[[tuple[Any, ...]], ExactTable], rule: Callable[[Any], T], budget: int
) -> Iterator[tuple[T, Fraction]]:
    """What `rule` gives in each case, with the probability of that case."""
    untried: list[tuple[tuple[Any, ...], Fraction]] = [((), Fraction(1))]
    while untried:
        path, chance = untried.pop()
        table = table_for(path)
        table.chance = chance
        result = rule(table)
        untried += table.untried
        budget -= 1
        if len(untried) > budget:
            raise TooLarge
        yield result, table.chance
