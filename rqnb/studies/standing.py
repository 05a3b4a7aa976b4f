"""Where a live fight has got to, in a form that can be played on from many times."""

from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Any

from rqnb.files.nodes import Answer, Node
from rqnb.model.dice import Key, mix
from rqnb.model.state import State


@dataclass(frozen=True)
class Standing:
    """The step under way is run again from its `state`, with the answers already `given`."""

    state: State
    given: dict[Key, Answer]
    thrown: dict[tuple[str, str], Any] = field(default_factory=dict)
    """Dice that lie on the table and have not been asked for yet, by owner and purpose."""
    waiting: tuple[dict[str, Any], ...] = ()
    """The GM's changes that wait for the step's end."""

    def answering(self, key: Key, value: object) -> "Standing":
        return replace(self, given=self.given | {key: Answer(value, "user")})


def standing_at(node: Node) -> Standing:
    start, answers, _, waiting = node.step
    state = start.state.copy()
    state.off_script = True
    for id, who in state.combatants.items():
        who.sheet = replace(who.sheet, answers=node.answers_for(id))
    return Standing(state, answers, _typed_ahead(node), waiting)


def _typed_ahead(node: Node) -> dict[tuple[str, str], Any]:
    thrown: dict[tuple[str, str], Any] = {}
    for one in reversed(list(takewhile(lambda one: one.step.answers, node.back()))):
        if one.cause.answer and one.parent and (asked := one.parent.prompt):
            thrown.pop((str(asked.owner), asked.purpose), None)
            thrown |= {(str(asked.owner), key): die for key, die in (one.cause.ahead or {}).items()}
    return thrown


def with_later_rolls(standing: Standing, since: Node, now: Node) -> Standing:
    """For a choice that play has gone past: the rolls that followed in its step are known."""
    rolls = {
        asked.key: one.cause.answer
        for one in takewhile(lambda one: one is not since, now.back())
        if one.cause.answer and one.parent and one.parent.step.start is since.step.start
        if (asked := one.parent.prompt) and asked.dice
    }
    return replace(standing, given=standing.given | rolls)


def fresh_seed(seed: int) -> int:
    """Even given the fight's own seed, a forecast does not roll the dice that it has in store."""
    return mix(seed) | 1 << 63
