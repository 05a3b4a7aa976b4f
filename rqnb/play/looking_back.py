"""Finding, in the history, what a place on the timeline stands for."""

from collections.abc import Sequence
from itertools import takewhile

from rqnb.files.nodes import Event, Node
from rqnb.model.agenda import Pending
from rqnb.model.errors import InputError
from rqnb.model.prompt import Prompt
from rqnb.model.terms import Term
from rqnb.play.answers import Answered, answered
from rqnb.play.lines import settled


def is_roll(prompt: Prompt) -> bool:
    """In clock-only play, so is what came of a blow."""
    return bool(prompt.dice) or "locations" in prompt.about


def node_at(here: Node, time: int) -> Node:
    """Where the table first waited at or after this time, on the line that Redo follows."""
    end = here.line_end()
    if time > end.state.time:
        raise InputError("the fight has not come that far yet.")
    *_, first = takewhile(lambda one: one.state.time >= time, end.back())
    return settled(first)


def rolls_of(here: Node, who: str, action: str, terms: Sequence[Term]) -> list[Answered]:
    """The dice that timed one action, and the dice and luck that settled it."""
    start, due = terms[0].value, sum(value for _, value in terms)
    wanted = [list(term) for term in terms]

    def schedules(event: Event) -> bool:
        if (event["kind"], event["actor_id"], event.get("action")) != ("schedule", who, action):
            return False
        return bool(event["terms"] == wanted[: len(event["terms"])])

    found = []
    timing: list[Pending | None] = []
    for one in here.back():
        given, step = answered(one), _step_before(one)
        if any(map(schedules, one.events)):
            timing.append(step)
        if given and step:
            settles = (step.owner, step.kind, step.due) == (who, action, due)
            times = step in timing and step.owner == given.question.owner == who
            spends = given.question.purpose == "luck" and not given.question.routine
            if (settles and spends) or ((settles or times) and is_roll(given.question)):
                found.append(given)
        # A later blow of a split counts from the one before, but was timed with the first.
        if one.state.time < start and (timing or len(terms) < 2) and step not in timing:
            break
    return found[::-1]


def _step_before(node: Node) -> Pending | None:
    underway = node.parent.state.underway if node.parent else ()
    return underway[0] if underway else None
