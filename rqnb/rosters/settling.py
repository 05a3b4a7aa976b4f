"""Turning a draft into a character whose figures in play are the printed ones.

Books print totals. So the damage bonus comes off a weapon's damage, its owner's SR comes off its
SR, and ENC goes back on to fatigue and dodge.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from rqnb.files.characters import USUAL_AP, USUAL_WEAPON_SR, read_character, read_weapon
from rqnb.files.forms import MOST_IN_A_NAME, line_of_text
from rqnb.model.catalogue import catalogue, weapons_of
from rqnb.model.character import Character
from rqnb.model.dice import Dice, dice, whole_number
from rqnb.model.errors import InputError, at, listed, quoted
from rqnb.model.names import plain
from rqnb.model.state import Combatant
from rqnb.model.values import Rows
from rqnb.rosters.checks import doubts
from rqnb.rosters.reading import (
    Draft,
    Notes,
    Passage,
    PrintedWeapon,
    TooMany,
    check_head_count,
    in_play,
)
from rqnb.rosters.words import (
    added_weapon,
    creature_called,
    is_natural,
    is_shield,
    kindred_weapon,
    mistyped_weapon,
    same_weapon,
)

Say = Callable[[str], None]
"""A function that notes a sentence about the combatant in hand, as a guess or as a doubt."""

USUAL_SIDE = "foes"
SECOND_ATTACK_DELAY = 3


class Cast:
    """The characters who have been read so far. `side` is for any whose text gives none."""

    def __init__(self, side: str | None) -> None:
        self.members: list[tuple[Character, Passage]] = []
        self.errors: list[InputError] = []
        self._side = side
        self._spelling: dict[str, str] = {}

    def try_to_add(self, read: Callable[[Notes], Draft], notes: Notes) -> Draft | None:
        """Add the characters of the draft that `read` gives, and return that draft.

        If it is faulty, keep the error, note only that it is left out, and return None.
        """
        own_notes = Notes()
        try:
            draft = read(own_notes)
            self._add(draft, own_notes)
        except TooMany:
            raise
        except InputError as error:
            self.errors.append(error)
            notes.doubt("Left out", str(error))
            return None
        notes.take_in(own_notes)
        return draft

    def _add(self, draft: Draft, notes: Notes) -> None:
        check_head_count(len(self.members) + draft.count, draft.place)
        guess = partial(notes.guess, draft.name)
        if "side" not in draft.keys and not self._side:
            guess(f"no side is given, so it is {USUAL_SIDE!r}.")
        typed = draft.keys.get("side") or self._side or USUAL_SIDE
        # A scenario refuses two sides that differ only in spelling.
        draft.keys["side"] = self._spelling.setdefault(plain(typed), typed)
        if draft.keys["side"] != typed:
            guess(f"the side {quoted(typed)} is taken to be {quoted(draft.keys['side'])}.")
        sheet = _character(draft, notes)
        for doubt in doubts(sheet, draft.other_edition):
            notes.doubt(draft.name, doubt)
        ids = {one.id for one, _ in self.members}
        copies = _copies(draft, sheet)
        for character in copies:
            if character.id and character.id in ids:
                raise InputError(f"{draft.place}: two combatants have the id {character.id!r}.")
        self.members += [(character, draft.passage) for character in copies]


def _copies(draft: Draft, one: Character) -> list[Character]:
    """Return as many of the character as the draft counts, numbered if there are several."""
    if draft.count == 1:
        return [one]
    if draft.count < 1:
        raise InputError(f"{draft.place}: the count should be 1 or more, not {draft.count}.")
    with at(draft.place):
        line_of_text(f"{one.name} {draft.count}", MOST_IN_A_NAME)
    return [
        replace(one, name=f"{one.name} {n}", id=one.id and f"{one.id}{n}")
        for n in range(1, draft.count + 1)
    ]


def _character(draft: Draft, notes: Notes) -> Character:
    """Return the character whose figures in play are those that the draft has in print."""
    guess, place = partial(notes.guess, draft.name), f"{draft.place} ({draft.name[:40]})"
    keys: dict[str, Any] = {"name": draft.name} | draft.keys
    if draft.other_edition:
        # Its strike ranks are on another scale.
        keys = {key: value for key, value in keys.items() if key not in ("dex_sr", "siz_sr")}
    if draft.species:
        keys["tags"] = draft.known("creatures")[draft.species].get("tags", ())
    with at(place):
        unarmed = in_play(read_character(keys | {"attacks": None}, draft.known))
    if "pow" not in keys and "creature" not in keys:
        guess(f"no POW is given, so it is {unarmed.pow}.")
    _settle_melee_sr(draft, keys, unarmed, guess)
    if "attacks" not in keys and (pair := _one_after_another(draft, unarmed)):
        pair[1].figures["sr"] = pair[0].figures["sr"]
        first, second = (weapon.name for weapon in pair)
        keys["attacks"] = [first, second]
        guess(
            f"{second} comes {SECOND_ATTACK_DELAY} SR after {first}, "
            "so it strikes with them in turn."
        )
    keys["weapons"] = _weapons(draft, unarmed, notes)
    if draft.species and "attacks" not in keys:
        turn = draft.known("creatures")[draft.species].get("attacks", ())
        attacking = {plain(weapon["name"]) for weapon in keys["weapons"] if "attack" in weapon}
        if turn and all(plain(name) in attacking for name in turn):
            keys["attacks"] = turn
            guess(f"it strikes with {listed(turn)} in turn, as its kind does.")
    with at(place):
        _settle_enc(draft, keys, guess)
        return read_character(keys, draft.known)


def _one_after_another(draft: Draft, who: Combatant) -> tuple[PrintedWeapon, ...]:
    """Return two natural weapons if their printed SRs show that one follows the other."""
    ranks = {
        weapon.figures.get("sr"): weapon
        for weapon in reversed(draft.weapons)
        if is_natural(weapon.name) and weapon.figures.keys() >= {"attack", "damage"}
    }
    first = who.melee_sr + NATURAL_SR
    pair = tuple(
        ranks[str(rank)] for rank in (first, first + SECOND_ATTACK_DELAY) if str(rank) in ranks
    )
    return pair if len(pair) == 2 and not draft.other_edition else ()


def _weapons(draft: Draft, unarmed: Combatant, notes: Notes) -> list[dict[str, Any]]:
    """Return a scenario's table for each of the draft's weapons, or else for its creature's."""
    guess, doubt = partial(notes.guess, draft.name), partial(notes.doubt, draft.name)
    creature = draft.species or creature_called(draft.keys.get("creature", ""), draft.known)
    natural = weapons_of(creature, draft.known) if creature else {}
    melee_sr = unarmed.melee_sr if draft.melee_sr is None else draft.melee_sr
    tables, handheld = [], []
    for printed in draft.weapons:
        place = f"{printed.place} ({draft.name[:40]})"
        with at(f"{place}: {printed.name[:40]}"):
            table = settle_weapon(printed, draft, natural, unarmed.damage_bonus, melee_sr, notes)
            if table and read_weapon(table, draft.known).get("kind") not in ("missile", "natural"):
                handheld.append(table)
        if table:
            tables.append(table)
        else:
            said = ", ".join(f"{key} {value}" for key, value in printed.figures.items())
            notes.skip(place, f"{printed.name}, {said}: its damage is not known")
            doubt(f"{printed.name} is left out, since its damage is not known.")
    if draft.other_edition and all("parry" not in t or is_shield(t["name"]) for t in handheld):
        say = doubt if any("parry" in table for table in handheld) else guess
        for table in handheld:
            if "attack" in table and "parry" not in table:
                table["parry"] = table["attack"]
                say("a weapon's one skill both attacks and parries, as in RuneQuest Glorantha.")
    if draft.species and natural and not tables:
        doubt(f"no weapon was read, so it has the usual {listed(natural)} of its kind.")
        return [{"name": name, "own": True} | figures for name, figures in natural.items()]
    if not (natural and not tables) and not any("attack" in table for table in tables):
        doubt("no weapon with an attack chance was read.")
    return tables


