"""The weapons of a sheet's form, each with the strike rank and damage that it comes to."""

from collections.abc import Callable
from contextlib import suppress
from html import escape
from typing import Any

import ipywidgets as W

from rqnb.files.characters import USUAL_WEAPON_SR
from rqnb.model.catalogue import Catalogue
from rqnb.model.character import Weapon
from rqnb.model.dice import dice, whole_number
from rqnb.model.errors import InputError
from rqnb.model.names import plain
from rqnb.model.state import Combatant
from rqnb.model.values import Rows
from rqnb.rosters import own_damage, own_sr
from rqnb.widgets.controls import html, row, show, told

KEYS = {"attack": "attack %", "parry": "parry %", "damage": "damage", "sr": "SR", "ap": "AP"}

Table = dict[str, Any]
Maker = Callable[..., W.Text]


def _comes_to(weapon: Weapon, who: Combatant) -> str:
    if weapon.kind == "missile":
        return f"Shoots from DEX SR {who.dex_sr}, for {weapon.damage}."
    bonus = dice(who.damage_bonus)
    added = f" and the bonus {bonus}" * bool(bonus.groups or bonus.constant)
    return f"SR {who.melee_sr + weapon.sr} in all, for {weapon.damage}{added}."


class WeaponRow(W.VBox):  # type: ignore[misc]
    def __init__(self, number: int, box: Maker) -> None:
        self.boxes = {"name": box(f"Weapon {number}", 2, suggests=True)}
        self.boxes |= {key: box(label, 1 + (key == "damage")) for key, label in KEYS.items()}
        self.kept: Table = {}
        """The weapon as its sheet has it, with all that has no box."""
        self.natural: Table = {}
        """All its figures, if the choice of a creature put it here."""
        self._guesses: list[str] = []
        self.upshot = html("rqnb-hint")
        super().__init__([row(*self.boxes.values()), self.upshot], _dom_classes=("rqnb-weapon",))

    @property
    def is_used(self) -> bool:
        return any(map(told, self.boxes.values()))

    def table(self, unarmed: Combatant, known: Catalogue) -> Table:
        """A figure newly typed may be a sheet's total, and is then read as a paste would be."""
        typed: Table = {key: told(box) for key, box in self.boxes.items()}
        name, self._guesses = typed["name"] or "", []
        kept = self.kept if self.kept.get("name") == name else {}
        listed = {plain(one): one for one in known("weapons")}
        like = None if kept.get("own") else listed.get(plain(kept.get("like", name)))
        usual = known("weapons")[like] if like else {"sr": USUAL_WEAPON_SR}
        usual = self.natural if kept and self.natural else usual
        if like and (typed["damage"] or typed["ap"]) and "like" not in kept:
            # Picked from the list, it keeps the catalogue's other figures.
            kept, typed["name"] = kept | {"like": like}, like
        say = self._guesses.append
        new = {key for key in KEYS if typed[key] not in (None, str(kept.get(key)))}
        # What is no figure at all is left for the scenario reader to name.
        with suppress(InputError):
            if "sr" in new and "sr" in usual:
                total = whole_number(typed["sr"])
                typed["sr"] = own_sr(name, total, unarmed.melee_sr, usual["sr"], say, say)
        with suppress(InputError):
            if "damage" in new:
                bonus = dice(unarmed.damage_bonus)
                typed["damage"] = own_damage(name, typed["damage"], usual, bonus, say, say)
        return kept | typed

    def draw(self, weapon: Weapon | None, who: Combatant | None, names: tuple[str, ...]) -> None:
        self.boxes["name"].options = names
        for key in ("damage", "sr", "ap"):
            self.boxes[key].placeholder = str(getattr(weapon, key, ""))
        words = [_comes_to(weapon, who), *self._guesses] if weapon and who else []
        self.upshot.value = escape(" ".join(words))
        show(self.upshot, words)


class WeaponRows(W.VBox):  # type: ignore[misc]
    """There is always one empty row, for one more."""

    def __init__(self, box: Maker) -> None:
        self._box = box
        super().__init__()

    def _grow(self, count: int) -> None:
        while len(self.children) < count:
            self.children += (WeaponRow(len(self.children) + 1, self._box),)

    def values_for(self, weapons: list[Table]) -> dict[W.Text, object]:
        """Take up a sheet's weapons, and give what each box is to show."""
        self._grow(len(weapons) + 1)
        values: dict[W.Text, object] = {}
        for number, one in enumerate(self.children):
            one.kept, one.natural = weapons[number] if number < len(weapons) else {}, {}
            values |= {box: one.kept.get(key) for key, box in one.boxes.items()}
        return values

    def values_with(self, natural: Rows) -> dict[W.Text, object]:
        """Put a creature's weapons after the others, and give what each box is to show."""
        staying = [
            (one.kept, {key: told(box) for key, box in one.boxes.items()})
            for one in self.children
            if one.is_used and not (one.natural and told(one.boxes["name"]) == one.kept["name"])
        ]
        held = {plain(typed["name"]) for _, typed in staying}
        coming = [
            {"name": name} | {use: figures[use] for use in ("attack", "parry") if use in figures}
            for name, figures in natural.items()
            if plain(name) not in held
        ]
        values = self.values_for([*(kept for kept, _ in staying), *coming])
        for one, (_, typed) in zip(self.children, staying, strict=False):
            values |= {box: typed[key] for key, box in one.boxes.items()}
        for one, table in zip(self.children[len(staying) :], coming, strict=False):
            one.natural = natural[table["name"]]
        return values

    def tables(self, unarmed: Combatant, known: Catalogue) -> list[Table]:
        return [one.table(unarmed, known) for one in self.children if one.is_used]

    def draw(self, who: Combatant | None, known: Catalogue) -> None:
        used = [number for number, one in enumerate(self.children) if one.is_used]
        spare = max(used, default=-1) + 1
        self._grow(spare + 1)
        weapons = dict(zip(used, who.sheet.weapons, strict=False)) if who else {}
        for number, one in enumerate(self.children):
            show(one, number <= spare)
            one.draw(weapons.get(number), who, tuple(known("weapons")))
