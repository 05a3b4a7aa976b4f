"""Distances on the ground, in metres."""

from math import dist

from rqnb.model.character import Point

REACH = 1.0
"""Two who are this close are adjacent."""

SLACK = 1e-6
"""Allowed for in comparing distances, since a mover stops at exactly REACH."""


def towards(start: Point, goal: Point, metres: float) -> Point:
    """The point so far along the line from `start` through `goal`; negative is away from it."""
    length = dist(start, goal)
    if not length:
        return start[0] + metres, start[1]
    share = metres / length
    return start[0] + (goal[0] - start[0]) * share, start[1] + (goal[1] - start[1]) * share
