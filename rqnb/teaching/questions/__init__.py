"""The kinds of question. Each makes a puzzle of a scene, or gives None if it is not about one."""

from collections.abc import Callable
from functools import partial

from rqnb.model.names import match
from rqnb.teaching.puzzle import Puzzle
from rqnb.teaching.questions import blows, moving, own, skills, timing, turns
from rqnb.teaching.scenes import Scene

Pose = Callable[[Scene], Puzzle | None]
Ask = str | own.Prompt

ASKS: dict[str, Pose] = {
    "melee SR": timing.melee_sr,
    "due": timing.due,
    "next": turns.next_up,
    "bleeding": timing.bleeding,
    "fatigue": timing.fatigue,
    "attack": skills.attack,
    "defence": skills.defence,
    "level": skills.level,
    "luck": skills.luck,
    "chart": blows.chart,
    "parry": blows.parry,
    "damage": blows.damage,
    "limb": blows.limb,
    "move": moving.move,
    "first": turns.first,
}


def posing(ask: Ask) -> Pose:
    if callable(ask):
        return partial(own.pose, ask)
    return ASKS[match("thing to ask", ask, ASKS)]


def name_of_ask(ask: Ask) -> str:
    return own.name_of(ask) if callable(ask) else ask
