"""A weapon's printed figures, and weapons outside a table, such as "Spear 50% 1D8+1"."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from rqnb.model.catalogue import catalogue
from rqnb.model.names import plain
from rqnb.rosters.page import Page
from rqnb.rosters.reading import Draft, Notes, PrintedWeapon
from rqnb.rosters.words import (
    CHANCE,
    DICE,
    chance,
    is_natural,
    is_shield,
    is_weapon,
    kindred_weapon,
    locations_called,
)

_ATTACK = r"attack|attk|atk|att|to hit|hit(?! (?:points|loc))|skill|chance|a"
_PARRY = r"parry|parr|par|pry|block|p"
# The labels for each role that a weapon's figure may have. "both" is attack and parry, as in 70/50.
_LABELS = {
    "both": rf"(?:{_ATTACK}) ?%? ?/ ?(?:{_PARRY})",
    "sr": r"sr|strike rank",
    "ap": r"ap/hp|aps?|hps?|hit points|armou?r points|pts|points",
    "damage": r"damage|dmg|dam",
    "enc": r"enc",
    "attack": _ATTACK,
    "parry": _PARRY,
}
LABEL = "|".join(_LABELS.values())
_PART = rf"(?:\d{{1,4}}\.\d{{1,2}}+|{CHANCE}|-{{1,3}})"
# Dice, a number or a chance, up to three of those with slashes, a rate of fire, or a mark for none.
VALUE = (
    rf"(?:{DICE}|{_PART}(?: ?/ ?{_PART}){{1,2}}(?<! )|\d/\d?(?:mr|sr)|s/mr|"
    rf"\d{{1,4}}\.\d{{1,2}}+|{CHANCE}|-{{1,3}}(?!\S)|n/a)(?![\w/]|-\d)"
)


class Item(NamedTuple):
    """One printed figure of a weapon. Its `role` is None until something tells what it is."""

    role: str | None
    value: str
    bracketed: bool = False


@lru_cache(maxsize=1_024)
def role_of(label: str | None) -> str | None:
    """Return the role that a label gives a figure, such as "parry" for "Par", if any."""
    found = (role for role, words in _LABELS.items() if re.fullmatch(words, label or "", re.I))
    return next(found, None)


def _is_dice(value: str) -> bool:
    return bool(re.match(r"\d*d\d", value, re.I))


def fits(role: str | None, value: str) -> bool:
    """Return whether a value has the right form for a role: dice for damage, and no % on an SR."""
    if role is None or not any(letter.isdigit() for letter in value):
        return True
    if role in ("sr", "ap", "enc") and "%" in value:
        return False
    return _is_dice(value) == (role == "damage")


def figures_of(items: Iterable[Item]) -> dict[str, Any]:
    """Return the items under a weapon's keys, leaving out any that are blank."""
    figures: dict[str, Any] = {}
    for role, value, _ in items:
        parts = [part.strip() for part in value.split("/")]
        if role == "damage":
            if any(letter.isdigit() for letter in value):
                figures[role] = value
        elif role in ("both", "attack", "parry"):
            uses = ("parry",) if role == "parry" else ("attack", "parry")
            for use, part in zip(uses, parts, strict=False):
                if re.match(r"-?\d", part):
                    # A fraction is left for the sheet's reader to refuse.
                    figures[use] = part if "." in part else chance(part)
        elif role and (number := re.match(r"\+?\d+(?:\.\d+)?", parts[0])):
            figures[role] = number[0]
    return figures


