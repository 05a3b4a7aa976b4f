"""Predict, then see: a question about what a fight will do next."""

from rqnb.model.errors import InputError, quoted
from rqnb.model.history import Event
from rqnb.model.names import match, plain
from rqnb.play.fight import Fight, moment_of
from rqnb.play.playing import Play
from rqnb.play.shown import Shown
from rqnb.play.workbench import Workbench
from rqnb.teaching.puzzles import ASKS, Puzzle, Scene, Value

FURTHEST = 500
"""How many answers ahead to look for something to ask about."""


class Exercise(Shown):
    """As a cell's last value it shows its widget. The answer stays hidden until asked for."""

    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle = puzzle
        self._said = ""
        self._first_try: bool | None = None

    def __repr__(self) -> str:
        return self._puzzle.prompt

    def check(self, guess: object) -> str:
        """Whether the guess is right, and if not, the slip that would give it."""
        puzzle = self._puzzle
        value = self._read(guess)
        right = _same(value, puzzle.answer)
        causes = list(dict.fromkeys(why for slip, why in puzzle.slips if _same(value, slip)))
        if right:
            said = f"Right. {puzzle.working}"
        elif causes:
            said = f"Not quite. {' Or else: '.join(causes[:3])}"
        else:
            said = "Not quite, and it is no slip that we know. Try again, or see the working."
        return self._say(said, right)

    def reveal(self) -> str:
        """The working."""
        return self._say(self._puzzle.working, right=False)

    def _read(self, guess: object) -> Value:
        if isinstance(self._puzzle.answer, str):
            return match("answer", guess, (str(slip) for slip, _ in self._puzzle.slips))
        try:
            return float(plain(str(guess).replace(",", ".")).removeprefix("sr").rstrip("%m"))
        except ValueError:
            raise InputError(f"the answer is a number, not {quoted(guess)}.") from None

    def _say(self, said: str, right: bool) -> str:
        self._said = said
        self._first_try = right if self._first_try is None else self._first_try
        self._redraw()
        return said


def _same(guess: Value, value: Value) -> bool:
    if isinstance(guess, str) or isinstance(value, str):
        return guess == value
    return abs(guess - value) < 0.06


def exercise(fight: Fight, ask: str = "due", who: str | None = None) -> Exercise:
    """Ask about the next such thing to happen, to anyone or to `who`. The fight does not move.

    `ask` is due, bleeding, fatigue, attack, defence, level, luck, damage, move or first.
    """
    pose, actor = ASKS[match("thing to ask", ask, ASKS)], who and fight[who].id
    moment, bench = moment_of(fight), Workbench()
    earlier: list[Event] = list(moment.events_back())
    for _ in range(FURTHEST):
        if not moment.question:
            break
        ahead = Play(moment, bench)
        ahead.step()
        moment = ahead.at
        for event in ahead.log:
            wanted = event["actor_id"] and actor in (None, event["actor_id"])
            if wanted and (puzzle := pose(Scene(event, earlier, moment.state, fight.rules))):
                changed = ", ".join(
                    f"{name} = {value}" for name, value in fight.rules.changed.items()
                )
                house = f"House rules: {changed}. " * bool(changed)
                return Exercise(puzzle._replace(prompt=house + puzzle.prompt))
            earlier.insert(0, event)
    raise InputError(
        f"nothing is coming up in this fight to ask {ask!r} about. Try an earlier moment."
    )
