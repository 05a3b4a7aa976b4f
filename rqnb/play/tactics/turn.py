"""What a tactic is given to decide on."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from rqnb.model.ground import REACH, SLACK
from rqnb.model.menu import Menu, Offer
from rqnb.model.question import Choice
from rqnb.model.state import Combatant, State

T = TypeVar("T")


@dataclass(slots=True)
class Turn:
    """What a tactic decides on: an intent from `menu`, or else one of `choices`."""

    purpose: str
    me: Combatant
    state: State
    menu: Menu | None
    _choices: Callable[[], Sequence[Choice]]
    _draw: Callable[[int], int]
    about: dict[str, Any]

    @property
    def choices(self) -> Sequence[Choice]:
        return self._choices()

    @property
    def foes(self) -> list[Combatant]:
        return self.state.foes(self.me)

    @property
    def engaged(self) -> bool:
        """Whether a foe is within reach, as all are where there are no positions."""
        return any(self.me.distance_to(foe) <= REACH + SLACK for foe in self.foes)

    def legal(self, do: str) -> list[Offer]:
        return self.menu.legal(do) if self.menu else []

    def pick(self, among: Sequence[T]) -> T:
        """One at random, but the same one whenever this question is asked of these dice."""
        return among[self._draw(len(among)) if len(among) > 1 else 0]

    def best_target(self, ids: Sequence[str]) -> str:
        """His present target; else the nearest, one who threatens him, the least beset."""
        me, state = self.me, self.state
        if len(ids) == 1:
            return ids[0]
        if me.intent and len(me.intent.targets) == 1 and me.intent.targets[0] in ids:
            present = state.combatants[me.intent.targets[0]]
            if me.distance_to(present) <= REACH + SLACK or not self.engaged:
                return present.id
        threats = state.threats_to(me)
        beset = Counter(
            target for one in state.friends(me) if one.intent for target in one.intent.targets
        )
        ranks = {
            id: (
                round(max(REACH, me.distance_to(state.combatants[id])), 3),
                beset[id],
                id not in threats,
            )
            for id in ids
        }
        best = min(ranks.values())
        return self.pick([id for id in ids if ranks[id] == best])


Tactic = Callable[[Turn], Any]
"""Gives an answer, or None to leave this one to `sensible`."""


def going(who: Combatant) -> bool:
    """Whether he means to get out of the fight."""
    return bool(who.intent and who.intent.do in ("flee", "leave", "first aid"))
