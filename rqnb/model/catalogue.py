"""The game's tables, read from the TOML files in `data/`."""

import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from rqnb.model.dice import dice

Catalogue = Callable[[str], dict[str, Any]]
"""Gives a table by its name: `catalogue` itself, or that with a house rule's additions."""


@cache
def catalogue(name: str) -> dict[str, Any]:
    """One data file: weapons, armour, creatures, bodies, spells, hazards, fumbles or aiming."""
    return tomllib.loads((files("rqnb.model") / "data" / f"{name}.toml").read_text("utf-8"))


@dataclass(frozen=True)
class Location:
    """A hit location. `part` is arm, leg, abdomen, chest or head, and decides what wounds do."""

    name: str
    part: str
    share: tuple[int, int]
    suit: float


@dataclass(frozen=True)
class Body:
    """A body's locations, and the location that each face of the D20 hits."""

    locations: dict[str, Location]
    melee: tuple[str, ...]
    missile: tuple[str, ...]


@cache
def body(name: str) -> Body:
    rows = catalogue("bodies")[name]

    def faces(column: str) -> tuple[str, ...]:
        return tuple(
            next(place for place, row in rows.items() if row[column][0] <= face <= row[column][1])
            for face in range(1, 21)
        )

    locations = {
        place: Location(place, row["part"], tuple(row["share"]), row["suit"])
        for place, row in rows.items()
    }
    return Body(locations, faces("melee"), faces("missile"))


def average_of(creature: str, known: Catalogue = catalogue) -> dict[str, int]:
    """The characteristics of an ordinary one of its kind, halves rounded up."""
    rolls = {key: dice(text) for key, text in known("creatures")[creature]["dice"].items()}
    return {key: (roll.lowest + roll.highest + 1) // 2 for key, roll in rolls.items()}
