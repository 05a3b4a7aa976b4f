"""The history of a fight: a tree of moments, one for each answer or change."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from rqnb.model.dice import Key
from rqnb.model.question import Question
from rqnb.model.scenario import Scenario
from rqnb.model.snapshot import Snapshot
from rqnb.model.state import State

Event = dict[str, Any]
"""Something that happened, as JSON values: `time`, `kind`, `text`, `actor` and more."""


@dataclass(frozen=True)
class Header:
    """What a fight was started with. `house_rule` is a class's name, which is never imported."""

    scenario: Scenario
    system: str
    house_rule: str | None
    options: dict[str, bool | int | str]
    seed: int
    number: int
    tactics: dict[str, str]


class Answer(NamedTuple):
    """`by` is "user", "script", "dice" or "tactics". Nobody was stopped for an `automatic` one."""

    value: Any
    by: str
    automatic: bool = False


class Cause(NamedTuple):
    """What led from one moment to the next: an answer, a GM's change, or just going on."""

    answer: Answer | None = None
    change: dict[str, Any] | None = None
    until: int | None = None

    @property
    def automatic(self) -> bool:
        return bool(self.answer and self.answer.automatic)


class Step(NamedTuple):
    """A step in progress: enough to run it again up to its question."""

    start: Snapshot
    answers: dict[Key, Answer]
    events_told: int
    waiting: tuple[dict[str, Any], ...]
    """The GM's changes that wait for its end."""


@dataclass(eq=False, repr=False)
class Moment:
    """The fight as it stands while the table waits."""

    parent: "Moment | None"
    cause: Cause
    events: tuple[Event, ...]
    snapshot: Snapshot
    question: Question | None
    step: Step
    children: list["Moment"] = field(default_factory=list)
    """The lines that go on from here, the one last taken at the end."""

    def __post_init__(self) -> None:
        self.answered: int = (self.parent.answered if self.parent else 0) + bool(self.cause.answer)
        """How many answers led here."""

    @property
    def state(self) -> State:
        """Shared with other moments: never change it."""
        return self.snapshot.state

    def back(self) -> Iterator["Moment"]:
        """This moment and those before it, latest first."""
        moment: Moment | None = self
        while moment:
            yield moment
            moment = moment.parent

    def make_latest(self) -> None:
        """Make the line that leads here the one that redo follows."""
        for moment in self.back():
            if moment.parent and moment.parent.children[-1] is not moment:
                others = [child for child in moment.parent.children if child is not moment]
                moment.parent.children = [*others, moment]

    def events_back(self) -> Iterator[Event]:
        """The events so far, latest first, so that a recent few cost the same in any fight."""
        for moment in self.back():
            yield from reversed(moment.events)
