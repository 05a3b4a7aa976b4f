"""What a blow would come to with other rolls, found by running its stages where nothing counts."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from math import lcm
from typing import TYPE_CHECKING

from rqnb.engine.cases import Forks, TooLarge
from rqnb.engine.table import reading_of
from rqnb.model.blow import Blow
from rqnb.model.terms import Term
from rqnb.rules.rq3 import stages
from rqnb.rules.rq3.landing import location_table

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

    def _ways(self) -> dict[str | None, int]:
        if self._table.dry and not self._blow.aim:
            return dict(reading_of(location_table(self._table.rules, self._blow)).groups)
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
        return [location for location in self._ways() if location] if self._lands else []

    @property
    def fells(self) -> float:
        """The chance that it fells him, over its locations, if its damage is average."""
        if not self._lands:
            return 0.0
        ways = self._ways()
        felling = self._felling_as_printed if self._table.dry else self._felling
        return sum([ways[place] for place in felling(filter(None, ways))]) / sum(ways.values())

    def _felling(self, locations: Iterable[str]) -> Iterator[str]:
        for location in locations:
            table, blow = self._table.weighing(self._blow.but(location=location))
            if stages.work_out(table, blow, stages.AFTER_LOCATION) and stages.fells(table, blow):
                yield location

    def _felling_as_printed(self, locations: Iterable[str]) -> Iterator[str]:
        """The printed damage and parry take no notice of the location, so once is enough."""
        table, blow = self._table, self._blow.but()
        if not (stages.damage(table, blow) and stages.parry(table, blow)):
            return
        harm = blow.harm
        for blow.location in locations:
            blow.harm = harm
            if (
                stages.armour(table, blow)
                and stages.harm(table, blow)
                and stages.fells(table, blow)
            ):
                yield blow.location