# One figure after a weapon's name: a separator, then a `value` with its `label` before it or
# `after` it or with none. A shield's `points` may stand between the two: "Parry (12) 40%".
_ITEM = re.compile(
    r"(?:[ ,:(]{0,3}|; (?=(?:attack|parry|damage|sr|ap)\b)|"
    r"[ ,]?\n(?=(?:attack|parry|damage)\b|\d{1,3}%))"
    rf"(?:(?P<label>{LABEL})(?![a-z]) ?[%.]?[ :=]{{0,2}}\n?"
    r"(?:\((?:ap ?)?(?P<points>\d\d?)(?: ?(?:ap|pts?\.?))?\) ?(?=\d{1,3}%|\d\d\b))?\(?)?"
    rf"(?P<value>{VALUE})\)?"
    r"(?: (?P<after>attack\b(?= \d{1,3}% parry(?! ?:? ?\d))|"
    rf"(?:{LABEL})\b(?![ :=%(\n]{{0,3}}[\d-])))?\)?",
    re.I,
)
# A word of a weapon's name, which is no label and no joining word.
_WORD = rf"(?!(?:{LABEL}|and|with|or|at)\b(?![’'-]))(?:[12]-?h\b|[^\W\d_][\w'’-]{{0,29}}+(?<!-)|&)"
# A remark may hold a number, as "(with Bladesharp 4)" does, if it is no figure of the weapon's.
_REMARK = rf"(?:(?!\b(?:{LABEL})\b|\dd\d)[^%()\n]){{0,40}}(?=\)[ :]{{1,2}}(?:\d|{LABEL}))"
# Up to five such words, and perhaps an `aside` in brackets.
_NAME = re.compile(
    rf"(?<![\w'’-])(?P<name>{_WORD}(?: {_WORD}){{0,4}}+|attacks?(?= \d{{1,3}}%?:))"
    rf"(?P<aside> ?\((?:[12]h|[^\W\d][^\d()\n]{{0,40}}|(?=[^\W\d]){_REMARK})\))?"
    r"\*?(?: at(?= \d)| -(?= \D|\s\d{1,3}%))?",
    re.I,
)
# Words of a skill or a spell that may be named after a weapon, as "Craft Spear" is.
_NO_WEAPON = re.compile(r"\b(?:spirit|magic$|spells?|craft|lore|make|repair|bonus|poison)\b", re.I)
# Words of a skill that serves several weapons, as "Melee 55%" does.
_FOR_SEVERAL = re.compile(
    r"\b(?:weapons?|attacks?|combat|melee|fighting|style|brawl(?:ing)?|unarmed)\b", re.I
)
_FOR_THOSE_BEFORE = re.compile(r"both|each|all", re.I)
_JOINED = re.compile(r" ?(?:and|or|/|,) ?", re.I)
_UNUSED = "has no label, and is not used."
LOWEST_BARE_CHANCE = 13
"""A number below this without a percent sign is more likely a strike rank or a spell's points."""


class Mention(NamedTuple):
    """A name in the text that may be a weapon's, with the figures that follow it."""

    name: str
    figures: dict[str, Any]
    guesses: list[str]
    start: int
    end: int


def figures_after(name: str, text: str, start: int) -> tuple[dict[str, Any], int, list[str]]:
    """Return the figures that follow a weapon's name, where they end, and what was guessed."""
    items: list[Item] = []
    while len(items) < 10 and (found := _ITEM.match(text, start)):
        role = role_of(found["label"] or found["after"])
        if not fits(role, found["value"]) or (role and role in (one.role for one in items)):
            break
        if found["points"]:
            items.append(Item("ap", found["points"]))
        items.append(Item(role, found["value"], "(" in found[0]))
        start = found.end("value") if found["label"] and found["after"] else found.end()
    guesses: list[str] = []
    return figures_of(_with_roles(name, items, guesses)), start, guesses


def _with_roles(name: str, items: Sequence[Item], guesses: list[str]) -> Iterator[Item]:
    """Give each unlabelled value the role that its form and its place in the row suggest."""
    told = {item.role for item in items}
    chances = [use for use in ("attack", "parry") if use not in told and "both" not in told]
    bare = [item for item in items if not item.role and not _is_dice(item.value)]
    # Once chances are known by their % or their label, a plain number is something else.
    marked = any("%" in item.value for item in bare) or "attack" not in chances
    for item in items:
        role, value = item.role, item.value
        if role is None and _is_dice(value):
            role = "damage"
        elif role is None:
            small = all(int(n) < LOWEST_BARE_CHANCE for n in re.findall(r"\d+", value))
            if item.bracketed and _are_success_levels(value, items):
                continue
            if item.bracketed and "%" not in value and (marked or len(bare) > 1):
                if not _could_be_ap(name, value):
                    # Before the chance, it is the skill's base.
                    if item is not items[0]:
                        guesses.append(f"({value}) after {name} {_UNUSED}")
                    continue
                role = "ap"
            elif small and "%" not in value and value[0] != "-" and "sr" not in told:
                role = "sr" if "attack" in chances else "ap"
            elif chances and ("%" in value or value[0] == "-" or not marked):
                role = chances.pop(0)
                if "/" in value:
                    chances = []
            else:
                role = "ap"
            if role in told or not fits(role, value):
                guesses.append(f"{value} after {name} {_UNUSED}")
                continue
            if role in ("sr", "ap") and value[0] != "-":
                guesses.append(f"{value} after {name} is taken as its {role.upper()}.")
            others = (one for one in items if one is not item and one.role != "ap")
            is_lone = all(one.bracketed and one.value.isdigit() for one in others)
            if role == "attack" and "/" not in value and is_lone and is_shield(name):
                role = "parry"
                guesses.append(f"the one chance for {name} is taken as its parry.")
        elif role == "attack" and "/" in value:
            chances = []
        told.add(role)
        yield Item(role, value)


