"""Playing on until a blow is about to be rolled, in every way that it can come to one."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from rqnb.engine.table import About
from rqnb.model.blow import Blow
from rqnb.model.prompt import Among
from rqnb.model.state import Combatant, State
from rqnb.odds.exact import Answers, Lumping
from rqnb.rules.rq3.table import PLAYED_BY, Table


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


class Approach(Lumping):
    """Plays on in every way, and stops where a blow is about to be rolled."""

    passing = 0
    """How many blows are over already, and so are to be played through."""

    def every_way(
        self, state: State, play: Callable[[Table], object]
    ) -> Iterator[tuple[Strike | State, Fraction]]:
        """Yield the strike that `play` comes to in each case, or else the state that it leaves."""

        def run() -> Strike | State:
            table, self._passed = self.table_on(state.copy()), 0
            try:
                play(table)
            except _Struck as struck:
                return struck.strike
            return table.state

        for result, ways, out_of in self.forks.every_case(run):
            yield result, Fraction(ways, out_of)

    def takes_up(self, state: State, blow: Blow) -> bool:
        if self._passed == self.passing:
            raise _Struck(Strike(state, blow.attacker, blow, self.answers))
        self._passed += 1
        return True

    def hears_of_no_blow(self, state: State, who: Combatant) -> None:
        if not self.passing:
            raise _Struck(Strike(state, who, None, {}))


class OneBlow(Lumping):
    """For the stages of one blow: nothing that follows it for others is played out."""

    def takes_up(self, state: State, blow: Blow) -> bool:
        return False

    def decide(
        self, state: State, owner: Combatant, purpose: str, among: Among, about: About
    ) -> Any:
        if purpose == PLAYED_BY:
            return False
        return super().decide(state, owner, purpose, among, about)
