"""Two sources of answers for trying a rule out: dice that are fixed, and every case in turn."""

from collections.abc import Callable
from typing import Any, TypeVar

from rqnb.engine.cases import Forks, groups_of
from rqnb.engine.table import About, Source
from rqnb.model.blow import Blow
from rqnb.model.dice import Dice
from rqnb.model.intent import Intent
from rqnb.model.prompt import Among, Choosing
from rqnb.model.state import Combatant, State

T = TypeVar("T")


def average(purpose: str, dice: Dice) -> int:
    """Return the middle total of these dice, whatever they are for."""
    return dice.middle


class Fixed(Source):
    """Dice show what `face_for(purpose, dice)` gives, and each choice is the first.

    No further blow is rolled. `thrown` lists each purpose and its dice, in order.
    """

    def __init__(self, face_for: Callable[[str, Dice], int] = average) -> None:
        self.face_for = face_for
        self.thrown: list[tuple[str, Dice]] = []

    def roll(self, state: State, owner: Combatant, purpose: str, dice: Dice, about: About) -> int:
        self.thrown.append((purpose, dice))
        return self.face_for(purpose, dice)

    def decide(
        self, state: State, owner: Combatant, purpose: str, among: Among, about: About
    ) -> Any:
        return among.options[0] if isinstance(among, Choosing) else Intent("wait")

    def takes_up(self, state: State, blow: Blow) -> bool:
        return False


class EveryCase(Fixed):
    """Each roll is a fork, so that `forks.every_case` meets every way that the dice can fall."""

    def __init__(self, forks: Forks) -> None:
        self.forks = forks

    def roll(self, state: State, owner: Combatant, purpose: str, dice: Dice, about: About) -> int:
        return int(self.forks.branch(lambda: groups_of(dice, None)))

    def read_roll(
        self,
        state: State,
        owner: Combatant,
        purpose: str,
        dice: Dice,
        read: Callable[[int], T],
        about: About,
    ) -> T:
        found: T = self.forks.branch(lambda: groups_of(dice, read))
        return found
