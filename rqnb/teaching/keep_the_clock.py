"""Keep the clock yourself: the learner says who acts next and when, through a whole fight."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from rqnb.files.house_rules import RulesLike
from rqnb.files.nodes import Cause, Node, Place
from rqnb.model.errors import InputError, listed
from rqnb.model.names import opening
from rqnb.model.snapshot import Snapshot
from rqnb.play.display import Displayable
from rqnb.play.fight import Fight, fight_at
from rqnb.rules.stacking import HouseRulesLike, house_rules_of
from rqnb.rules.systems import SYSTEMS, Rules
from rqnb.teaching.diagnosis import read_misconceptions
from rqnb.teaching.drill import Drill
from rqnb.teaching.exercise import Exercise
from rqnb.teaching.guesses import is_same, read_guess
from rqnb.teaching.questions import timing, turns
from rqnb.teaching.scenes import Scene
from rqnb.teaching.short_fights import short_fight

TOLD = ("outcome", "free outcome", "move", "crippled", "out", "delayed", "pushed", "end")
"""The events that are told as the log has them. Others would give a strike rank away."""


class Stop(NamedTuple):
    """A question, and how many of the fight's events the learner knows of when it is put."""

    exercise: Exercise
    scene: Scene
    known: int


class KeepTheClock(Displayable):
    """A fresh short fight, in which you say who acts next and when. It shows as a widget.

    `rules` is "roundless" or "phases", or a set of rules that is built on one of them.
    """

    def __init__(
        self,
        rules: RulesLike = "roundless",
        *,
        seed: int | None = None,
        house_rules: HouseRulesLike = (),
        misconceptions: HouseRulesLike = None,
    ) -> None:
        self._rng, self._given = Random(seed), (rules, house_rules)
        self._misconceptions = read_misconceptions(misconceptions)
        self.another()

    def __repr__(self) -> str:
        return "\n".join(
            [*self._news(), self._result() if self.over else repr(self._stop.exercise)]
        )

    def another(self) -> None:
        """Start on a new fight."""
        scenes = short_fight(self._rng, *self._given)
        stops: list[Stop] = []
        for place, scene in enumerate(scenes):
            known = place
            if puzzle := turns.next_up(scene):
                known -= len(scene.step.earlier)
            elif stops and _is_worth_a_clock(scene, scenes[place:]):
                puzzle = timing.bleeding(scene) or timing.fatigue(scene)
            if puzzle:
                exercise = Exercise(puzzle, scene.rules, self._misconceptions)
                stops.append(Stop(exercise, scene, known))
        self._scenes, self._stops = scenes, stops
        self._rights: list[bool] = []
        self._missed: dict[str, None] = {}
        self._said = ""
        self._redraw()

    def answer(self, who: object, when: object = None) -> str:
        """`answer("Harst", 7)`, `answer("Harst", "melee")`, or for a clock `answer(19)`.

        Gives what a teacher would say. Right or wrong, the fight goes on.
        """
        if self.over:
            raise InputError("this fight is over. Take another.")
        exercise = self._stop.exercise
        puzzle = exercise._puzzle
        value = read_guess(puzzle, who if when is None else (who, when))
        truth = str(puzzle.answer) if puzzle.rows else f"SR {puzzle.answer}"
        if right := is_same(value, puzzle.answer):
            said = f"Right: {truth}. {puzzle.working}"
        else:
            why = exercise._diagnosis(value)
            said = f"Not quite. {why}".strip() + f"\nThe answer is {truth}. {puzzle.working}"
            for topic in [one.topic for one in exercise._causes(value)] or puzzle.topics[:1]:
                # That drill is in strike ranks; a tie in a phase is drilled with its phase.
                is_phased = topic == "who is next" and self._rules.axis.phases
                self._missed["order in a phase" if is_phased else topic] = None
        self._rights.append(right)
        self._said = said
        self._redraw()
        return said

    @property
    def over(self) -> bool:
        return len(self._rights) == len(self._stops)

    @property
    def missed(self) -> list[str]:
        """The rules that were missed in this fight, each by the name of its drill."""
        return list(self._missed)

    def drill(self, rule: str) -> Drill:
        """A drill under the same house rules."""
        rules = self._rules
        options = {k: v for k, v in rules.changed.items() if k in SYSTEMS[rules.system].declared}
        return Drill(
            rule,
            seed=self._rng.randrange(10**6),
            house_rules=house_rules_of(rules),
            options=options,
            misconceptions=self._misconceptions,
        )

    @property
    def _rules(self) -> Rules:
        return self._scenes[0].rules

    @property
    def _stop(self) -> Stop:
        return self._stops[len(self._rights)]

    def _known(self, answered: int) -> int:
        return self._stops[answered].known if answered < len(self._stops) else len(self._scenes)

    def _news(self) -> list[str]:
        """What has happened since the question before."""
        done = len(self._rights)
        since = self._scenes[self._known(done - 1) if done else 0 : self._known(done)]
        return [line for scene in since if (line := _told(scene))]

    def _result(self) -> str:
        score = f"You had {sum(self._rights)} of {len(self._rights)} right."
        return f"{score} " + (
            f"To practise: {listed(self.missed)}." if self.missed else "Well kept."
        )

    def _so_far(self) -> Fight:
        """The fight as far as he has answered, with nothing pending, for the timeline."""
        known = self._scenes[: self._known(len(self._rights))]
        last = self._scenes[-1].node if self.over else self._stop.scene.node
        state = (last.state if self.over else self._stop.scene.before).copy()
        if not self.over:
            # A clock that has ticked since would tell him how late the next action is.
            told = [n for n, scene in enumerate(known) if _told(scene) or _is_stated(scene)]
            known = known[: max(told, default=0) + 1]
            state.time, state.stage = known[-1].event["time"], known[-1].before.stage
        state.agenda, state.underway = [], ()
        events = tuple(scene.event for scene in known)
        *_, start = last.back()
        step = last.step._replace(events_told=0)
        node = Node(start, Cause(), events, Snapshot(state), last.prompt, step)
        return fight_at(Place(node))


def _is_stated(scene: Scene) -> bool:
    return scene.event["kind"] in ("enter", "schedule", "wound")


def _is_worth_a_clock(scene: Scene, rest: Sequence[Scene]) -> bool:
    """A wound that starts to bleed, or a latecomer, unless the fight ends there and then."""
    goes_on = rest[-1].event["time"] > scene.event["time"]
    return goes_on and scene.event["time"] > 0 and scene.event["kind"] in ("bleeding", "enter")


def _told(scene: Scene) -> str:
    event = scene.event
    if event["kind"] == "cancel":
        return f"{event['when']}. {opening(scene.name)}'s stated action comes to nothing."
    if event["kind"] not in TOLD or (event["kind"] == "outcome" and not turns.is_action(scene)):
        return ""
    if "metres" in event and event["kind"] == "outcome":
        return ""
    hurt = f" It does {event['damage']} to the {event['location']}." if "damage" in event else ""
    return f"{event['when']}. {event['text']}{hurt}"
