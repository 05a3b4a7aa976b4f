"""What each face of a D100 would mean for the roll that is being asked for."""

from itertools import groupby
from typing import NamedTuple

from rqnb.files.nodes import Node
from rqnb.model.terms import FAILURE, SUCCESS, Level


class Band(NamedTuple):
    low: int
    high: int
    level: Level


def bands_at(node: Node) -> list[Band]:
    """Empty for a roll that is not against a skill."""
    prompt = node.prompt
    skill = prompt.about.get("skill") if prompt and prompt.dice == "1D100" else None
    if not (prompt and isinstance(skill, int)):
        return []

    def level_of(roll: int) -> Level:
        if prompt.purpose == "resistance":
            return SUCCESS if roll <= skill else FAILURE
        level = Level(node.game.rules.success_level(roll, skill))
        # A CON roll only passes or fails.
        return min(max(level, FAILURE), SUCCESS) if prompt.purpose == "con" else level

    runs = ((level, list(rolls)) for level, rolls in groupby(range(1, 101), level_of))
    return [Band(rolls[0], rolls[-1], level) for level, rolls in runs]
