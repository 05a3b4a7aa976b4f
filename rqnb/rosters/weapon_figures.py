"""The labels and values of a weapon's figures, in a table or out of one."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from rqnb.rosters.words import CHANCE, DICE, chance

_ATTACK = r"attack|attk|atk|att|to hit|hit(?! (?:points|loc))|skill|chance|a"
_PARRY = r"parry|parr|par|pry|block|p"
LABELS = {
    "both": rf"(?:{_ATTACK}) ?%? ?/ ?(?:{_PARRY})",
    "sr": r"sr|strike rank",
    "ap": r"ap/hp|aps?|hps?|hit points|armou?r points|pts|points",
    "damage": r"damage|dmg|dam",
    "enc": r"enc",
    "attack": _ATTACK,
    "parry": _PARRY,
}
LABEL = "|".join(LABELS.values())
_PART = rf"(?:\d{{1,4}}\.\d{{1,2}}+|{CHANCE}|-{{1,3}})"
VALUE = (
    rf"(?:{DICE}|{_PART}(?: ?/ ?{_PART}){{1,2}}(?<! )|\d/\d?(?:mr|sr)|s/mr|"
    rf"\d{{1,4}}\.\d{{1,2}}+|{CHANCE}|-{{1,3}}(?!\S)|n/a)(?![\w/]|-\d)"
)


class Item(NamedTuple):
    role: str | None
    value: str
    bracketed: bool = False


@lru_cache(maxsize=1_024)
def role_of(label: str | None) -> str | None:
    found = (role for role, words in LABELS.items() if re.fullmatch(words, label or "", re.I))
    return next(found, None)


def is_dice(value: str) -> bool:
    return bool(re.match(r"\d*d\d", value, re.I))


def fits(role: str | None, value: str) -> bool:
    if role is None or not any(letter.isdigit() for letter in value):
        return True
    if role in ("sr", "ap", "enc") and "%" in value:
        return False
    return is_dice(value) == (role == "damage")


def figures_of(items: Iterable[Item]) -> dict[str, Any]:
    figures: dict[str, Any] = {}
    for role, value, _ in items:
        parts = [part.strip() for part in value.split("/")]
        if role == "damage":
            figures |= {role: value} if any(letter.isdigit() for letter in value) else {}
        elif role in ("both", "attack", "parry"):
            uses = zip(("attack", "parry")[role == "parry" :], parts, strict=False)
            figures |= {use: _skill(part) for use, part in uses if re.match(r"-?\d", part)}
        elif role and (number := re.match(r"\+?\d+(?:\.\d+)?", parts[0])):
            figures[role] = number[0]
    return figures


def _skill(text: str) -> int | str:
    """A fraction is left for the sheet's reader to refuse."""
    return text if "." in text else chance(text)
