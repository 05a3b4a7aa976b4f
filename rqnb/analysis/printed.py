"""The wounds of a blow under the printed rules, ten times sooner than by watching each stage.

It runs the same stages, but knows what each of ours reads. No house rule ever comes here.
"""

from collections.abc import Callable
from typing import Any

from rqnb.analysis.exact import ExactTable
from rqnb.analysis.shares import NO_WOUND, Shares, Wound, mixed
from rqnb.model.blow import LANDING, Blow
from rqnb.model.terms import Term, total
from rqnb.rules.rq3 import stages

Found = list[tuple[Blow, int, int]]
"""The blow as a stage leaves it in each case, with the chance of that."""


def wounds_from(table: ExactTable, verdicts: Found) -> Shares[Wound]:
    landings = _Landings(table)
    return mixed(
        [
            (landings.of(blow) if blow.outcome in LANDING else NO_WOUND, ways, out_of)
            for blow, ways, out_of in verdicts
        ]
    )


class _Landings:
    def __init__(self, table: ExactTable) -> None:
        self._table = table
        self._found: dict[tuple[object, ...], Any] = {}

    def _once(self, work: Callable[[Blow], Any], blow: Blow, *read: object) -> Any:
        """`work`, which is done once for all the blows that are alike in what it has `read`."""
        if (key := (work, *read)) not in self._found:
            self._found[key] = work(blow)
        return self._found[key]

    def of(self, blow: Blow) -> Shares[Wound]:
        found: Shares[Wound] = self._once(
            self._landed, blow, *_place(blow), blow.outcome, blow.parry
        )
        return found

    def _landed(self, blow: Blow) -> Shares[Wound]:
        parts, place = [], _place(blow)
        for damage, ways, out_of in self._once(self._damaged, blow, blow.outcome):
            left, wounds = blow.but(harm=[Term("damage", damage)]), NO_WOUND
            if stages.parry(self._table, left):
                wounds = self._once(self._wounds, left, *place, total(left.harm or ()))
            parts.append((wounds, ways, out_of))
        return mixed(parts)

    def _wounds(self, left: Blow) -> Shares[Wound]:
        table, found = self._table, dict[Wound, int]()
        places = self._once(self._located, left, *_place(left))
        for blow, ways in places.ways.items():
            wound = Wound()
            if blow.location:
                blow.harm = left.harm
                stages.harm(table, blow)
                wound = Wound(blow.location, blow.damage, stages.fells(table, blow))
            found[wound] = found.get(wound, 0) + ways
        return Shares(found, places.out_of)

    def _damaged(self, blow: Blow) -> list[tuple[int, int, int]]:
        cases = self._cases(blow, stages.damage)
        return [(total(one.harm or ()), ways, out_of) for one, ways, out_of in cases]

    def _located(self, blow: Blow) -> Shares[Blow]:
        cases = self._cases(blow, stages.location, stages.armour)
        return mixed([(Shares({one: 1}), ways, out_of) for one, ways, out_of in cases])

    def _cases(self, blow: Blow, *these: stages.Stage) -> Found:
        def run() -> Blow:
            stages.work_out(self._table, one := blow.but(), these)
            return one

        return list(self._table.forks.every_case(run))


def _place(blow: Blow) -> tuple[object, ...]:
    """All that the location, and the armour there, depend on."""
    return blow.aim and blow.attack, blow.outcome == "critical"
