"""Playing a fight forwards: its question, the answers to it, and the GM's changes."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from itertools import takewhile
from typing import Any, NamedTuple

from rqnb.engine.turn import Tactic
from rqnb.files.changes import read_change
from rqnb.model.dice import whole_number
from rqnb.model.errors import InputError, at
from rqnb.model.history import Answer, Cause, Moment, Step
from rqnb.model.intent import Intent
from rqnb.model.question import GO_ON, SET_UP, Question
from rqnb.model.scenario import Scenario
from rqnb.model.snapshot import Snapshot
from rqnb.model.state import Combatant, Pending, State
from rqnb.play.autoplayer import Autoplayer
from rqnb.play.live import LiveTable, advance
from rqnb.play.log import Log, in_order
from rqnb.play.shown import Shown
from rqnb.play.start import PURPOSES, has_two_sides, starting_state
from rqnb.play.text.phrases import ending
from rqnb.play.workbench import Workbench
from rqnb.rules.rq3 import steps
from rqnb.rules.systems import Rules


class _Ahead(NamedTuple):
    """Dice given early, for questions that this owner may yet be asked in this step."""

    owner: str | None
    step: tuple[Pending, ...]
    rolls: dict[str, object]


class Playing(Shown):
    scenario: Scenario
    rules: Rules
    seed: int
    number: int
    _tactics: Mapping[str, Tactic]
    _root: Moment
    _first: Moment
    _moment: Moment
    _answering: dict[str, str]
    _ahead: _Ahead | None = None
    _missing_rule: str | None = None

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

    def answer(self, value: object = None, /, **more: object) -> Log:
        """Answer the question: `answer(17)`, `answer("flee")`, `answer("attack", aim="head")`.

        Dice thrown at the same time may come too, by purpose, and are used if they are asked for:
        `answer("attack", delay=2)`, `answer(41, location=17, damage=6)`.
        """
        with self._change() as log:
            question = self._asking()
            rolls = {key: more.pop(key) for key in PURPOSES if key in more}
            answer = self._typed(question, self._intent(value, more) if more else value)
            if rolls:
                self._ahead = _Ahead(question.owner, self._moment.state.underway, rolls)
            self._go(Cause(answer))
            if early := self._given_ahead():
                with at(self._asking().purpose):
                    self._typed(self._asking(), early[0])
        return log

    def roll(self) -> Log:
        """Let the dice, or the tactics, answer the question, even if the script has an answer."""
        with self._change() as log:
            question = self._asking()
            if question.scripted is None:
                self._step(None)
            else:
                answer = self._autoplayer.unscripted(question, self._moment.state)
                self._go(Cause(self._typed(question, answer.value)))
        return log

    def step(self) -> Log:
        """Let the script answer the question, or failing that the dice or the tactics."""
        with self._change() as log:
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
            while self.question and (last is None or self.time < last + (not self._held)):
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
            sheets = {id: one.sheet for id, one in self._moment.state.combatants.items()}
            self._interject(read_change({"who": who, **change}, sheets))
        return log

    def _begin(self) -> None:
        state = starting_state(self.scenario, self.rules)
        ready = has_two_sides(self.scenario)
        text = "Add combatants on at least two sides, and the fight will begin."
        question = None if ready else Question(SET_UP, None, (0, 0, SET_UP, 0), text)
        if ready:
            steps.begin(LiveTable(self.rules, state, {}), self.scenario.gm)
        start = Snapshot(state)
        self._root = self._moment = Moment(
            None, Cause(), (), start, question, Step(start, {}, 0, ())
        )
        self._go(Cause() if ready else None)
        self._first = self._moment

    @property
    def _autoplayer(self) -> Autoplayer:
        return Autoplayer(self.rules, self.seed, self.number, self._tactics)

    @cached_property
    def _bench(self) -> Workbench:
        return Workbench()

    @property
    def _held(self) -> bool:
        return bool(self.question and self.question.purpose == GO_ON)

    def _asking(self) -> Question:
        self._require_rules()
        if not self.question:
            raise InputError("the fight is over. Undo, restart, or play on with gm(play_on=True).")
        return self.question

    def _require_rules(self) -> None:
        if self._missing_rule:
            raise InputError(
                f"this fight was played under the house rule {self._missing_rule}, which is not "
                "loaded, so it can only be read. To play on, pass its class to open_fight."
            )
        if self.question and self.question.purpose == SET_UP:
            raise InputError(self.question.text)

    def _interject(self, change: dict[str, Any]) -> None:
        start = self._moment
        if change.get("at", self.time) < self.time:
            raise InputError(f"{change['at']} has passed. Undo to go back to it.")
        self._go(Cause(change=change, until=self.time if self._held else None))
        for event in self._since(start):
            if event["kind"] == "refused" and event["at_once"]:
                raise InputError(event["reason"])

    def _intent(self, do: object, details: dict[str, object]) -> Intent:
        question = self._asking()
        if not question.menu:
            raise InputError(f"no intent is being asked for. {question.text}")
        given = {"do": do, **details} if details and do else details or do
        intent: Intent = self._autoplayer.accept(question, given, self._moment.state)
        return intent

    def _typed(self, question: Question, value: object) -> Answer:
        """The user's answer. One that agrees with the script leaves the fight on its script."""
        state = self._moment.state
        accepted = self._autoplayer.accept(question, value, state)
        try:
            scripted = self._autoplayer.scripted(question, state)
        except InputError:
            scripted = None
        return scripted if scripted and scripted.value == accepted else Answer(accepted, "user")

    def _automatic_answer(self, question: Question) -> Answer:
        with at(self.scenario.source):
            return self._autoplayer.answer(question, self._moment.state)

    def _step(self, until: int | None) -> None:
        question = self._asking()
        self._go(Cause(None if self._held else self._automatic_answer(question), until=until))

    def _run_to(self, wanted: Callable[[Question], bool]) -> None:
        while self.question and not wanted(self.question):
            self._step(None)

    def _go(self, cause: Cause | None) -> None:
        """Every change enters here. Questions that nobody is to be stopped for are answered."""
        while cause:
            self._require_rules()
            parent = self._moment
            same = next((child for child in parent.children if child.cause == cause), None)
            self._moment = same or advance(self.rules, parent, cause, self._bench)
            parent.children = [one for one in parent.children if one is not same] + [self._moment]
            cause = self._following(cause.until)

    def _following(self, until: int | None) -> Cause | None:
        """The cause that follows by itself, if there is one."""
        question = self.question
        if not (question and question.owner):
            return None
        if self._ahead and (early := self._given_ahead()):
            try:
                answer = self._typed(question, early[0])
            except InputError:
                return None
        elif self._unattended(question):
            answer = self._automatic_answer(question)
        else:
            return None
        return Cause(answer._replace(automatic=True), until=until)

    def _given_ahead(self) -> list[object]:
        question, ahead = self.question, self._ahead
        if not (ahead and question and question.dice and question.owner == ahead.owner):
            return []
        # Each is good once: an impale's second damage roll is a question of its own.
        asked = [key for key in self._moment.step.answers if key[:3] == question.key[:3]]
        fresh = not asked and question.purpose in ahead.rolls
        same_step = self._moment.state.underway == ahead.step
        return [ahead.rolls[question.purpose]] if fresh and same_step else []

    def _answers_for(self, id: str) -> str:
        return self._answering.get(id) or self._moment.state.combatants[id].sheet.answers

    def _unattended(self, question: Question) -> bool:
        answers = self._answers_for(str(question.owner))
        if question.purpose == "resolved":
            # The table must get its pause, and a player's next intent is pause enough.
            return question.routine and answers != "kit"
        return (
            question.routine or answers == "kit" or (answers == "kit rolls" and bool(question.dice))
        )

    def _since(self, start: Moment) -> Log:
        moments = takewhile(lambda moment: moment is not start, self._moment.back())
        return in_order(event for moment in moments for event in reversed(moment.events))

    @contextmanager
    def _change(self, forwards: bool = True) -> Iterator[Log]:
        """All or nothing, and one redraw. What it yields is filled with the events that follow."""
        start, children, before = self._moment, self._moment.children, vars(self).copy()
        log = Log()
        self._starting(forwards)
        try:
            yield log
            log += self._since(start) if forwards else ()
        except Exception:
            vars(self).clear()
            vars(self).update(before)
            start.children = children
            raise
        finally:
            self._changed()

    def _starting(self, forwards: bool) -> None:
        self._ahead = self._ahead if forwards else None

    def _changed(self) -> None:
        self._redraw()
