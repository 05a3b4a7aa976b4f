"""The same fights, with a change and without it."""

from math import ceil
from typing import Any

from rqnb.play.fight import Fight
from rqnb.studies import intervals, wording
from rqnb.studies.batches import DRAWS, Measure
from rqnb.studies.fates import ANY_DEAD, FATES
from rqnb.studies.results import Record, Study, file_under, is_share
from rqnb.studies.wording import points


def change_words(gap: float, measure: str) -> str:
    if is_share(measure):
        return f"{'-' if gap < 0 else '+'}{points(gap)}%"
    return f"{round(gap, 2) + 0.0:+.2f}"


class Comparison(Study):
    _stopping = intervals.STOPPING_ON_A_VERDICT

    @property
    def records(self) -> list[Record]:
        """A row for each measure: `base`, `changed`, and their paired `difference`'s interval."""
        return [self._paired(measure) for measure in self._measures()]

    @property
    def verdict(self) -> str:
        """What the change does to who wins, in a sentence."""
        if self._is_no_change:
            return (
                "Nothing is changed, so no difference can be seen at this number of fights or any."
            )
        wins = [record for record in self.records if record["side"]]
        clear = [record for record in wins if record["low"] > 0 or record["high"] < 0]
        if not clear and self._is_sure():
            unit = "point" if self.within == 1 else "points"
            return f"In who wins, the change matters by less than {self.within:g} {unit} in 100."
        if not clear:
            bound = max((max(-r["low"], r["high"]) for r in wins), default=1)
            return (
                "In who wins, no difference can be seen at this number of fights. "
                f"It is probably under {ceil(bound * 1000) / 10} points in 100."
            )
        most = max(clear, key=lambda one: (round(abs(one["difference"]), 9), one["difference"]))
        way = "rise" if most["difference"] > 0 else "fall"
        low, high = map(points, sorted(abs(most[end]) for end in ("low", "high")))
        draws = next(one for one in self.records if one["measure"] == DRAWS)
        before, after = (self._seen(draws[key], DRAWS) for key in ("base", "changed"))
        drawn = f" Draws go from {before} to {after}."
        return (
            f"With the change, wins for {most['side']} {way} "
            f"by {points(most['difference'])} points in 100 (95%: {low} to {high})."
        ) + drawn * bool(abs(draws["difference"]) >= 0.05)

    def watch(self, number: int, changed: bool = True) -> Fight:
        """That very fight, with the change or without it."""
        return self._watch(number, int(changed))

    def _which(self, setup: int) -> Record:
        return {"changed": bool(setup)}

    @property
    def _is_no_change(self) -> bool:
        return self._setups[0] == self._setups[1]

    def _wins(self) -> list[tuple[float, float, float]]:
        records = (self._paired(("wins", side)) for side in self._sides)
        return [(one["difference"], one["low"], one["high"]) for one in records]

    def _is_sure(self) -> bool:
        within = self.fights and (self.within or 0) / 100
        return bool(within) and all(intervals.is_settled(*one, within) for one in self._wins())

    def _paired(self, measure: Measure) -> Record:
        tally, fights = self._tally, self.fights
        base, changed = (self._record(setup, measure) for setup in (0, 1))
        a, b, both = tally.sums[0, measure], tally.sums[1, measure], tally.products[measure]
        j, k = self._scale(0, measure), self._scale(1, measure)
        if self._is_no_change:
            low = high = 0.0
        elif is_share(measure[0]):
            low, high = intervals.of_paired_shares(b - both, a - both, fights, self._caution)
        else:
            squares = j * j * tally.squares[0, measure] + k * k * tally.squares[1, measure]
            low, high = intervals.of_mean(k * b - j * a, squares - 2 * j * k * both, fights)
            most_before, most_after = (self._possible(setup, measure)[1] for setup in (0, 1))
            low, high = max(low, -most_before), min(high, most_after)
        return {
            **{"measure": measure[0], "side": base["side"]},
            **{"base": base["value"], "changed": changed["value"]},
            **{"difference": (k * b - j * a) / fights, "low": low, "high": high},
        }

    def _deaths(self) -> list[Record]:
        return [self._paired((ANY_DEAD, side)) for side in self._sides if self.fights]

    def _in_both(self) -> dict[str, str]:
        """The name of each who is in both fights, by id."""
        base, changed = (setup.labels for setup in self._setups)
        return {id: name for id, name in base.items() if id in changed and self.fights}

    def _heading(self) -> str:
        return f"{super()._heading()}, each played both ways with the same dice"

    def _played_under(self) -> list[str]:
        return [
            f"{which}: {wording.rules_words(setup)}. {wording.luck_words(setup)}"
            for which, setup in zip(("Base", "Changed"), self._setups, strict=True)
        ]

    def __repr__(self) -> str:
        rows = [
            (
                self._name(r),
                *(self._seen(r[key], r["measure"]) for key in ("base", "changed")),
                *(change_words(r[key], r["measure"]) for key in ("difference", "low", "high")),
            )
            for r in (*self.records, *self._deaths())
        ]
        table = wording.table([("", "base", "changed", "difference", "95% from", "to"), *rows])
        return "\n".join([self.verdict, *self._preamble(), *table, self._worth_watching()])

    def _difference(self, measure: Measure) -> Record:
        record = self._paired(measure)
        figures = {key: record[key] for key in ("base", "changed", "difference")}
        return figures | {"interval": [record["low"], record["high"]]}

    def as_json(self) -> dict[str, Any]:
        found: dict[str, Any] = {"verdict": self.verdict, "win_rate": {}}
        for measure in self._measures():
            file_under(found, measure, self._difference(measure))
        sides, names = self._sides if self.fights else (), self._in_both()
        found[ANY_DEAD] = {side: self._difference((ANY_DEAD, side)) for side in sides}
        found["combatants"] = [
            {"id": who.id, "name": names[who.id], "side": who.side}
            | {fate: self._difference((fate, who.id)) for fate in FATES}
            for who in self._setups[0].cast
            if who.id in names
        ]
        found["changed_rules"] = wording.rules_words(self._setups[1])
        return self._common_json() | found
