"""From a character's sheet to a combatant, with the figures that the rules derive."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rqnb.model.catalogue import catalogue
from rqnb.model.character import Character, Weapon
from rqnb.model.names import match
from rqnb.model.state import Combatant

if TYPE_CHECKING:
    from rqnb.rules.rq3.game import RuneQuest


def most_fatigue(sheet: Character, enc: int) -> int:
    """Return the fatigue points that he has when fresh."""
    return sheet.str + sheet.con - enc if sheet.fatigue_points is None else sheet.fatigue_points


def muster(rules: RuneQuest, sheet: Character, id: str, seat: int) -> Combatant:
    """The character, fresh and ready. What his sheet states outranks what is derived."""
    if sheet.mount:
        match("mount", sheet.mount, rules.__known__("creatures"))
    hit_points = sheet.hit_points or rules.total_hit_points(sheet)
    locations = {
        name: sheet.location_hp.get(name) or rules.location_hit_points(hit_points, location)
        for name, location in sheet.shape.locations.items()
    }
    # Only whole points count. The rounding first mends sums such as 0.1 + 0.2.
    enc = int(round(rules.encumbrance(sheet) if sheet.enc is None else sheet.enc, 6))
    weapons = sheet.weapons
    if sheet.shape.parts["leg"] and all(weapon.name.casefold() != "kick" for weapon in weapons):
        weapons += (Weapon(name="kick", attack=rules.kick_skill, **catalogue("weapons")["kick"]),)
    return Combatant(
        id=id,
        seat=seat,
        sheet=sheet,
        name=sheet.name,
        side=sheet.side,
        str=sheet.str,
        con=sheet.con,
        siz=sheet.siz,
        dex=sheet.dex,
        pow=sheet.pow,
        dex_sr=rules.dex_sr(sheet.dex) if sheet.dex_sr is None else sheet.dex_sr,
        siz_sr=rules.siz_sr(sheet.siz) if sheet.siz_sr is None else sheet.siz_sr,
        damage_bonus=sheet.damage_bonus or rules.damage_bonus(sheet.str + sheet.siz),
        enc=enc,
        max_hit_points=hit_points,
        max_location_hp=locations,
        hit_points=hit_points,
        location_hp=dict(locations),
        fatigue_points=most_fatigue(sheet, enc),
        magic_points=sheet.pow if sheet.magic_points is None else sheet.magic_points,
        luck=sheet.luck or 0,
        weapons=weapons,
        position=sheet.position,
        ticks=sheet.ticks,
    )
