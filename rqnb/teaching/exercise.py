"""Predict, then see: a question about what a fight will do next."""

from functools import cached_property

from rqnb.model.errors import InputError
from rqnb.play.display import Displayable
from rqnb.play.fight import Fight, node_of
from rqnb.rules.stacking import House, HouseRulesLike
from rqnb.rules.systems import Rules
from rqnb.teaching.diagnosis import Mistake, mistakes, read_misconceptions
from rqnb.teaching.guesses import is_same, read_guess
from rqnb.teaching.preamble import preamble
from rqnb.teaching.puzzle import Puzzle, Value
from rqnb.teaching.questions import Ask, name_of_ask, posing
from rqnb.teaching.scenes import coming

MOST_CAUSES = 3


class Exercise(Displayable):
    """As a cell's last value it shows its widget. The answer stays hidden until asked for."""

    def __init__(self, puzzle: Puzzle, rules: Rules, misconceptions: House = ()) -> None:
        gap = "\n" if "\n" in puzzle.prompt else " "
        self._puzzle = puzzle._replace(prompt=f"{preamble(rules)}{gap}{puzzle.prompt}".strip())
        self._rules, self._misconceptions = rules, misconceptions
        self._said = ""
        self._first_try: bool | None = None

    def __repr__(self) -> str:
        return self._puzzle.prompt

    def check(self, guess: object) -> str:
        """Whether the guess is right, and if not, the misconception that gives it."""
        value = read_guess(self._puzzle, guess)
        if is_same(value, self._puzzle.answer):
            return self._say(f"Right. {self._puzzle.working}", right=True)
        if why := self._diagnosis(value):
            return self._say(f"Not quite. {why}", right=False)
        said = "Not quite, and it is no slip that we know. Try again, or see the working."
        return self._say(said, right=False)

    def reveal(self) -> str:
        """The working."""
        return self._say(self._puzzle.working, right=False)

    @cached_property
    def _mistakes(self) -> list[Mistake]:
        return mistakes(self._puzzle, self._rules, self._misconceptions)

    def _causes(self, value: Value) -> list[Mistake]:
        return [one for one in self._mistakes if is_same(value, one.value)][:MOST_CAUSES]

    def _diagnosis(self, value: Value) -> str:
        causes = " Or else: ".join(one.sentence for one in self._causes(value))
        return f"{causes} {self._puzzle.note(value)}".strip()

    def _say(self, said: str, right: bool) -> str:
        self._said = said
        self._first_try = right if self._first_try is None else self._first_try
        self._redraw()
        return said


def exercise(
    fight: Fight, ask: Ask = "due", who: str | None = None, *, misconceptions: HouseRulesLike = None
) -> Exercise:
    """Ask about the next such thing to happen, to anyone or to `who`. The fight does not move.

    `ask` is due, next, bleeding, fatigue, melee SR, attack, defence, level, luck, chart, parry,
    damage, limb, move or first; or a function that gives a prompt and its answer for an event.
    `misconceptions` are more mistaken house rules, each with its diagnosis as its docstring.
    """
    own = read_misconceptions(misconceptions)
    if puzzle := find_puzzle(fight, ask, who):
        return Exercise(puzzle, fight.rules, own)
    raise InputError(
        f"nothing is coming up in this fight to ask {name_of_ask(ask)!r} about. "
        "Try an earlier moment."
    )


def find_puzzle(fight: Fight, ask: Ask, who: str | None = None) -> Puzzle | None:
    pose, actor = posing(ask), who and fight[who].id
    for scene in coming(node_of(fight)):
        id = scene.event["actor_id"]
        if id and actor in (None, id) and (puzzle := pose(scene)):
            return puzzle
    return None
