"""A combatant as printed, before totals are taken apart into a scenario's figures."""

from dataclasses import dataclass, field
from typing import Any

from rqnb.files.characters import MOST_WEAPONS
from rqnb.model.errors import InputError
from rqnb.model.names import plain
from rqnb.model.roster import MOST_COMBATANTS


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
    keys: dict[str, Any] = field(default_factory=dict)
    weapons: list[PrintedWeapon] = field(default_factory=list)
    count: int = 1
    melee_sr: int | None = None
    dodge_after_enc: int | None = None
    fatigue_after_enc: int | None = None
    other_edition: bool = False

    def arm(self, weapon: PrintedWeapon) -> None:
        """Add a weapon, or complete one whose attack and parry are printed apart."""
        for held in self.weapons:
            if plain(held.name) == plain(weapon.name) and not held.figures.keys() & weapon.figures:
                held.figures |= weapon.figures
                return
        if len(self.weapons) == MOST_WEAPONS:
            raise InputError(f"{weapon.place}: a combatant has at most {MOST_WEAPONS} weapons.")
        self.weapons.append(weapon)


def check_head_count(count: int, place: str) -> None:
    if count > MOST_COMBATANTS:
        raise InputError(
            f"{place}: this makes {count:,} combatants; the limit is {MOST_COMBATANTS}."
        )
