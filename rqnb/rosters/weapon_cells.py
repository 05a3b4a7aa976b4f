"""The weapons in a spreadsheet's row, and numbers as spreadsheets write them."""

import re
from collections.abc import Sequence
from typing import Any

from rqnb.files.characters import MOST_WEAPONS
from rqnb.files.forms import MOST_IN_A_NAME, line_of_text
from rqnb.files.weapons import read_weapon
from rqnb.model.dice import whole_number
from rqnb.model.errors import InputError, at, quoted
from rqnb.rosters.columns import Column
from rqnb.rosters.draft import Draft, PrintedWeapon
from rqnb.rosters.reading import Notes
from rqnb.rosters.weapon_lines import figures_after
from rqnb.rosters.words import added_weapon, kindred_weapon, mistyped_weapon, same_weapon

_BETWEEN_WEAPONS = re.compile(
    r"[;\n|]|,(?= ?(?!(?:attack|att|parry|par|damage|dmg|sr|ap|enc)\b)(?:[^\W\d]{2}|[12]h\b))", re.I
)
_FIGURES_START = re.compile(
    r"[ :(=]{1,3}(?:(?:attack|att|parry|par|damage|dmg|sr|ap|a|p)[ :=]{0,2})?"
    r"(?![12]-?h\b)(?:\d|-{1,2}/|d\d)",
    re.I,
)
_FULL_WIDTH = str.maketrans("０１２３４５６７８９％", "0123456789%")


def number(cell: str) -> str:
    """A number without the decimal comma or the ".0" that a spreadsheet gives it."""
    cell = cell.translate(_FULL_WIDTH)
    found = re.fullmatch(r"([+-]?\d{1,18})[.,](\d{1,18})\s?(%?)", cell.replace("−", "-"))
    if not found:
        return re.sub(r"\s(?=%)", "", cell)
    if found[2] == "000" and len(found[1]) < 2:
        raise InputError(f"{quoted(cell)} may be {found[1]} or {found[1]}000. Write one of those.")
    return found[1] + (f".{found[2]}" if int(found[2]) else "") + found[3]


def _chance(cell: str) -> int:
    if re.fullmatch(r"0\.\d{1,18}", typed := number(cell)):
        percent = round(float(typed) * 100)
        raise InputError(f"{quoted(cell)} is a fraction. If it means {percent}%, write {percent}.")
    return whole_number(typed)


def row_weapons(
    cells: Sequence[tuple[Column, str]], row: str, draft: Draft, notes: Notes
) -> list[PrintedWeapon]:
    owner = draft.name
    groups: dict[str, list[tuple[Column, str]]] = {}
    for column, cell in cells:
        if column.kind == "weapon":
            groups.setdefault(column.weapon, []).append((column, cell))
        elif column.kind == "skills":
            groups[column.key] = [(column._replace(key="name"), f"{column.key} {number(cell)}")]
    weapons: list[PrintedWeapon] = []
    # `weapon` comes before `weapon 2`, wherever their columns are.
    for holder in sorted(groups, key=lambda name: name[:7] if name[:6] == "weapon" else "~"):
        group = groups[holder]
        figures: dict[str, Any] = {}
        name = "shield" if holder.startswith("shield") else ""
        header = group[0][0].header
        for column, cell in group:
            with at(f"{row} ({owner[:40]}), column {quoted(column.header)}"):
                if column.key != "name":
                    figures |= _figure(column.key, cell)
                elif name and cell[0].isdigit():
                    name = f"shield {number(cell)}"
                else:
                    name, header = cell, column.header
        place = f"{row}, column {quoted(header)}"
        with at(f"{row} ({owner[:40]}), column {quoted(header)}"):
            if name:
                weapons += _listed(name, figures, place, draft, notes)
            elif any(figures.values()):
                raise InputError(f"{quoted(group[0][1])} belongs to no weapon. Name the weapon.")
    return weapons


def _figure(key: str, cell: str) -> dict[str, Any]:
    if key == "damage":
        return {key: cell}
    if key in ("sr", "ap"):
        return {key: whole_number(number(cell.partition("/")[0]))}
    uses, parts = ("parry",) if key == "parry" else ("attack", "parry"), cell.split("/")
    if len(parts) > len(uses):
        raise InputError(f"{quoted(cell)} is not a chance. Write it like 70, or 70/50.")
    chances = zip(uses, parts, strict=False)
    return {use: _chance(part.strip()) for use, part in chances if part.strip(" -–—")}


def _listed(
    cell: str, beside: dict[str, Any], place: str, draft: Draft, notes: Notes
) -> list[PrintedWeapon]:
    """The weapons in a cell such as "broadsword 70/50; dagger 40"."""
    entries = [entry for entry in _BETWEEN_WEAPONS.split(cell) if entry.strip()]
    if len(entries) > MOST_WEAPONS:
        raise InputError(f"a combatant has at most {MOST_WEAPONS} weapons.")
    if len(entries) > 1 and beside:
        raise InputError(
            f"{quoted(cell)} names several weapons, so it is unclear whose the figures beside it "
            'are. Write them in the cell, like "broadsword 70/50; dagger 40".'
        )
    weapons = []
    for entry in entries:
        text = line_of_text(re.sub("[–—−]", "-", entry), MOST_IN_A_NAME)
        start = found.start() if (found := _FIGURES_START.search(text)) else len(text)
        name = text[:start].strip(" ,")
        figures, end, guesses = figures_after(name, text, start)
        if figures.keys() == {"sr"} and not beside and "sr" not in text[start:].casefold():
            figures, guesses = {"attack": figures["sr"]}, []
        if text[end:].strip(" .)"):
            raise InputError(
                f"cannot read {quoted(text[end:])} in {quoted(text)}. "
                'Write it like "broadsword 70/50".'
            )
        if twice := figures.keys() & beside:
            raise InputError(f"{quoted(text)} gives the {min(twice)}, and so does another column.")
        figures |= beside
        is_listed = same_weapon(name) or added_weapon(name, draft.known)
        if not is_listed and (mistyped_weapon(name) or not kindred_weapon(name)):
            # This refuses it with the nearest name, unless it is a new weapon with its damage.
            read_weapon({"name": name} | ({"damage": "1"} if "damage" in figures else {}))
        if not {"attack", "parry"} & figures.keys():
            guesses.append(f"{name} has no attack or parry chance, so it is only carried.")
        for guess in guesses:
            notes.guess(draft.name, guess)
        weapons.append(PrintedWeapon(name, place, figures))
    return weapons
