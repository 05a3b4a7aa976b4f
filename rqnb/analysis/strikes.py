"""Playing on until a blow is about to be rolled, in every way that it can come to one."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import NamedTuple

from rqnb.analysis.exact import Answers, ExactTable
from rqnb.model.blow import Blow
from rqnb.model.state import Combatant, State


class Strike(NamedTuple):
    """A blow about to be rolled. With no `blow`, an attack such as a feint that came to none."""

    state: State
    attacker: Combatant
    blow: Blow | None
    answers: Answers
    """Those that a fight in mid-blow has had already."""


class _Struck(BaseException):
    """Not an Exception, so that a house rule's `except` cannot swallow it."""

    def __init__(self, strike: Strike) -> None:
        self.strike = strike


class Approach(ExactTable):
    passing = 0
    """How many blows are over already, and so are to be played through."""

    def every_way(
        self, state: State, play: Callable[["Approach"], object]
    ) -> Iterator[tuple[Strike | State, Fraction]]:
        """The strike that `play` comes to in each case, or else the state that it leaves."""

        def run() -> Strike | State:
            self.state, self._passed = state.copy(), 0
            try:
                play(self)
            except _Struck as struck:
                return struck.strike
            return self.state

        for result, ways, out_of in self.forks.every_case(run):
            yield result, Fraction(ways, out_of)

    def work_out(self, blow: Blow) -> None:
        if self._passed == self.passing:
            raise _Struck(Strike(self.state, blow.attacker, blow, self.answers))
        self._passed += 1
        super().work_out(blow)

    def struck_no_blow(self, who: Combatant) -> None:
        if not self.passing:
            raise _Struck(Strike(self.state, who, None, {}))
