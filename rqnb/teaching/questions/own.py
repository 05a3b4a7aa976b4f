"""A teacher's own kind of question: a function that gives a prompt and its answer for an event."""

from collections.abc import Callable
from copy import deepcopy

from rqnb.files.nodes import Event
from rqnb.model.errors import InputError, quoted
from rqnb.rules.systems import Rules
from rqnb.teaching.puzzle import Puzzle, Value
from rqnb.teaching.scenes import Scene

Prompt = Callable[[Event], tuple[str, float | str] | None]


def name_of(question: Prompt) -> str:
    return getattr(question, "__name__", "question").strip("<>_").replace("_", " ")


def pose(question: Prompt, scene: Scene) -> Puzzle | None:
    if not (posed := _asked(question, scene.event)):
        return None

    def under(rules: Rules) -> Value | None:
        event = scene.under(rules).event
        theirs = _asked(question, event) if event else None
        return theirs[1] if theirs else None

    prompt, answer = posed
    working = f"The answer is {answer}. {scene.event['text']}"
    return Puzzle(prompt, answer, working, under, (name_of(question),))


def _asked(question: Prompt, event: Event) -> tuple[str, float | str] | None:
    # The fight's history has the same event.
    given: object = question(deepcopy(event))
    match given:
        case None:
            return None
        case (str(prompt), bool(answer)):
            return prompt, "yes" if answer else "no"
        case (str(prompt), int() | float() | str() as answer):
            return prompt, answer
    raise InputError(
        f"{name_of(question)} must give None, or a prompt and its answer, such as "
        f'("How many?", 3). It gave {quoted(given)}.'
    )
