"""A sheet checks itself: what does not add up, and what is unread but looks as if it counts."""

import re
from collections.abc import Iterator
from dataclasses import replace

from rqnb.model.catalogue import catalogue
from rqnb.model.character import Character, Weapon
from rqnb.model.dice import dice
from rqnb.model.errors import listed, quoted
from rqnb.rosters.headings import CHARACTERISTIC
from rqnb.rosters.page import TAKEN, Page
from rqnb.rosters.reading import Draft, in_play
from rqnb.rosters.words import LOCATION, is_natural, is_weapon, same_weapon

LOWEST_SKILL, HIGHEST_SKILL = 5, 200
# The most that is usual: for a humanoid, and for anything else.
MOST_MOVE, MOST_ARMOUR, MOST_SCORE = (6, 15), (12, 25), (40, 200)

_UNREAD = re.compile(
    rf"\d{{1,3}} ?%[^{TAKEN}\n,;]{{0,20}}\dd\d|\dd\d[^{TAKEN}\n,;]{{0,20}}\d ?%|"
    rf"\b(?:{LOCATION})\b[^{TAKEN}\n,;a-z]{{0,20}}\d ?/ ?\d|"
    rf"(?m:^)[\d -]{{0,12}}(?:{LOCATION})[ :(]{{1,3}}\d|"
    rf"\b(?:{LOCATION}) (?:and|&) {TAKEN}|\d[ -](?:points?|pts?) (?:of )?(?:skin|hide|armou?r)\b|"
    r"\bmov(?:e|ement)?:? (?!quiet|silent)[a-z]{3,9}[ -]\d|"
    r"\b(?:parry|dodge|hit points|hp|move|str|con|siz|dex|pow)\b[ :=(]{0,3}\d",
    re.I,
)
_WITH_A_NUMBER = re.compile(
    rf"((?:[^\W\d]{{1,20}} ){{0,2}}[^\W\d]{{1,20}})(?: ?[(\[][^()\n]{{0,40}}[)\]])?"
    rf"[ :(+-]{{1,9}}\d[^{TAKEN}\n,;]{{0,30}}"
)


_FURTHER_SCORE = re.compile(r"[ ,/]{1,3}(\d{1,3})(?![\w%-])")


def further_scores(page: Page) -> Iterator[str]:
    """Call this last, since a number after a characteristic may start a location's row."""
    for found in CHARACTERISTIC.finditer(page.whole):
        more = _FURTHER_SCORE.match(page.text, found.end())
        score = int(found["score"] or found["mean"] or 0)
        # Some sheets print the score twice, or its roll of five times as much.
        if more and page.text[found.start()] == TAKEN and int(more[1]) not in (score, score * 5):
            yield (
                f"of {quoted(found[0] + more[0])}, the first number is used. If the columns are "
                "several combatants, give each a block, or a row of a spreadsheet."
            )
            return


def unread(page: Page, draft: Draft) -> Iterator[str]:
    found = page.find(_UNREAD, "figures")
    found += [
        one
        for one in page.find(_WITH_A_NUMBER, "figures", "skills")
        if is_weapon(one[1], draft.known)
    ]
    starts = {page.starts[page.index(one.start())] for one in found}
    for start in sorted(starts)[:3]:
        left = page.text[start : start + 400].partition("\n")[0].replace(TAKEN, " ")
        said = " ".join(left.split()).strip(" ,;.")
        yield f"{quoted(said)} on {page.place(start)} is not read, and looks as if it counts."


def _derived(sheet: Character) -> Character:
    """With only what the characteristics give."""
    return replace(sheet, hit_points=None, dex_sr=None, siz_sr=None, damage_bonus=None)


def doubts(sheet: Character, other_edition: bool) -> Iterator[str]:
    who, usual = in_play(sheet), in_play(_derived(sheet))
    is_beast = sheet.body != "humanoid" or any(is_natural(one.name) for one in sheet.weapons)
    # Other editions work out hit points in other ways, which come to nearly the same.
    slack = max(4, usual.hit_points // 3) if other_edition else 1
    if abs(who.hit_points - usual.hit_points) > slack:
        yield f"hit points are {who.hit_points}, but CON and SIZ give {usual.hit_points}."
    shares = in_play(replace(sheet, location_hp={})).location_hp
    slack = max(1, who.hit_points // 10)
    if odd := [at for at, points in sheet.location_hp.items() if abs(points - shares[at]) > slack]:
        yield (
            f"the {odd[0]} has {sheet.location_hp[odd[0]]} hit points, but a total of "
            f"{who.hit_points} gives {shares[odd[0]]}."
            + f" So too for {len(odd) - 1} more."
            * (len(odd) > 1)
        )
    for key in ("dex", "siz"):
        printed, due = getattr(who, f"{key}_sr"), getattr(usual, f"{key}_sr")
        if printed != due:
            label = key.upper()
            yield f"{label} SR is {printed}, but {label} {getattr(who, key)} gives {due}."
    if abs(_mean(who.damage_bonus) - _mean(usual.damage_bonus)) > (1.5 if other_edition else 0):
        yield f"the damage bonus is {who.damage_bonus}, but STR and SIZ give {usual.damage_bonus}."
    if sheet.move > MOST_MOVE[is_beast] or not (sheet.move or is_beast):
        yield f"Move is {sheet.move:g} metres a strike rank, where a human's is 3 and a horse's 10."
    if (thickest := max(sheet.armour.values(), default=0)) > MOST_ARMOUR[sheet.body != "humanoid"]:
        yield f"armour of {thickest} is far more than plate's 8."
    for key in ("str", "con", "siz", "dex", "pow"):
        if getattr(sheet, key) > MOST_SCORE[is_beast]:
            yield f"{key.upper()} {getattr(sheet, key)} is very high."
    if who.fatigue_points > sheet.str + sheet.con:
        yield f"fatigue is {who.fatigue_points}, but STR and CON give {sheet.str + sheet.con}."
    if (sheet.dodge or 0) > HIGHEST_SKILL:
        yield f"a dodge of {sheet.dodge}% is unlikely."
    for weapon in sheet.weapons:
        if odd := list(_odd_figures(weapon, other_edition)):
            yield f"{weapon.name} has {listed(odd)}."


def _odd_figures(weapon: Weapon, other_edition: bool) -> Iterator[str]:
    for use, skill in (("an attack", weapon.attack), ("a parry", weapon.parry)):
        if skill is not None and not LOWEST_SKILL <= skill <= HIGHEST_SKILL:
            yield f"{use} of {skill}%"
    usual = catalogue("weapons").get(same_weapon(weapon.name) or "")
    # The catalogue's figures for a javelin say nothing of one that is kept in the hand.
    if usual and (usual.get("kind") != "missile" or weapon.kind == "missile"):
        if abs(_mean(weapon.damage) - _mean(usual["damage"])) > 2:
            yield f"damage of {weapon.damage}, where the catalogue's is {usual['damage']}"
        # A weapon in another edition has hit points, and more of them.
        most = usual.get("ap", 0) * (3 if other_edition else 1.5)
        if weapon.kind in ("melee", "shield") and not usual.get("ap", 0) / 2 <= weapon.ap <= most:
            yield f"{weapon.ap} AP, where the catalogue's has {usual.get('ap', 0)}"


def _mean(text: str) -> float:
    return (dice(text).lowest + dice(text).highest) / 2
