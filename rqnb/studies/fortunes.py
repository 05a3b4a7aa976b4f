"""The chance of winning as it stood after each blow of a fight, and the blow that turned it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple
from weakref import WeakKeyDictionary

from rqnb.files.nodes import Event, Node
from rqnb.studies.batches import Playout
from rqnb.studies.forecasts import setup_at
from rqnb.studies.intervals import of_share
from rqnb.studies.wording import whole_share

HAPPENINGS = {
    "wound": "wound",
    "bleed": "bleeding",
    "out": "fall",
    "heal": "healing",
    "enter": "arrival",
}
TELLING = ("attack", "outcome", "gm", *HAPPENINGS)
"""The kinds of event after which the chances are worth finding again."""
SEED = 0
"""Every moment gets the same dice, so that the line moves with the fight and not with them."""


class Stop(NamedTuple):
    """A moment between two actions, and the telling events since the one before."""

    node: Node
    events: tuple[Event, ...]


class Fortune(NamedTuple):
    time: int
    phase: str
    chances: dict[str, float]
    cause: str
    fights: int
    """How many it rests on; 0 once the fight is over, and nothing is in doubt."""

    def interval(self, side: str) -> tuple[float, float]:
        chance = self.chances[side]
        return (
            of_share(round(chance * self.fights), self.fights) if self.fights else (chance, chance)
        )

    def said(self, side: str) -> str:
        return whole_share(self.chances[side]) if self.fights else f"{self.chances[side]:.0%}"


def stops_before(node: Node) -> list[Stop]:
    line = [one for one in reversed(list(node.back())) if one.prompt or one.state.over]
    stops, since = [Stop(line[0], ())], []
    for one in line[1:]:
        if one.set_up is not one:
            since += [event for event in one.events if event["kind"] in TELLING]
        if since and not one.step.answers:
            stops.append(Stop(one, tuple(since)))
            since = []
    return stops


class Fortunes:
    """The wins so far from each moment that has been looked at. More can always be played."""

    def __init__(self) -> None:
        self._wins: WeakKeyDictionary[Node, Counter[str | None]] = WeakKeyDictionary()

    def wins_at(self, node: Node) -> Counter[str | None]:
        """By side, with the draws under None."""
        return self._wins.setdefault(node, Counter())

    def playing(self, node: Node, fights: int) -> Iterator[None]:
        """Until it has so many. It pauses after every step, since one fight can take long."""
        wins = self.wins_at(node)
        if wins.total() >= fights:
            return
        setup = setup_at(node)
        assert setup.standing
        for number in range(wins.total(), fights):
            fight = Playout(setup, setup.standing.state, SEED, number)
            yield from fight.steps()
            wins[fight.state.winner] += 1

    def line_to(self, node: Node) -> list[Fortune]:
        """Those stops before this moment that have been played from."""
        sides = dict.fromkeys(who.side for who in node.state.combatants.values())
        line = []
        for stop in stops_before(node):
            wins = self.wins_at(stop.node)
            if not wins.total():
                continue
            last: Event = stop.events[-1] if stop.events else {"time": 0, "phase": "start"}
            chances = {side: wins[side] / wins.total() for side in sides}
            fights = wins.total() if stop.node.prompt else 0
            when = last["time"], last.get("phase", "")
            line.append(Fortune(*when, chances, _cause(stop), fights))
        return line


def _cause(stop: Stop) -> str:
    if not stop.events:
        return "the start"
    first, state = stop.events[0], stop.node.state
    if first["kind"] == "gm" or stop.node.cause.change:
        return f"the GM's change, {first['when']}"
    who = state.label(first["actor_id"])
    if first["kind"] == "attack":
        what = f"{who}'s blow at {state.label(first['target_id'])}"
    elif first["kind"] == "outcome":
        what = f"{who}'s {first.get('using') or first['action']}"
    else:
        what = f"{who}'s {HAPPENINGS[first['kind']]}"
    return f"{what}, {first['when']}"


def turning_point(
    line: Sequence[Fortune], winner: str | None
) -> tuple[str, Fortune, Fortune] | None:
    """The greatest gain for the winner, or while there is none for anyone."""
    swings = [
        (after.chances[side] - before.chances[side], side, before, after)
        for before, after in pairwise(line)
        for side in ([winner] if winner in after.chances else after.chances)
        if side
    ]
    if not swings:
        return None
    gain, side, before, after = max(swings, key=lambda swing: swing[0])
    is_noise = after.interval(side)[0] <= before.chances[side]
    return None if gain < 0.1 or is_noise else (side, before, after)
