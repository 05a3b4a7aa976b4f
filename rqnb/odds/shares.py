"""Chances as whole numbers, since fractions would take most of the time."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from typing import Any, Generic, NamedTuple, TypeVar

from rqnb.model.terms import Level

T = TypeVar("T")


class Wound(NamedTuple):
    location: str | None = None
    damage: int = 0
    disables: bool = False


@dataclass(eq=False, slots=True)
class Shares(Generic[T]):
    ways: dict[T, int]
    out_of: int = 1

    def chances(self, part: Callable[[T], Any]) -> dict[Any, Fraction]:
        found: dict[Any, int] = defaultdict(int)
        for outcome, ways in self.ways.items():
            found[part(outcome)] += ways
        return {value: Fraction(ways, self.out_of) for value, ways in found.items()}


NO_LEVEL: Shares[Level | None] = Shares({None: 1})
NO_WOUND = Shares({Wound(): 1})


def mixed(parts: list[tuple[Shares[Any], int, int]]) -> Shares[Any]:
    """Each part has a chance of so many ways out of so many."""
    if len(parts) == 1:
        return parts[0][0]
    common = lcm(*{shares.out_of * out_of for shares, _, out_of in parts})
    found: dict[Any, int] = {}
    for shares, ways, out_of in parts:
        weight = ways * (common // (shares.out_of * out_of))
        for outcome, share in shares.ways.items():
            found[outcome] = found.get(outcome, 0) + weight * share
    return Shares(found, common)
