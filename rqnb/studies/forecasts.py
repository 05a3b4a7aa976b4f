"""Who wins from here, and how that chance has moved after each blow so far."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple, Unpack
from weakref import WeakKeyDictionary

from rqnb.files.nodes import Answer, Cause, Event, Node, Place
from rqnb.model.dice import whole_number
from rqnb.model.errors import InputError, quoted, unknown
from rqnb.play.answers import require_playable
from rqnb.play.fight import Fight, fight_at, node_of
from rqnb.play.live import advance
from rqnb.rules.rq3.in_force import in_force
from rqnb.studies.batches import ANY_DEAD, Measure, Playout, any_wound_flows, opening
from rqnb.studies.intervals import of_share
from rqnb.studies.results import Record, Simulation, whole_share
from rqnb.studies.setups import Setup, resume_point_at
from rqnb.studies.studies import How, counted, finished


def node_in(fight: object) -> Node:
    if not isinstance(fight, Fight):
        raise InputError(f"{quoted(fight)} is not a Fight. For a scenario, use simulate.")
    return node_of(fight)


def setup_at(node: Node) -> Setup:
    require_playable(node)
    game = node.game
    if game.rules.clock_only:
        raise InputError("in clock-only play the kit rolls no blows, so it cannot look ahead.")
    return Setup(game.scenario, game.rules, game.tactics, resume_point_at(node))


class Forecast(Simulation):
    def __init__(self, node: Node, *how: Any) -> None:
        super().__init__([setup_at(node)], *how)
        self._node = node
        when = in_force(node.game.rules).clock.when(node.state)
        self._note = f"Played on from {when}, with fresh dice and the kit's tactics."
        self._may_yet_die = any_wound_flows(node.state)
        if not node.prompt and self._may_yet_die:
            self._note = "The fight is over. Only the fates of those who bleed are in doubt."
        elif not node.prompt:
            self._note = "The fight is over, so nothing is in doubt."

    def record(self, setup: int, measure: Measure) -> Record:
        record = super().record(setup, measure)
        is_a_fate = measure[0] in ("dead", "out", "maimed", ANY_DEAD, "deaths")
        if self._node.prompt or (is_a_fate and self._may_yet_die):
            return record
        return record | {"low": record["value"], "high": record["value"]}

    def watch_under(self, number: int, setup: int) -> Fight:
        if not 0 <= whole_number(number) < self.fights:
            raise InputError(f"the fights are numbered 0 to {self.fights - 1}, so not {number}.")
        fight = Playout(self.setups[0], opening(self.setups[0]), self.seed, number)
        fight.play_to_the_end()
        assert fight.taken_up
        answers = fight.taken_up.answers
        node = _line_to(self._node)
        while prompt := node.prompt:
            # Like a user's dice, these are not the seed's, and leave a story behind.
            by = "user" if prompt.dice else "tactics"
            answer = None if node.is_held else Answer(answers[prompt.key], by)
            node = advance(node, Cause(answer))
        node.make_latest()
        return fight_at(Place(node))


def _line_to(node: Node) -> Node:
    """A copy of its line alone, so that playing on adds nothing to the user's history."""
    copy = None
    for one in reversed(list(node.back())):
        copy = replace(one, parent=copy, cause=one.cause._replace(waiting=None), children=[])
    assert copy
    return copy


def planned_forecast(fight: Fight, **how: Unpack[How]) -> Forecast:
    allowed = ("fights", "within", "seed", "jobs", "progress")
    for key in how.keys() - allowed:
        raise unknown("argument", key, allowed)
    return Forecast(node_in(fight), *counted(how))


def forecast(fight: Fight, fights: int | None = None, **how: Any) -> Forecast:
    """Play on from the present moment many times, with fresh dice. The fight is not changed."""
    return finished(planned_forecast(fight, fights=fights, **how), how)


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


class WinChances(NamedTuple):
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


def checkpoints_before(node: Node) -> list[Stop]:
    line = [one for one in reversed(list(node.back())) if one.prompt or one.state.over]
    stops, since = [Stop(line[0], ())], []
    for one in line[1:]:
        if one.set_up is not one:
            since += [event for event in one.events if event["kind"] in TELLING]
        if since and not one.step.answers:
            stops.append(Stop(one, tuple(since)))
            since = []
    return stops


class WinCounts:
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

    def line_to(self, node: Node) -> list[WinChances]:
        """Those stops before this moment that have been played from."""
        sides = dict.fromkeys(who.side for who in node.state.combatants.values())
        line = []
        for stop in checkpoints_before(node):
            wins = self.wins_at(stop.node)
            if not wins.total():
                continue
            last: Event = stop.events[-1] if stop.events else {"time": 0, "phase": "start"}
            chances = {side: wins[side] / wins.total() for side in sides}
            fights = wins.total() if stop.node.prompt else 0
            when = last["time"], last.get("phase", "")
            line.append(WinChances(*when, chances, _cause(stop), fights))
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
    line: Sequence[WinChances], winner: str | None
) -> tuple[str, WinChances, WinChances] | None:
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
