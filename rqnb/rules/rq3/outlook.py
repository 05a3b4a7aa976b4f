"""What a blow would come to with other rolls, found by running its stages where nothing counts."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from math import lcm
from typing import TYPE_CHECKING

from rqnb.engine.cases import Forks, TooLarge
from rqnb.model.blow import Blow
from rqnb.model.terms import Term
from rqnb.rules.rq3 import stages

if TYPE_CHECKING:
    from rqnb.rules.rq3.table import Table

MOST_LOCATION_CASES = 2_000


class Outlook:
    """`outcome` is the verdict, and `parry` the terms that a parry would take off."""

    def __init__(self, table: Table, blow: Blow) -> None:
        self._table, self._blow = table.weighing(blow)
        self._lands = stages.verdict(self._table, self._blow)
        self.outcome: str = self._blow.outcome
        self.parry: Sequence[Term] = self._blow.parry

    @cached_property
    def _ways(self) -> dict[str | None, int]:
        forks = Forks(MOST_LOCATION_CASES)

        def locate(exactly: bool = True) -> str | None:
            table, blow = self._table.weighing(self._blow, forks if exactly else None)
            return table.rules.hit_location(table, blow)

        try:
            cases = list(forks.every_case(locate))
        except TooLarge:
            return {locate(exactly=False): 1}
        common = lcm(*[out_of for _, _, out_of in cases])
        ways: dict[str | None, int] = {}
        for location, share, out_of in cases:
            ways[location] = ways.get(location, 0) + share * common // out_of
        return ways

    @property
    def locations(self) -> list[str]:
        """Where it may land."""
        return [location for location in self._ways if location] if self._lands else []

    @property
    def fells(self) -> float:
        """The chance that it fells him, over its locations, if its damage is average."""
        if not self._lands:
            return 0.0
        start, rest = self._blow, stages.AFTER_LOCATION
        if self._table.dry:
            # The printed damage and parry take no notice of the location, so once is enough.
            start, rest = start.but(), rest[2:]
            if not stages.work_out(self._table, start, stages.AFTER_LOCATION[:2]):
                return 0.0
        felling = 0
        for location in self.locations:
            table, blow = self._table.weighing(start.but(location=location))
            if stages.work_out(table, blow, rest) and stages.fells(table, blow):
                felling += self._ways[location]
        return felling / sum(self._ways.values())
