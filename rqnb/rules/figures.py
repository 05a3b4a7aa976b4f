"""The figures that RuneQuest 3 derives from a character's sheet."""

from math import ceil

from rqnb.engine.options import Option
from rqnb.model.catalogue import Location, body, catalogue
from rqnb.model.character import Character, Weapon
from rqnb.model.state import Combatant
from rqnb.rules.agenda import Agenda


class Figures(Agenda):
    kick_skill = Option(15, "The kick of one who was given none, in percent (recalled).")

    def dex_sr(self, dex: int) -> int:
        return 4 if dex < 10 else 3 if dex < 16 else 2 if dex < 20 else 1

    def siz_sr(self, siz: int) -> int:
        return 3 if siz < 10 else 2 if siz < 16 else 1 if siz < 20 else 0

    def damage_bonus(self, str_and_siz: int) -> str:
        for most, bonus in ((12, "-1D4"), (24, "0"), (32, "1D4"), (40, "1D6")):
            if str_and_siz <= most:
                return bonus
        return f"{1 + ceil((str_and_siz - 40) / 16)}D6"

    def total_hit_points(self, sheet: Character) -> int:
        return ceil((sheet.con + sheet.siz) / 2)

    def location_hit_points(self, hit_points: int, location: Location) -> int:
        parts, whole = location.share
        return ceil(ceil(hit_points / 3) * 3 * parts / whole)

    def encumbrance(self, sheet: Character) -> float:
        return sheet.armour_enc + sum(weapon.enc for weapon in sheet.weapons)

    def muster(self, sheet: Character, id: str, seat: int) -> Combatant:
        """The character, fresh and ready. What his sheet states outranks what is derived."""
        hit_points = sheet.hit_points or self.total_hit_points(sheet)
        locations = {
            name: sheet.location_hp.get(name) or self.location_hit_points(hit_points, location)
            for name, location in body(sheet.body).locations.items()
        }
        # Only whole points count. The rounding first mends sums such as 0.1 + 0.2.
        enc = int(round(self.encumbrance(sheet) if sheet.enc is None else sheet.enc, 6))
        fatigue = sheet.str + sheet.con - enc
        weapons = sheet.weapons
        if all(weapon.name.casefold() != "kick" for weapon in weapons):
            kick = Weapon(name="kick", attack=self.kick_skill, **catalogue("weapons")["kick"])
            weapons += (kick,)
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
            dex_sr=self.dex_sr(sheet.dex) if sheet.dex_sr is None else sheet.dex_sr,
            siz_sr=self.siz_sr(sheet.siz) if sheet.siz_sr is None else sheet.siz_sr,
            damage_bonus=sheet.damage_bonus or self.damage_bonus(sheet.str + sheet.siz),
            enc=enc,
            max_hit_points=hit_points,
            max_location_hp=locations,
            hit_points=hit_points,
            location_hp=dict(locations),
            fatigue_points=fatigue if sheet.fatigue_points is None else sheet.fatigue_points,
            magic_points=sheet.pow if sheet.magic_points is None else sheet.magic_points,
            luck=sheet.luck or 0,
            weapons=weapons,
            position=sheet.position,
            ticks=sheet.ticks,
        )
