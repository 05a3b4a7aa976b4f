"""Playing each misconception, to see which answer it gives."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from rqnb.model.errors import InputError
from rqnb.rules.shelf import name_of, summary_of
from rqnb.rules.stacking import House, HouseRulesLike, laid_on, read_house_rules
from rqnb.rules.systems import SYSTEMS, Rules
from rqnb.teaching.guesses import is_same
from rqnb.teaching.misconceptions import BY_TOPIC
from rqnb.teaching.puzzle import Puzzle, Value

PRINTED = "That is the answer under the printed rules, and a house rule changes it."


class Mistake(NamedTuple):
    """A wrong answer, what a teacher would say to it, and the drill that practises the rule."""

    value: Value
    sentence: str
    topic: str


def read_misconceptions(given: HouseRulesLike) -> House:
    kinds = read_house_rules(given)[0]
    for kind in kinds:
        if not summary_of(kind):
            raise InputError(
                f"{name_of(kind)} needs a docstring: what to say to one who makes this mistake."
            )
    return kinds


def mistakes(puzzle: Puzzle, rules: Rules, own: House) -> list[Mistake]:
    """Each misconception that changes the answer. A teacher's `own` come first."""
    found = []
    for mistaken, sentence, topic in _believed(puzzle, rules, own):
        try:
            given = puzzle.under(mistaken)
        except (KeyError, InputError):
            # The printed rules cannot play a house rule's own action, or what it has scheduled.
            if sentence != PRINTED:
                raise
            continue
        for value in dict.fromkeys(given if isinstance(given, list) else [given]):
            if value is not None and not is_same(value, puzzle.answer):
                found.append(Mistake(value, sentence, topic))
    return found


def _believed(puzzle: Puzzle, rules: Rules, own: House) -> Iterator[tuple[Rules, str, str]]:
    # One that two topics share goes under the first.
    ours: dict[Any, str] = {}
    for topic in puzzle.topics:
        ours |= {kind: topic for kind in BY_TOPIC.get(topic, ()) if kind not in ours}
    theirs: list[tuple[Any, str]] = [(kind, puzzle.topics[0]) for kind in own]
    for kind, topic in (*theirs, *ours.items()):
        if rules.system in kind.systems:
            yield *_believing(rules, kind), topic
    if rules != (printed := SYSTEMS[rules.system]()):
        yield printed, PRINTED, puzzle.topics[0]


@lru_cache(maxsize=1024)
def _believing(rules: Rules, mistake: type) -> tuple[Rules, str]:
    """The mistake goes on top of all house rules, where stacking would place it by its name."""
    kind = type(rules)
    if not issubclass(kind, mistake):
        kind = laid_on(kind, [mistake], mistake.__name__, {"__module__": __name__})
    options = {name: value for name, value in vars(rules).items() if name not in vars(mistake)}
    return kind(**options), summary_of(mistake)