def _settle_melee_sr(draft: Draft, keys: dict[str, Any], who: Combatant, guess: Say) -> None:
    """Set SIZ SR so that the melee SR is the printed one, where that can be done."""
    printed = draft.melee_sr
    if printed is None or printed == who.melee_sr:
        return
    if draft.other_edition or "siz_sr" in keys or printed < who.dex_sr:
        guess(f"the printed melee SR {printed} gives way to RuneQuest 3's {who.melee_sr}.")
    else:
        keys["siz_sr"] = printed - who.dex_sr
        guess(f"SR {printed} is taken as the melee SR, though DEX and SIZ give {who.melee_sr}.")


def _settle_enc(draft: Draft, keys: dict[str, Any], guess: Say) -> None:
    """Put ENC back on printed fatigue and dodge, since the rules will take it off again."""
    who, fatigue = in_play(read_character(keys, draft.known)), draft.fatigue_after_enc
    if fatigue is not None and fatigue != who.fatigue_points:
        carried = who.enc + who.fatigue_points - fatigue
        if "enc" not in keys and carried >= 0:
            keys["enc"] = carried
            guess(f"fatigue {fatigue} is taken as after ENC, which makes ENC {carried}.")
        else:
            keys["fatigue_points"] = fatigue
        who = in_play(read_character(keys, draft.known))
    dodge = draft.dodge_after_enc
    if dodge is not None:
        keys["dodge"] = dodge + who.enc
        if who.enc:
            guess(
                f"dodge {dodge}% is taken as after ENC {who.enc}, so it is {keys['dodge']}% before."
            )
    elif "dodge" in keys and who.enc:
        guess("dodge is taken as before ENC, as in a scenario, so ENC comes off it in play.")