def _could_be_ap(name: str, value: str) -> bool:
    """Return whether a number is near the armour points that such a weapon has."""
    usual = catalogue("weapons").get(kindred_weapon(name) or "")
    points = re.match(r"\d+", value)
    if is_natural(name) or not points:
        return False
    return usual is None or usual.get("ap", 0) * 0.75 <= int(points[0]) <= usual.get("ap", 0) * 1.34


def _are_success_levels(value: str, items: Sequence[Item]) -> bool:
    """Return whether a pair is a chance's half and fifth, or its special and critical."""
    numbers = sorted(map(int, re.findall(r"\d+", value)), reverse=True)
    skills = (chance(one.value) for one in items if re.fullmatch(r"\d+%?", one.value))
    return len(numbers) == 2 and any(
        all(abs(skill / share - number) <= 1 for share, number in zip(shares, numbers, strict=True))
        for skill in skills
        for shares in ((2, 5), (5, 20))
    )


def _chances(figures: dict[str, Any]) -> dict[str, Any]:
    return {use: figures[use] for use in ("attack", "parry") if use in figures}


def _mentions(page: Page) -> Iterator[Mention]:
    place = 0
    while found := _NAME.search(page.text, place):
        name = found["name"] + (found["aside"] or "")
        figures, place, guesses = figures_after(name, page.text, found.end())
        if figures and page.text[place : place + 8].lower() == " (melee)":
            name, place = name + " (melee)", place + 8
        yield Mention(name, figures, guesses, found.start(), place)


def _with_shared_chances(page: Page, draft: Draft) -> Iterator[Mention]:
    """Yield the page's weapons, giving each any chance that is printed once for several.

    Such are "Melee 55%: Bite 1D8, Claw 1D4" and "Sword and Shield 60%".
    """
    heading: Mention | None = None  # a chance for the weapons that follow it
    waiting: list[Mention] = []  # weapons whose chance may still follow
    done = 0
    for one in _mentions(page):
        between, done = page.text[done : one.start], one.end
        skills = _chances(one.figures)
        is_a_weapon = is_weapon(one.name, draft.known) or "damage" in one.figures
        if not re.fullmatch(r"[\s,:;()/-]{0,6}(?:(?:and|or) )?", between):
            heading, waiting = None, []
        if skills and not is_a_weapon and _FOR_SEVERAL.search(one.name):
            named = re.split(r"[(),]| and | & ", one.name.partition("(")[2])
            inside = (name.strip() for name in named if is_weapon(name.strip(), draft.known))
            yield from (
                _with_chance_of(one._replace(name=name, figures={}), one) for name in inside
            )
            heading, waiting = one, []
        elif skills:
            is_joined = is_a_weapon and _JOINED.fullmatch(between) and "," not in between
            if is_joined and waiting and is_shield(one.name) and "damage" in one.figures:
                # The damage after "Spear and Shield" is the spear's.
                yield _with_chance_of(waiting[-1]._replace(figures=one.figures), one)
                one = _with_chance_of(one._replace(figures={}), one)._replace(guesses=[])
            elif is_joined or _FOR_THOSE_BEFORE.fullmatch(one.name):
                yield from (_with_chance_of(other, one) for other in waiting)
            heading, waiting = None, []
            yield one
        elif is_a_weapon and heading:
            yield _with_chance_of(one._replace(start=heading.start), heading)
        elif is_a_weapon:
            waiting = [*waiting[-9:], one]
            if "damage" in one.figures:
                yield one
        else:
            heading, waiting = None, []


