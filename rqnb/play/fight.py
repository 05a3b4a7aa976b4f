"""A fight that can be asked what it waits for, answered, undone and run."""

import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import takewhile

from rqnb.files.changes import read_change
from rqnb.files.scenario import ScenarioLike, load_scenario
from rqnb.model.character import Character
from rqnb.model.dice import whole_number
from rqnb.model.errors import InputError, at
from rqnb.model.history import Answer, Cause, Moment, Step
from rqnb.model.intent import Intent
from rqnb.model.question import GO_ON, Question
from rqnb.model.state import Combatant, State
from rqnb.play.live import LiveTable, advance
from rqnb.play.log import Log, in_order
from rqnb.play.party import carried, with_brought
from rqnb.play.replay import Answered, Correction, Replay, answers_back
from rqnb.play.shown import Shown
from rqnb.play.stand_in import StandIn, TacticsLike, tactics_by_id
from rqnb.play.start import starting_state
from rqnb.play.words import ending
from rqnb.rules.systems import RulesLike, rules_for


class Fight(Shown):
    """One fight and its history. As a cell's last value it shows its panel.

    `scenario` is a path, a bundled name, TOML text or a dict. `rules` is a name, a class or an
    instance, and `options` sets its options. `bring` puts characters from earlier fights
    in place of those of the same name. `number` picks one of a seed's many fights.

    Each method that plays returns the events that followed. If one raises, nothing has changed.
    """

    def __init__(
        self,
        scenario: ScenarioLike,
        *,
        rules: RulesLike = None,
        seed: int | None = None,
        number: int = 0,
        tactics: TacticsLike = None,
        bring: Iterable[Character] | Character = (),
        options: Mapping[str, object] | None = None,
    ) -> None:
        self.scenario = with_brought(load_scenario(scenario), bring)
        self.seed = secrets.randbelow(10**6) if seed is None else whole_number(seed)
        self.number = whole_number(number)
        with at(self.scenario.source):
            self.rules = rules_for(self.scenario, rules, options or {})
        state = starting_state(self.scenario, self.rules)
        with at(self.scenario.source):
            self._stand_in = StandIn(self.seed, self.number, tactics_by_id(tactics, state))
        self.rules.begin(LiveTable(self.rules, state, {}), self.scenario.gm)
        self._replay: Replay | None = None
        self._correction: Correction | None = None
        self._root = self._moment = Moment(None, Cause(), (), state, None, Step(state, {}, 0, ()))
        self._go(Cause())
        self._first = self._moment

    def __repr__(self) -> str:
        return self.question.text if self.question else ending(self.winner)

    def __getitem__(self, name: str) -> Combatant:
        """A copy of the combatant with this name or id, as he is now."""
        return self._moment.state.find(name).copy()

    @property
    def question(self) -> Question | None:
        """What the table waits for; None once the fight is over."""
        return self._moment.question

    @property
    def state(self) -> State:
        """A copy of all that the fight knows now."""
        return self._moment.state.copy()

    @property
    def time(self) -> int:
        return self._moment.state.time

    @property
    def over(self) -> bool:
        return self.question is None

    @property
    def winner(self) -> str | None:
        """The winning side; None for a draw, or while the fight goes on."""
        return self._moment.state.winner

    @property
    def log(self) -> Log:
        """Every event so far."""
        return in_order(self._moment.events_back())

    @property
    def answers(self) -> list[Answered]:
        """Every answer so far, numbered from 1 for `correct`."""
        return list(answers_back(self._moment))[::-1]

    def character(self, name: str) -> Character:
        """His sheet for the next fight: unhurt, with his ticks and the luck that he has left."""
        return carried(self._moment.state.find(name), self.rules)

    def answer(self, value: object = None, /, **intent: object) -> Log:
        """Answer the question: `answer(17)`, `answer("flee")`, `answer("attack", aim="head")`."""
        with self._change() as log:
            given = self._intent(value, intent) if intent else value
            self._go(Cause(self._typed(self._asking(), given)))
        return log

    def roll(self) -> Log:
        """Let the dice, or the tactics, answer the question, even if the script has an answer."""
        with self._change() as log:
            question = self._asking()
            if question.purpose == GO_ON:
                self._go(Cause())
            else:
                answer = self._stand_in.unscripted(question, self._moment.state)
                departs = question.scripted is not None
                self._go(Cause(self._typed(question, answer.value) if departs else answer))
        return log

    def step(self) -> Log:
        """Let the script answer the question, or failing that the dice or the tactics."""
        with self._change() as log:
            self._asking()
            self._step(None)
        return log

    def run(self, until: int | None = None) -> Log:
        """Step on to the end of the fight, or through the time `until`."""
        last = None if until is None else whole_number(until)
        with self._change() as log:
            if last is not None and last < self.time and self._moment is self._first:
                # Nobody has been asked anything yet, so the fight can stop short of its start.
                self._moment = self._root
                self._go(Cause(until=last))
            while self.question and (last is None or self.time < last + self._mid_time()):
                self._step(last)
        return log

    def run_to_decision(self) -> Log:
        """Step once, and on until someone has something to decide."""
        with self._change() as log:
            self._step(None)
            self._run_to(lambda question: question.is_decision)
        return log

    def run_to(self, purpose: str, who: str | None = None) -> Log:
        """Step on until the question has this purpose, for anyone or for `who`."""
        owner = who and self._moment.state.find(who).id
        with self._change() as log:
            self._run_to(lambda asked: asked.purpose == purpose and owner in (None, asked.owner))
        return log

    def gm(self, who: str | None = None, /, **change: object) -> Log:
        """Make a change with the keys of a `[[gm]]` entry: `gm("Harst", penalty=3)`.

        In the middle of a blow, it waits until that is settled.
        """
        with self._change() as log:
            start, state = self._moment, self._moment.state
            sheets = {id: one.sheet for id, one in state.combatants.items()}
            told = read_change({"who": who, **change}, sheets)
            if told.get("at", state.time) < state.time:
                raise InputError(f"{told['at']} has passed. Undo to go back to it.")
            held = self.question and self.question.purpose == GO_ON
            self._go(Cause(change=told, until=state.time if held else None))
            for event in self._since(start):
                if event["kind"] == "refused" and event["at_once"]:
                    raise InputError(event["reason"])
        return log

    def correct(self, number: int, value: object) -> Correction:
        """Change an earlier answer, and play on with the later ones wherever they still apply.

        The old line stays as a branch.
        """
        wanted, end = whole_number(number), self._moment
        if not 1 <= wanted <= end.answered:
            raise InputError(f"there is no answer {wanted}; so far there are {end.answered}.")
        *later, wrong = takewhile(lambda moment: moment.answered >= wanted, end.back())
        with self._change(report=False):
            assert wrong.parent
            self._moment = wrong.parent
            self._replay = Replay(later[::-1], end, 2 * (self.rules.axis.round_length or 12))
            answer = self._typed(self._asking(), value)._replace(automatic=wrong.cause.automatic)
            self._go(Cause(answer, until=self._replay.hold))
        assert self._correction
        return self._correction

    def undo(self) -> None:
        """Take back the last answer or change, with any automatic answers that followed it."""
        with self._change(report=False):
            stops = (one.parent for one in self._moment.back() if not one.cause.automatic)
            earlier = next(stops, None)
            if earlier and earlier is not self._root:
                self._moment = earlier

    def redo(self) -> None:
        """Put back what was last undone."""
        with self._change(report=False):
            while self._moment.children:
                self._moment = self._moment.children[-1]
                if not any(later.cause.automatic for later in self._moment.children[-1:]):
                    break

    def restart(self) -> None:
        """Go back to the first question. The dice stay the same, and redo still works."""
        with self._change(report=False):
            self._moment = self._first

    def _asking(self) -> Question:
        if not self.question:
            raise InputError("the fight is over. Undo, restart, or play on with gm(play_on=True).")
        return self.question

    def _intent(self, do: object, details: dict[str, object]) -> Intent:
        question = self._asking()
        if not question.menu:
            raise InputError(f"no intent is being asked for. {question.text}")
        given = {"do": do, **details} if details and do else details or do
        intent: Intent = self._stand_in.accept(question, given, self._moment.state)
        return intent

    def _mid_time(self) -> bool:
        """Whether something at the present time has yet to be played."""
        return bool(self.question and self.question.purpose != GO_ON)

    def _typed(self, question: Question, value: object) -> Answer:
        """The user's answer. One that agrees with the script leaves the fight on its script."""
        state = self._moment.state
        accepted = self._stand_in.accept(question, value, state)
        try:
            scripted = self._stand_in.scripted(question, state)
        except InputError:
            scripted = None
        return scripted if scripted and scripted.value == accepted else Answer(accepted, "user")

    def _stand_in_answer(self, question: Question) -> Answer:
        with at(self.scenario.source):
            return self._stand_in.answer(question, self._moment.state)

    def _step(self, until: int | None) -> None:
        question = self._asking()
        answer = None if question.purpose == GO_ON else self._stand_in_answer(question)
        self._go(Cause(answer, until=until))

    def _run_to(self, wanted: Callable[[Question], bool]) -> None:
        while self.question and not wanted(self.question):
            self._step(None)

    def _go(self, cause: Cause | None) -> None:
        """Every change enters here. Questions not worth a stop are answered on the way."""
        while cause:
            parent = self._moment
            same = next((child for child in parent.children if child.cause == cause), None)
            self._moment = same or advance(self.rules, parent, cause)
            parent.children = [one for one in parent.children if one is not same] + [self._moment]
            cause = self._replayed() or self._automatic(cause.until)

    def _automatic(self, until: int | None) -> Cause | None:
        question = self.question
        if not (question and question.routine):
            return None
        return Cause(self._stand_in_answer(question)._replace(automatic=True), until=until)

    def _replayed(self) -> Cause | None:
        """After a correction, the next step towards where the old line had got to."""
        replay, question = self._replay, self.question
        if not replay:
            return None
        cause = replay.cause_for(self._moment)
        replay.waiting = False
        if not cause and question and not replay.caught_up(self._moment):
            if question.purpose == GO_ON:
                cause = Cause(until=replay.hold)
            elif question.routine:
                cause = self._automatic(replay.hold)
            elif replay.needs_user(question):
                replay.waiting = True
            else:
                cause = Cause(self._stand_in_answer(question), until=replay.hold)
        if not cause:
            self._correction = replay.report()
            self._replay = replay if replay.waiting else None
        return cause

    def _since(self, start: Moment) -> Log:
        moments = takewhile(lambda moment: moment is not start, self._moment.back())
        return in_order(event for moment in moments for event in reversed(moment.events))

    @contextmanager
    def _change(self, report: bool = True) -> Iterator[Log]:
        """All or nothing, and one redraw. What it yields is filled with the events that follow."""
        start, children = self._moment, self._moment.children
        log, self._correction = Log(), None
        # Moving about in the history gives up on any answers that a correction left waiting.
        self._replay = self._replay if report else None
        try:
            yield log
            log += self._since(start) if report else ()
        except Exception:
            self._moment, start.children = start, children
            raise
        finally:
            self._redraw()