SLOWEST_WEAPON_SR = 4
NATURAL_SR = 3
# Words which say that a missile is used as a hand weapon: "Javelin (melee)".
_IN_HAND = re.compile(r"\b(?:m[eê]l[eé]e|thrust(?:ing)?|stab(?:bing)?|held|in hand|close)\b", re.I)
# What a missile is like when it is kept in the hand.
_HELD = {"javelin": "short spear", "thrown axe": "hatchet", "throwing knife": "dagger"}
# A bonus that ends a weapon's damage and cannot be mistaken: "+DB", "+½ DB", "+1D4/2".
_NAMED_BONUS = re.compile(
    r"\+ ?(?:(?:½ ?|1/2 ?|half )?(?:db|damage bonus|bonus)(?:/2)?|\d?d\d/2)$", re.I
)


def settle_weapon(
    printed: PrintedWeapon, draft: Draft, natural: Rows, bonus: str, melee_sr: int, notes: Notes
) -> dict[str, Any] | None:
    """Return a scenario's table for a printed weapon, or None if its damage cannot be known.

    `natural` are his creature's weapons, and `melee_sr` is what a printed total would include.
    """
    name = printed.name
    table = {"name": name} | printed.figures
    guess, doubt = partial(notes.guess, draft.name), partial(notes.doubt, draft.name)
    word = plain(name).removesuffix("s")
    inborn = next((natural[one] for one in natural if plain(one) in (word, plain(name))), None)
    like = _catalogue_model(printed, draft, bool(inborn), notes)
    usual: dict[str, Any] = {"sr": NATURAL_SR if is_natural(name) else USUAL_WEAPON_SR}
    if inborn:
        usual = {key: value for key, value in inborn.items() if key not in ("attack", "parry")}
        # Written so, the creature's own figures are not taken for totals below.
        as_own = {"damage": usual["damage"] + "+DB", "sr": f"+{usual['sr']}"}
        table = usual | as_own | table | {"own": True}
    elif like:
        table["like"] = like
        usual = draft.known("weapons")[like]
    elif "damage" not in table:
        return None
    elif is_natural(name):
        table = {"kind": "natural", "arm": "none"} | table
        limbs = catalogue("weapons").get(word, {}).get("limbs", ())
        if limbs and draft.keys.get("body", "humanoid") != "humanoid":
            table.setdefault("limbs", limbs)

    is_missile = (usual | table).get("kind") == "missile"
    is_thrown = re.search(r"\bthrow(?:n|ing)\b", name, re.I) and not _IN_HAND.search(name)
    if is_thrown and not is_missile and "kind" not in table:
        is_missile = True
        javelin = catalogue("weapons")["javelin"]
        table |= {key: javelin[key] for key in ("kind", "range", "rounds_per_shot", "thrown")}
        guess(f"{name} is thrown, with a javelin's range and rate.")

    if "damage" in table:
        with at("damage"):
            table["damage"] = own_damage(name, table["damage"], usual, dice(bonus), guess, doubt)
    if is_missile:
        if table.pop("sr", None) is not None:
            guess(f"the SR printed for {name} is not used, since shots are timed from DEX SR.")
    elif str(table.get("sr")).startswith("+"):
        table["sr"] = table["sr"][1:]
    elif "sr" in table:
        with at("sr"):
            total = whole_number(table["sr"])
        if draft.other_edition and like:
            table["sr"] = usual["sr"]
            guess("strike ranks are another edition's, so each weapon has the catalogue's.")
        else:
            say = guess if draft.other_edition else doubt
            table["sr"] = own_sr(name, total, melee_sr, usual["sr"], guess, say)
    elif not like:
        table["sr"] = usual["sr"]
        guess(f"no SR is given for {name}, so it is {table['sr']}.")
    if "parry" in table and "ap" not in table and not like:
        guess(f"no AP is given for {name}, so it has {USUAL_AP}.")
    return table


