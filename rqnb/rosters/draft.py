"""A combatant as printed, before totals are taken apart into a scenario's figures."""

from dataclasses import dataclass, field
from typing import Any

from rqnb.files.characters import MOST_WEAPONS
from rqnb.model.catalogue import Catalogue
from rqnb.model.errors import InputError
from rqnb.model.names import plain
from rqnb.model.roster import MOST_COMBATANTS
from rqnb.rosters.reading import Passage


@dataclass
class PrintedWeapon:
    """`figures` has a weapon's keys, but its damage and SR may still be totals."""

    name: str
    place: str
    figures: dict[str, Any] = field(default_factory=dict)


@dataclass
class Draft:
    """`keys` are a scenario's. The fields after `count` are printed figures that have no key."""

    name: str
    place: str
    known: Catalogue
    keys: dict[str, Any] = field(default_factory=dict)
    weapons: list[PrintedWeapon] = field(default_factory=list)
    count: int = 1
    melee_sr: int | None = None
    dodge_after_enc: int | None = None
    fatigue_after_enc: int | None = None
    other_edition: bool = False
    species: str | None = None
    """The catalogue's creature that a stat block's heading names."""
    passage: Passage = ()

    def arm(self, weapon: PrintedWeapon) -> None:
        """Add a weapon, or complete one whose attack and parry are printed apart."""
        for held in self.weapons:
            shared = held.figures.keys() & weapon.figures
            if plain(held.name) == plain(weapon.name) and not shared:
                held.figures |= weapon.figures
                return
        if len(self.weapons) == MOST_WEAPONS:
            raise InputError(f"{weapon.place}: a combatant has at most {MOST_WEAPONS} weapons.")
        self.weapons.append(weapon)


class TooMany(InputError):
    """No fault of one block, so it stops the whole reading."""


def check_head_count(count: int, place: str) -> None:
    if count > MOST_COMBATANTS:
        raise TooMany(f"{place}: this makes {count:,} combatants; the limit is {MOST_COMBATANTS}.")
