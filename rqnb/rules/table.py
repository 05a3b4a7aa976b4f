"""The table: whom the rules ask for every roll and choice, and tell of all that happens."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, TypeVar, overload

from rqnb.model.dice import Dice
from rqnb.model.dice import dice as parsed
from rqnb.model.menu import Menu
from rqnb.model.question import Choice
from rqnb.model.state import Combatant, State

T = TypeVar("T")
Options = Callable[[], Menu] | Sequence[Any]
"""A menu lists every foe, so it is drawn up only if the question has no answer yet."""
Explain = Callable[[Any], Choice]


class Table(ABC):
    """A live game, a simulation and exact odds differ only in how their table answers.

    A rule may be run again from its start with the same answers, so it must keep nothing
    outside `state`. Keyword arguments beyond those named only help to word the question.
    """

    state: State
    face: int = 0
    """What the dice last showed, for the log. Deciding anything by it would spoil exact odds."""

    @overload
    def roll(
        self, owner: Combatant, purpose: str, dice: str, read: Callable[[int], T], **about: Any
    ) -> T: ...

    @overload
    def roll(self, owner: Combatant, purpose: str, dice: str, **about: Any) -> int: ...

    def roll(
        self,
        owner: Combatant,
        purpose: str,
        dice: str,
        read: Callable[[int], Any] | None = None,
        **about: Any,
    ) -> Any:
        """The total of `dice`, or `read(total)`, which lets exact odds group alike totals."""
        thrown = parsed(dice)
        if thrown.lowest != thrown.highest:
            return self.throw(owner, purpose, thrown, read, about)
        self.face = thrown.lowest
        return read(self.face) if read else self.face

    @abstractmethod
    def throw(
        self,
        owner: Combatant,
        purpose: str,
        dice: Dice,
        read: Callable[[int], Any] | None,
        about: dict[str, Any],
    ) -> Any:
        """Answer a roll whose total is in doubt."""

    @abstractmethod
    def choose(
        self,
        owner: Combatant,
        purpose: str,
        options: Options,
        explain: Explain | None = None,
        **about: Any,
    ) -> Any:
        """One of `options`; tactics with no opinion take the first."""

    def record(self, kind: str, actor: Combatant | None, **fields: Any) -> None:  # noqa: B027
        """Put an event in the log, if there is one. A house rule words its own with `text=`."""


class AverageTable(Table):
    """For weighing something up beforehand: every die is average, or with `zero` counts nothing."""

    def __init__(self, state: State, zero: bool = False) -> None:
        self.state, self.zero = state, zero

    def throw(self, owner: Combatant, purpose: str, dice: Dice, read: Any, about: Any) -> Any:
        middle = (dice.lowest + dice.highest + 1) // 2
        return read(middle) if read else 0 if self.zero else middle

    def choose(
        self, owner: Combatant, purpose: str, options: Options, explain: Any = None, **about: Any
    ) -> Any:
        assert not callable(options)
        return options[0]
