"""From printed figures to a character whose figures in play are the printed ones."""

from dataclasses import replace
from functools import partial
from typing import Any

from rqnb.files.characters import read_character
from rqnb.files.forms import MOST_IN_A_NAME, line_of_text
from rqnb.files.weapons import read_weapon
from rqnb.model.catalogue import weapons_of
from rqnb.model.character import Character
from rqnb.model.errors import InputError, at, listed, quoted
from rqnb.model.names import plain
from rqnb.model.state import Combatant
from rqnb.rosters.armoury import NATURAL_SR, Guess, weapon_table
from rqnb.rosters.checks import doubts
from rqnb.rosters.draft import Draft, PrintedWeapon, check_head_count
from rqnb.rosters.reading import Notes, Passage, in_play
from rqnb.rosters.words import creature_called, is_natural, is_shield

USUAL_SIDE = "foes"
LATER = 3


class Cast:
    """Those who have been read so far. `side` is for any whose text gives none."""

    def __init__(self, side: str | None) -> None:
        self.members: list[tuple[Character, Passage]] = []
        self._side = side
        self._spelling: dict[str, str] = {}

    def add(self, draft: Draft, notes: Notes) -> None:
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
        keys["attacks"] = turn = [weapon.name for weapon in pair]
        guess(f"{turn[1]} comes {LATER} SR after {turn[0]}, so it strikes with them in turn.")
    keys["weapons"] = _weapons(draft, unarmed, notes)
    if draft.species and "attacks" not in keys:
        turn = draft.known("creatures")[draft.species].get("attacks", ())
        if turn and {*map(plain, turn)} <= {
            plain(w["name"]) for w in keys["weapons"] if "attack" in w
        }:
            keys["attacks"] = turn
            guess(f"it strikes with {listed(turn)} in turn, as its kind does.")
    with at(place):
        _settle_enc(draft, keys, guess)
        return read_character(keys, draft.known)


def _one_after_another(draft: Draft, who: Combatant) -> tuple[PrintedWeapon, ...]:
    """A creature's second attack is printed at a later SR than any weapon of its would have."""
    ranks = {
        weapon.figures.get("sr"): weapon
        for weapon in reversed(draft.weapons)
        if is_natural(weapon.name) and weapon.figures.keys() >= {"attack", "damage"}
    }
    first = who.melee_sr + NATURAL_SR
    pair = tuple(ranks[str(rank)] for rank in (first, first + LATER) if str(rank) in ranks)
    return pair if len(pair) == 2 and not draft.other_edition else ()


def _weapons(draft: Draft, unarmed: Combatant, notes: Notes) -> list[dict[str, Any]]:
    guess, doubt = partial(notes.guess, draft.name), partial(notes.doubt, draft.name)
    creature = draft.species or creature_called(draft.keys.get("creature", ""), draft.known)
    natural = weapons_of(creature, draft.known) if creature else {}
    melee_sr = unarmed.melee_sr if draft.melee_sr is None else draft.melee_sr
    tables, handheld = [], []
    for printed in draft.weapons:
        place = f"{printed.place} ({draft.name[:40]})"
        with at(f"{place}: {printed.name[:40]}"):
            table = weapon_table(printed, draft, natural, unarmed.damage_bonus, melee_sr, notes)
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


def _settle_melee_sr(draft: Draft, keys: dict[str, Any], who: Combatant, guess: Guess) -> None:
    printed = draft.melee_sr
    if printed is None or printed == who.melee_sr:
        return
    if draft.other_edition or "siz_sr" in keys or printed < who.dex_sr:
        guess(f"the printed melee SR {printed} gives way to RuneQuest 3's {who.melee_sr}.")
    else:
        keys["siz_sr"] = printed - who.dex_sr
        guess(f"SR {printed} is taken as the melee SR, though DEX and SIZ give {who.melee_sr}.")


def _settle_enc(draft: Draft, keys: dict[str, Any], guess: Guess) -> None:
    """Printed fatigue and dodge have had ENC taken off, which the rules would do again."""
    who, fatigue = in_play(read_character(keys, draft.known)), draft.fatigue_after_enc
    if fatigue is not None and fatigue != who.fatigue_points:
        carried = who.enc + who.fatigue_points - fatigue
        if "enc" not in keys and carried >= 0:
            keys["enc"] = carried
            guess(f"fatigue {fatigue} is taken as after ENC, which makes ENC {carried}.")
        else:
            keys["fatigue_points"] = fatigue
        who = in_play(read_character(keys, draft.known))
    if (dodge := draft.dodge_after_enc) is not None:
        keys["dodge"] = dodge + who.enc
        if who.enc:
            guess(
                f"dodge {dodge}% is taken as after ENC {who.enc}, so it is {keys['dodge']}% before."
            )
    elif "dodge" in keys and who.enc:
        guess("dodge is taken as before ENC, as in a scenario, so ENC comes off it in play.")
