"""What a spreadsheet's headers mean."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from functools import cache
from typing import NamedTuple

from rqnb.files.characters import CombatantForm
from rqnb.model.errors import InputError, listed, quoted, unknown
from rqnb.model.names import plain
from rqnb.rosters.words import CHARACTERISTICS, NEEDED, locations_called, same_weapon

_NOT_SCALAR = {"weapons", "skills", "modifiers", "ticks", "location_hp", "locations", "script"}
_SYNONYMS = {
    "name": "character, character name, combatant, npc, pc, who, foe, monster",
    "side": "team, faction, party",
    "species": "race",
    "count": "number, qty, quantity, amount, how many, copies",
    "hit_points": "hp, hits, total hp, total hit points, max hp",
    "fatigue_points": "fp, fatigue",
    "magic_points": "mp",
    "move": "mov, mv, movement, speed",
    "damage_bonus": "db, bonus, dmg bonus, damage modifier, damage mod",
    "armour": "armour points, arm",
    "enc": "encumbrance",
    "melee_sr": "base sr, melee strike rank",
    "dex_sr": "dex srm, dex strike rank",
    "siz_sr": "siz srm, siz strike rank, size sr",
    "luck": "luck points",
    "spells": "spell, magic, spirit magic",
    "ride": "riding",
}
_HOLDERS = {"weapon": "weapon", "weapons": "weapon", "wpn": "weapon", "melee": "weapon"} | {
    "shield": "shield",
    "missile": "missile",
    "ranged": "missile",
}
_FIGURES = {
    "attack": "attack att atk attk a skill tohit chance",
    "parry": "parry par p",
    "both": "attack/parry att/par a/p",
    "damage": "damage dmg dam",
    "sr": "sr strikerank",
    "ap": "ap pts",
}
_FIGURE_CALLED = {word: role for role, words in _FIGURES.items() for word in words.split()}
_ORDINALS = {"first": "1", "1st": "1", "main": "1", "primary": "1", "third": "3", "3rd": "3"} | {
    "second": "2",
    "2nd": "2",
    "secondary": "2",
}
_OF_A_WEAPON = re.compile(
    rf"(?P<holder>{'|'.join(sorted(_HOLDERS, reverse=True))})?(?:weapon|name)?(?P<figure>.*)"
)


class Column(NamedTuple):
    """`kind` is key, location, weapon, skills (under a weapon's name) or unknown.

    A weapon's columns share a `weapon`, and have "name" or one of its figures as their `key`.
    """

    header: str
    kind: str
    key: str = ""
    weapon: str = ""


@cache
def _keys() -> dict[str, str]:
    """Each header as it is spelt in a message, and its key."""
    keys = {field.alias or name for name, field in CombatantForm.model_fields.items()}
    known = {key: key for key in (*sorted(keys - _NOT_SCALAR), *_SYNONYMS)} | CHARACTERISTICS
    return known | {word: key for key, words in _SYNONYMS.items() for word in words.split(", ")}


@cache
def _plain_keys() -> dict[str, str]:
    return {plain(word): key for word, key in _keys().items()}


def _bare(header: str) -> str:
    return re.sub(r"\([^()]*\)|\[[^\[\]]*\]|[%:.*#]", "", header[:80]).strip()


def key_called(header: str) -> str | None:
    return _plain_keys().get(plain(_bare(header)))


def _column(header: str) -> Column:
    bare = _bare(header)
    if key := key_called(header):
        return Column(header, "key", key)
    place = re.sub(r"(?i)^(?:ap|armou?r)[ _]|[ _](?:ap|armou?r)$", "", bare).replace("_", " ")
    if locations_called(place):
        return Column(header, "location", place)
    if same_weapon(bare):
        return Column(header, "skills", bare)
    words = [_ORDINALS.get(word, word) for word in bare.casefold().split()]
    number = "".join(re.findall(r"\d", "".join(words)))
    found = _OF_A_WEAPON.match(re.sub(r"\d", "", plain("".join(words))))
    if found and (found["figure"] in _FIGURE_CALLED or (found["holder"] and not found["figure"])):
        holder = _HOLDERS.get(found["holder"], "weapon" if number else "")
        weapon = holder and holder + (number or "1")
        return Column(header, "weapon", _FIGURE_CALLED.get(found["figure"], "name"), weapon)
    return Column(header, "unknown")


def read_header(headers: Sequence[str]) -> list[Column]:
    columns = [_column(header) for header in headers]
    keys = {column.key for column in columns if column.kind == "key"}
    if not keys & {"name", "creature"} and not headers[0]:
        columns[0] = Column("", "key", "name")
    missing = [key for key in ("name", *NEEDED) if key not in keys]
    for column in columns:
        if column.kind == "unknown":
            _refuse_near_miss(column.header, missing)
    columns = _with_their_weapons(columns, "armour" in keys)
    seen: dict[tuple[str, ...], str] = {}
    for column in columns:
        if column.kind != "unknown" and column[1:] in seen:
            raise InputError(
                f"the columns {quoted(seen[column[1:]])} and {quoted(column.header)} mean the "
                "same. Remove or rename one."
            )
        seen[column[1:]] = column.header
    if not keys & {"creature", "species"} and (
        absent := [key for key in missing if Column("", "key", key) not in columns]
    ):
        raise InputError(f"there is no column for {listed(f'`{key}`' for key in absent)}.")
    return columns


def _refuse_near_miss(header: str, missing: Sequence[str]) -> None:
    word = re.sub(r"\d", "", plain(_bare(header)))
    known = {plain(name): name for name in (*_keys(), *_HOLDERS, "attack", "parry", "damage")}
    near = (
        get_close_matches(word, missing, n=1, cutoff=0.6)
        or [name for name in known if len(word) > 2 and sorted(name) == sorted(word)]
        or get_close_matches(word, [name for name in known if len(name) > 2], n=1, cutoff=0.8)
    )
    if near and near[0] != word:
        error = unknown("column", header, [known[near[0]]])
        raise InputError(f"{error} If it is something else, give it another name.")


def _with_their_weapons(columns: Sequence[Column], has_armour: bool) -> list[Column]:
    """Give a bare `attack` or `parry` to the weapon whose column it follows, or to the first."""
    result: list[Column] = []
    named: set[str] = set()
    attacking: set[str] = set()
    current = ""
    told = {(column.weapon, column.key) for column in columns}
    for place, column in enumerate(columns):
        if column.kind == "weapon" and column.key == "name":
            current = column.weapon + (f"-{place}" if column.weapon in named else "")
            named.add(current)
            column = column._replace(weapon=current)
        elif column.kind == "weapon" and not column.weapon:
            if column.key == "ap" and not has_armour:
                column = Column(column.header, "key", "armour")
            elif column.key == "sr" and not current:
                column = Column(column.header, "key", "melee_sr")
            else:
                # In "weapon, shield, attack" the attack is not the shield's.
                first_waits = ("weapon1", "name") in told and "weapon1" not in attacking
                its_attack = column.key in ("attack", "both") and "weapon1" in named
                if first_waits and (its_attack or current.startswith("weapon")):
                    current = "weapon1"
                theirs = current and (current, column.key) not in told
                column = column._replace(weapon=current if theirs else "weapon1")
        if column.kind == "weapon" and column.key in ("attack", "both"):
            attacking.add(column.weapon)
        result.append(column)
    return result