def _with_chance_of(weapon: Mention, other: Mention) -> Mention:
    """Return the weapon with the chance that is printed for `other`. A shield only parries."""
    skills = _chances(other.figures)
    if is_shield(weapon.name):
        skills = {"parry": skills.get("parry", skills.get("attack"))}
    if is_shield(other.name) and "attack" not in other.figures:
        skills["attack"] = skills.pop("parry")
    guess = f"{weapon.name} has the chance that is printed for {other.name}."
    return weapon._replace(
        figures=weapon.figures | skills,
        guesses=[*weapon.guesses, guess],
        end=max(weapon.end, other.end),
    )


def take_loose_weapons(page: Page, draft: Draft, notes: Notes) -> None:
    """Read the weapons that are not in a table into the draft.

    A weapon's own line or row outranks its mention in a list of skills or in a sentence.
    """
    spans: list[tuple[int, int]] = []
    found = [one for one in _with_shared_chances(page, draft) if _is_his(one, page, draft)]
    damage = {plain(one.name): one for one in found if not _chances(one.figures)}
    found = [one for one in found if _chances(one.figures)]
    in_tables = list(draft.weapons)
    for one in sorted(found, key=lambda one: page.section(one.start) != "figures"):
        if apart := damage.pop(plain(one.name), None):
            one = one._replace(figures=apart.figures | one.figures)
            spans.append((apart.start, apart.end))
        rivals = in_tables if page.section(one.start) == "figures" else draft.weapons
        _take(one, [held for held in rivals if _are_alike(held.name, one.name)], page, draft, notes)
        spans.append((one.start, one.end))
    page.blank(spans)


def _take(one: Mention, held: list[PrintedWeapon], page: Page, draft: Draft, notes: Notes) -> None:
    """Add a weapon to the draft, unless it is only another mention of one of those `held`."""
    section, place = page.section(one.start), page.place(one.start)
    skills = set(_chances(one.figures).values()) - {None}
    if any(weapon.figures.get(use) in skills for weapon in held for use in ("attack", "parry")):
        return
    if held and section != "figures" and "attack" in one.figures:
        notes.doubt(draft.name, f"{one.name} has another chance on {place}, which is not used.")
        return
    if section == "skills" and page.whole.startswith(f"{one.name} (", one.start):
        # Among skills, a number in brackets is the base chance.
        one.figures.pop("ap", None)
        one = one._replace(guesses=[guess for guess in one.guesses if "its AP" not in guess])
    has_namesake = any(plain(other.name) == plain(one.name) for other in draft.weapons)
    count = len(draft.weapons)
    draft.arm(PrintedWeapon(one.name, place, one.figures))
    if has_namesake and len(draft.weapons) > count:
        notes.doubt(draft.name, f"{one.name} is there twice.")
    for guess in one.guesses:
        say = notes.doubt if guess.endswith(_UNUSED) else notes.guess
        say(draft.name, guess)
    if section in ("prose", "another's"):
        notes.doubt(draft.name, f"{one.name} is taken from a sentence, and may be another's.")


def _are_alike(held: str, name: str) -> bool:
    return plain(held) == plain(name) or (kindred_weapon(held) or held) == kindred_weapon(name)


def _is_his(one: Mention, page: Page, draft: Draft) -> bool:
    """Return whether a mention is of the combatant's weapon, not of a skill, spell or location."""
    section = page.section(one.start)
    if _NO_WEAPON.search(one.name) or (section == "another's" and page.before(one.start)):
        return False
    is_spell = plain(one.name) in map(plain, draft.known("spells"))
    if is_spell and not is_weapon(one.name, draft.known):
        return False
    if "damage" in one.figures:
        return True
    if locations_called(one.name) and not is_natural(one.name):
        return False
    if section in ("runes", "spells") and page.before(one.start):
        return False
    # One of an unknown name and no damage is likelier to be a skill, or a date.
    is_chance = re.fullmatch(r"\d{1,3}", str(one.figures.get("attack", 0)))
    has_more = len(one.figures.keys() - {"ap"}) > 1
    return is_weapon(one.name, draft.known) or bool(section == "figures" and is_chance and has_more)
