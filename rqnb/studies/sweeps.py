"""The same fights at each value of one thing, or of two."""

from collections.abc import Sequence
from typing import Any

from rqnb.model.errors import InputError, listed
from rqnb.play.fight import Fight
from rqnb.studies import wording
from rqnb.studies.batches import DRAWS
from rqnb.studies.fates import ANY_DEAD
from rqnb.studies.results import Record, Study
from rqnb.studies.setups import Setup


class Sweep(Study):
    """Over two things, `what` is a pair, and so is each of the `values`."""

    def __init__(
        self,
        base: Setup,
        what: str | tuple[str, str],
        values: Sequence[Any],
        *how: Any,
    ) -> None:
        self._base, self.what, self.values = base, what, list(values)
        super().__init__([base.changed(self._change(value)) for value in values], *how)

    @property
    def _things(self) -> tuple[str, ...]:
        return (self.what,) if isinstance(self.what, str) else self.what

    def _change(self, value: Any) -> dict[str, Any]:
        each = (value,) if isinstance(self.what, str) else value
        return dict(zip(self._things, each, strict=True))

    @property
    def records(self) -> list[Record]:
        """A simulation's rows for each value, which is under `at`, or for two also by name."""
        return [
            {**self._which(setup), **self._record(setup, measure)}
            for setup in range(len(self.values))
            for measure in self._measures()
        ]

    @property
    def verdict(self) -> str:
        """Where the fight is nearest to even, and what that costs the first side."""
        if not self.fights:
            return ""

        def share(index: int, *measure: str) -> float:
            return self._tally.sums[index, (measure[0], measure[1])] / self.fights

        def lead(index: int) -> float:
            wins = [share(index, "wins", side) for side in self._setups[index].sides]
            return max(wins) - min(wins) + share(index, DRAWS, "")

        def told(*measure: str) -> str:
            return wording.counted_share(share(best, *measure), self.fights)

        best, side = min(range(len(self.values)), key=lead), self._first_side
        there = " and ".join(
            f"{wording.varied_words(what)} = {value_words(value)}"
            for what, value in self._change(self.values[best]).items()
        )
        wins = [f"{told('wins', one)} for {one}" for one in self._setups[best].sides]
        drawn = f" Draws: {told(DRAWS, '')}." * (share(best, DRAWS, "") >= 0.1)
        return (
            f"The nearest to an even fight is {there}. Wins: {listed(wins)}.{drawn} "
            f"A death among {side}: {told(ANY_DEAD, side)}."
        )

    @property
    def _first_side(self) -> str:
        """The one that is followed: the first whose numbers are not what is varied."""
        first, last = (
            [who.side for who in setup.cast] for setup in (self._setups[0], self._setups[-1])
        )
        return min(self._sides, key=lambda side: first.count(side) != last.count(side))

    def watch(self, number: int, at: Any = None) -> Fight:
        """That very fight, at one of the values."""
        if at not in self.values:
            raise InputError(f"give `at` one of the values swept, such as {self.values[0]!r}.")
        return self._watch(number, self.values.index(at))

    def _which(self, setup: int) -> Record:
        value = self.values[setup]
        return {"at": value} | ({} if isinstance(self.what, str) else self._change(value))

    def _heading(self) -> str:
        return f"{super()._heading()}, at each value"

    def _played_under(self) -> list[str]:
        rules = wording.rules_words(self._base)
        return [f"Rules: {rules}. {wording.luck_words(self._setups[-1])}"]

    def __repr__(self) -> str:
        if not self.fights:
            return self._heading()
        measures = [(name, side) for name in ("wins", ANY_DEAD) for side in self._sides]
        names = (self._name(self._record(0, measure)) for measure in measures)
        rows = [[", ".join(map(wording.varied_words, self._things)), *names]]
        for index, value in enumerate(self.values):
            figures = (self._figures(self._record(index, measure)) for measure in measures)
            cells = [
                one[0] if name == ANY_DEAD else "{} ({} to {})".format(*one)
                for one, (name, _) in zip(figures, measures, strict=True)
            ]
            rows.append([", ".join(map(value_words, self._change(value).values())), *cells])
        return "\n".join([self.verdict, *self._preamble(), *wording.table(rows)])

    def as_json(self) -> dict[str, Any]:
        results = [
            {
                "at": value,
                "win_rate": {side: self._share(index, ("wins", side)) for side in self._sides},
                ANY_DEAD: self._any_dead(index),
                "combatants": self._fates(index),
            }
            for index, value in enumerate(self.values if self.fights else ())
        ]
        found = {"verdict": self.verdict, "what": self.what, "results": results}
        return self._common_json() | found | {"rules": wording.rules_words(self._base)}


def value_words(value: object) -> str:
    if isinstance(value, tuple):
        return " + ".join(map(value_words, value)) or "none"
    return str(getattr(value, "__name__", value))
