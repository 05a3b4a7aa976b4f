"""Who wins from here."""

from dataclasses import replace
from typing import Any, Unpack

from rqnb.files.nodes import Answer, Cause, Node, Place
from rqnb.model.dice import whole_number
from rqnb.model.errors import InputError, quoted, unknown
from rqnb.play.answers import require_playable
from rqnb.play.fight import Fight, fight_at, node_of
from rqnb.play.live import advance
from rqnb.rules.rq3.in_force import in_force
from rqnb.studies.batches import Measure, Playout, opening
from rqnb.studies.fates import ANY_DEAD, any_wound_flows
from rqnb.studies.results import Record, Simulation
from rqnb.studies.setups import Setup
from rqnb.studies.standing import standing_at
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
    return Setup(game.scenario, game.rules, game.tactics, standing_at(node))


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

    def _record(self, setup: int, measure: Measure) -> Record:
        record = super()._record(setup, measure)
        is_a_fate = measure[0] in ("dead", "out", "maimed", ANY_DEAD, "deaths")
        if self._node.prompt or (is_a_fate and self._may_yet_die):
            return record
        return record | {"low": record["value"], "high": record["value"]}

    def _watch(self, number: int, setup: int) -> Fight:
        if not 0 <= whole_number(number) < self.fights:
            raise InputError(f"the fights are numbered 0 to {self.fights - 1}, so not {number}.")
        fight = Playout(self._setups[0], opening(self._setups[0]), self.seed, number)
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