def _catalogue_model(
    printed: PrintedWeapon, draft: Draft, is_inborn: bool, notes: Notes
) -> str | None:
    """Return the catalogue's weapon that supplies the figures which are not printed, if any."""
    name, say = printed.name, notes.guess
    exact = same_weapon(name) or added_weapon(name, draft.known)
    kin = exact or kindred_weapon(name) or ""
    if _IN_HAND.search(name) and draft.known("weapons").get(kin, {}).get("kind") == "missile":
        like = _HELD.get(kin)
        if "damage" not in printed.figures:
            say = notes.doubt
    elif exact or is_inborn:
        return exact
    else:
        like = kin or mistyped_weapon(name)
    if like:
        say(
            draft.name,
            f"{name} takes the figures that are not printed from the catalogue's {like}.",
        )
    return like


def own_sr(name: str, printed: int, melee_sr: int, usual: int, guess: Say, doubt: Say) -> int:
    """Return a weapon's own SR, from a printed one that may include its owner's melee SR.

    Of the two readings, it takes the one nearer to `usual`, the SR that such a weapon has.
    """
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


def own_damage(
    name: str, text: str, usual: dict[str, Any], bonus: Dice, guess: Say, doubt: Say
) -> str:
    """Return a weapon's printed damage without any damage bonus that it includes.

    `usual` has the catalogue's figures for such a weapon, and `bonus` is its owner's.
    """
    text, is_bonus_named = _NAMED_BONUS.subn("", text.strip())
    printed = dice(text)
    groups = list(printed.groups)
    if is_bonus_named or not groups:
        return printed.text
    catalogued = list(dice(usual.get("damage", "0")).groups)
    added = list(bonus.groups)
    halved = [(count, sides // 2) for count, sides in added]
    own, last = groups[:-1], groups[-1]
    say = guess
    if added and "damage" in usual and _pool(groups) == _pool(catalogued + added):
        own, why = catalogued, "the damage bonus"
    elif len(groups) == 1:
        if added and "damage" not in usual:
            guess(f"{printed} for {name} is taken as its damage before the bonus.")
        return printed.text
    elif [last] == added:
        why = "the damage bonus"
    elif added and added[0] in groups[1:]:
        place = groups.index(added[0], 1)
        own, why = groups[:place] + groups[place + 1 :], "the damage bonus"
    elif [last] == halved and (usual.get("thrown") or "throw" in name.casefold()):
        why = "half the damage bonus"
    elif "lance" in name.casefold():
        why = "a mount's damage bonus"
    elif _is_like_a_bonus(last) and own == catalogued:
        say = doubt
        why = f"what looks like a damage bonus, though the bonus in play is {bonus}"
    else:
        doubt(f"{printed} for {name} does not include a bonus of {bonus}, and is kept whole.")
        return printed.text
    written = "".join(f"{count:+}D{sides}" for count, sides in own).removeprefix("+")
    if printed.constant:
        written += f"{printed.constant:+}"
    say(f"{printed} for {name} includes {why}, so its own damage is {written}.")
    return written


def _pool(groups: Sequence[tuple[int, int]]) -> Counter[tuple[bool, int]]:
    """Count a roll's dice by sign and sides, since 1D6+1D6 may be printed as 2D6."""
    pool: Counter[tuple[bool, int]] = Counter()
    for count, sides in groups:
        pool[count > 0, sides] += abs(count)
    return pool


def _is_like_a_bonus(group: tuple[int, int]) -> bool:
    return group in ((-1, 4), (1, 2), (1, 3), (1, 4)) or (group[0] > 0 and group[1] == 6)
