"""A printed weapon's own figures: its damage without the bonus, and its SR without its owner's."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from rqnb.files.weapons import USUAL_AP, USUAL_WEAPON_SR
from rqnb.model.catalogue import catalogue
from rqnb.model.dice import Dice, dice, whole_number
from rqnb.model.errors import InputError, at
from rqnb.model.names import plain
from rqnb.model.values import Rows
from rqnb.rosters.draft import Draft, PrintedWeapon
from rqnb.rosters.reading import Notes
from rqnb.rosters.words import (
    added_weapon,
    is_natural,
    kindred_weapon,
    mistyped_weapon,
    same_weapon,
)

Guess = Callable[[str], None]
Groups = Sequence[tuple[int, int]]

SLOWEST_WEAPON_SR = 4
NATURAL_SR = 3
_IN_HAND = re.compile(r"\b(?:m[eê]l[eé]e|thrust(?:ing)?|stab(?:bing)?|held|in hand|close)\b", re.I)
# What a missile is like when it is kept in the hand.
_HELD = {"javelin": "short spear", "thrown axe": "hatchet", "throwing knife": "dagger"}
_NAMED_BONUS = re.compile(
    r"\+ ?(?:(?:½ ?|1/2 ?|half )?(?:db|damage bonus|bonus)(?:/2)?|\d?d\d/2)$", re.I
)


def weapon_table(
    printed: PrintedWeapon, draft: Draft, natural: Rows, bonus: str, melee_sr: int, notes: Notes
) -> dict[str, Any] | None:
    """A scenario's table for the weapon, or None if its damage cannot be known.

    `natural` are his creature's weapons, and `melee_sr` is what a printed total would include.
    """
    name, table = printed.name, {"name": printed.name} | printed.figures
    guess, doubt = partial(notes.guess, draft.name), partial(notes.doubt, draft.name)
    word = plain(name).removesuffix("s")
    inborn = next((natural[one] for one in natural if plain(one) in (word, plain(name))), None)
    like = same_weapon(name) or added_weapon(name, draft.known)
    kin = like or kindred_weapon(name) or ""
    if _IN_HAND.search(name) and draft.known("weapons").get(kin, {}).get("kind") == "missile":
        if like := _HELD.get(kin):
            say = guess if "damage" in table else doubt
            say(f"{name} takes the figures that are not printed from the catalogue's {like}.")
    elif not like and not inborn and (like := kindred_weapon(name) or mistyped_weapon(name)):
        guess(f"{name} takes the figures that are not printed from the catalogue's {like}.")
    figures: dict[str, Any] = {"sr": NATURAL_SR if is_natural(name) else USUAL_WEAPON_SR}
    if inborn:
        figures = {key: value for key, value in inborn.items() if key not in ("attack", "parry")}
        table = figures | table | {"own": True}
        table |= {"damage": printed.figures.get("damage", figures["damage"] + "+DB")}
        table |= {"sr": printed.figures.get("sr", f"+{figures['sr']}")}
    elif like:
        table["like"], figures = like, draft.known("weapons")[like]
    elif "damage" not in table:
        return None
    elif is_natural(name):
        limbs = catalogue("weapons").get(word, {}).get("limbs", ())
        has_them = limbs and draft.keys.get("body", "humanoid") != "humanoid"
        table = {"kind": "natural", "arm": "none"} | ({"limbs": limbs} if has_them else {}) | table
    missile = (figures | table).get("kind") == "missile"
    is_thrown = re.search(r"\bthrow(?:n|ing)\b", name, re.I) and not _IN_HAND.search(name)
    if is_thrown and not missile and "kind" not in table:
        missile, javelin = True, catalogue("weapons")["javelin"]
        table |= {key: javelin[key] for key in ("kind", "range", "rounds_per_shot", "thrown")}
        guess(f"{name} is thrown, with a javelin's range and rate.")

    if "damage" in table:
        with at("damage"):
            table["damage"] = own_damage(name, table["damage"], figures, dice(bonus), guess, doubt)
    if missile and table.pop("sr", None) is not None:
        guess(f"the SR printed for {name} is not used, since shots are timed from DEX SR.")
    elif str(table.get("sr")).startswith("+"):
        table["sr"] = table["sr"][1:]
    elif "sr" in table:
        with at("sr"):
            total = whole_number(table["sr"])
        if draft.other_edition and like:
            table["sr"] = figures["sr"]
            guess("strike ranks are another edition's, so each weapon has the catalogue's.")
        else:
            say = guess if draft.other_edition else doubt
            table["sr"] = own_sr(name, total, melee_sr, figures["sr"], guess, say)
    elif not like and not missile:
        table["sr"] = figures["sr"]
        guess(f"no SR is given for {name}, so it is {table['sr']}.")
    if "parry" in table and "ap" not in table and not like:
        guess(f"no AP is given for {name}, so it has {USUAL_AP}.")
    return table


def own_sr(name: str, printed: int, melee_sr: int, usual: int, guess: Guess, doubt: Guess) -> int:
    """Of the two readings of a printed SR, the one nearer to what such a weapon has."""
    if printed < 0:
        raise InputError(f"sr: it should be 0 or more, not {printed}.")
    possible = [sr for sr in (printed - melee_sr, printed) if 0 <= sr <= SLOWEST_WEAPON_SR]
    own = min(possible, key=lambda sr: abs(sr - usual), default=usual)
    if not possible:
        doubt(
            f"SR {printed} for {name} does not follow from DEX and SIZ, so it is {melee_sr + own}."
        )
    elif own != printed:
        guess(f"SR {printed} for {name} is a total, so the weapon's own SR is {own}.")
    return own


def _without_named_bonus(damage: str) -> Dice:
    return dice(_NAMED_BONUS.sub("", damage.strip()))


def own_damage(
    name: str, text: str, usual: dict[str, Any], bonus: Dice, guess: Guess, doubt: Guess
) -> str:
    printed = _without_named_bonus(text)
    groups, constant = list(printed.groups), printed.constant
    catalogued = dice(usual.get("damage", "0"))
    if _NAMED_BONUS.search(text.strip()) or not groups:
        return printed.text
    halved = [(count, sides // 2) for count, sides in bonus.groups]
    if (
        bonus.groups
        and _pool(groups) == _pool([*catalogued.groups, *bonus.groups])
        and "damage" in usual
    ):
        own, why = list(catalogued.groups), "the damage bonus"
    elif len(groups) == 1:
        if bonus.groups and "damage" not in usual:
            guess(f"{printed} for {name} is taken as its damage before the bonus.")
        return printed.text
    else:
        own, last = groups[:-1], groups[-1:]
        if last == list(bonus.groups):
            why = "the damage bonus"
        elif bonus.groups and bonus.groups[0] in groups[1:]:
            place = groups.index(bonus.groups[0], 1)
            own, why = groups[:place] + groups[place + 1 :], "the damage bonus"
        elif last == halved and (usual.get("thrown") or "throw" in name.casefold()):
            why = "half the damage bonus"
        elif "lance" in name.casefold():
            why = "a mount's damage bonus"
        elif _is_like_a_bonus(last[0]) and own == list(catalogued.groups):
            guess, why = (
                doubt,
                f"what looks like a damage bonus, though the bonus in play is {bonus}",
            )
        else:
            doubt(f"{printed} for {name} does not include a bonus of {bonus}, and is kept whole.")
            return printed.text
    written = "".join(f"{count:+}D{sides}" for count, sides in own).removeprefix("+")
    written += f"{constant:+}" if constant else ""
    guess(f"{printed} for {name} includes {why}, so its own damage is {written}.")
    return written


def _pool(groups: Groups) -> Counter[tuple[bool, int]]:
    """The dice of a roll however they are grouped, since 1D6+1D6 may be printed as 2D6."""
    pool: Counter[tuple[bool, int]] = Counter()
    for count, sides in groups:
        pool[count > 0, sides] += abs(count)
    return pool


def _is_like_a_bonus(group: tuple[int, int]) -> bool:
    return group in ((-1, 4), (1, 2), (1, 3), (1, 4)) or (group[0] > 0 and group[1] == 6)
