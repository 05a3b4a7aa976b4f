"""Correcting an earlier answer: the later ones are given again wherever they still apply."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, cast

from rqnb.model.errors import InputError
from rqnb.model.history import Answer, Cause, Moment
from rqnb.model.intent import Intent
from rqnb.model.question import GO_ON, Question
from rqnb.play.text.phrases import Phrases
from rqnb.rules.systems import Rules


class Answered(NamedTuple):
    """One answer in the history. `by` is "user", "script", "dice" or "tactics"."""

    number: int
    question: Question
    value: Any
    by: str
    said: str

    def __repr__(self) -> str:
        return f"{self.number}. {self.question.text} → {self.said}"


def answered(moment: Moment, rules: Rules) -> Answered | None:
    """The answer that led to this moment, if it was one."""
    answer, before = moment.cause.answer, moment.parent
    if not (answer and before and before.question):
        return None
    said = str(answer.value)
    if isinstance(answer.value, Intent):
        owner = before.state.combatants[str(before.question.owner)]
        said = Phrases(before.state, rules).intent(answer.value, owner)
    return Answered(moment.answered, before.question, answer.value, answer.by, said)


def told(moment: Moment, rules: Rules) -> str:
    """What led to this moment, in a line."""
    if one := answered(moment, rules):
        return f"{one.question.text} → {one.said}"
    said = moment.events[0]["text"] if moment.events else "a change"
    return f"GM: {said}" if moment.cause.change else "Going on"


def _typed(moment: Moment) -> bool:
    return bool(moment.cause.answer and moment.cause.answer.by == "user")


def answers_back(moment: Moment, rules: Rules) -> Iterator[Answered]:
    return filter(None, (answered(one, rules) for one in moment.back()))


@dataclass(frozen=True, repr=False)
class Correction:
    """What became of the later answers. Those `waiting` follow once a new question is answered."""

    kept: int
    dropped: tuple[str, ...]
    waiting: int

    def __repr__(self) -> str:
        lines = [f"Corrected. Later answers kept: {self.kept}."]
        if self.waiting:
            lines[0] += f" {self.waiting} more wait until this new question is answered."
        if self.dropped:
            lines += [f"No longer apply ({len(self.dropped)}):", *(f"  {x}" for x in self.dropped)]
        return "\n".join(lines)


class _Place(NamedTuple):
    """Which question this is, in terms that survive a change in the order of blows."""

    actor: str | None
    action: int
    doing: tuple[Any, ...]
    asked: tuple[Any, ...]


def _place(moment: Moment) -> _Place:
    question, state = moment.question, moment.state
    if not question or not state.underway:
        return _Place(None, 0, (), (question.key if question else None,))
    item = state.underway[0]
    actor = item.owner or cast(str | None, item.details.get("who"))
    repeat = sum(key[0::2] == question.key[0::2] for key in moment.step.answers)
    # A defender's own count of actions says nothing about which blow he is parrying.
    action = state.combatants[actor].actions if actor in state.combatants else 0
    doing = item.kind, item.details.get("nth"), item.details.get("location")
    return _Place(actor, action, doing, (question.owner, question.purpose, question.dice, repeat))


class Replay:
    """The causes of an old line, handed out again as their questions come round."""

    def __init__(self, later: Sequence[Moment], end: Moment, rules: Rules) -> None:
        self.left = [
            (_place(moment.parent), moment)
            for moment in later
            if moment.parent and (moment.cause.change or moment.cause.answer)
        ]
        self.by_hand = {
            (one.question.owner, one.question.is_decision)
            for one in answers_back(end, rules)
            if one.by == "user"
        }
        self.end, self.rules = end, rules
        self.slack = 2 * (rules.axis.round_length or 12)
        self.kept, self.waiting = 0, False
        self.dropped: list[Moment] = []

    @property
    def hold(self) -> int | None:
        """The next time at which the old line stood still for a change, or for good."""
        held = [moment.parent for _, moment in self.left if moment.cause.change] + [self.end]
        times = (
            one.state.time for one in held if one and one.question and one.question.purpose == GO_ON
        )
        return next(times, None)

    def cause_for(self, now: Moment) -> Cause | None:
        """What the old line did at this question, if that is still possible."""
        here = _place(now)
        for place, old in list(self.left):
            overdue = old.cause.change and old.parent and old.parent.state.time < now.state.time
            if place == here or overdue:
                if old.cause.change:
                    # The GM's changes keep their order: one may be for someone whom another adds.
                    place, old = next(entry for entry in self.left if entry[1].cause.change)
                self.left.remove((place, old))
                if cause := self._again(old, now):
                    self.kept += not old.cause.automatic or _typed(old)
                    return cause
                self.dropped.append(old)
        return None

    def _again(self, old: Moment, now: Moment) -> Cause | None:
        answer = old.cause.answer
        if answer and now.question:
            try:
                value = now.question.accept(answer.value, now.state)
            except InputError:
                return None
            return Cause(Answer(value, answer.by, answer.automatic), until=self.hold)
        return Cause(change=old.cause.change, until=old.cause.until) if old.cause.change else None

    def caught_up(self, now: Moment) -> bool:
        """Whether the new line has come as far as the old, and no old answer can still apply."""
        if not now.question or now.state.time > self.end.state.time + self.slack:
            return not now.question or bool(self.end.question)
        if not self.end.question or now.state.time < self.end.state.time:
            return False
        if now.question.purpose == GO_ON:
            return True
        combatants = now.state.combatants
        return not any(
            (who := combatants.get(str(place.actor)))
            and who.status in ("in", "left")
            and who.actions <= place.action
            for place, _ in self.left
        )

    def needs_user(self, question: Question) -> bool:
        """Someone who rolled his own dice before is not rolled for now."""
        return (question.owner, question.is_decision) in self.by_hand

    def report(self) -> Correction:
        unused = [] if self.waiting else [moment for _, moment in self.left]
        lost = sorted(self.dropped + unused, key=lambda moment: moment.answered)
        dropped = [
            told(moment, self.rules)
            for moment in lost
            if not moment.cause.automatic or _typed(moment)
        ]
        waiting = sum(not moment.cause.automatic for _, moment in self.left) * self.waiting
        return Correction(self.kept, tuple(dropped), waiting)
