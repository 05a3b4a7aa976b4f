"""Weapons in hand: what each can be used for, and its being emptied, worn or lost."""

from dataclasses import replace

from rqnb.model.character import Weapon
from rqnb.model.menu import Offer
from rqnb.model.state import Combatant, Effect
from rqnb.rules.table import Table
from rqnb.rules.wounds import Wounds


class Arms(Wounds):
    def offers(self, table: Table, who: Combatant) -> list[Offer]:
        if who.status != "in":
            return super().offers(table, who)
        foes = table.state.foes(who)
        armed = [weapon for weapon in who.weapons if weapon.attack is not None]
        armed.sort(key=self.weapon_preference)
        strikes = [self.weapon_offer(table, who, weapon, foes) for weapon in armed]
        return strikes + super().offers(table, who)

    def weapon_preference(self, weapon: Weapon) -> tuple[bool, bool, int]:
        """Arms made for it come before shields and feet; then the better skill."""
        return weapon.kind == "missile", weapon.kind != "melee", -(weapon.attack or 0)

    def weapon_offer(
        self, table: Table, who: Combatant, weapon: Weapon, foes: list[Combatant]
    ) -> Offer:
        why_not = self.hindrance(who, "attack", weapon) or ("" if foes else "no foe is here")
        if weapon.range:
            foes = [foe for foe in foes if who.distance_to(foe) <= weapon.range[1]]
            why_not = why_not or ("" if foes else "no foe is in range")
        missile = weapon.kind == "missile"
        return Offer(
            "shoot" if missile else "attack",
            weapon.name,
            tuple([foe.id for foe in foes]),
            1 if missile or len(foes) < 2 else min(len(foes), self.most_blows(table, who, weapon)),
            self.may_aim(),
            (),
            why_not,
        )

    def most_blows(self, table: Table, who: Combatant, weapon: Weapon) -> int:
        """Among how many he may split an attack."""
        return 1

    def may_aim(self) -> bool:
        return False

    def rearm(self, who: Combatant, weapon: Weapon, **changes: int) -> None:
        who.weapons = tuple(
            replace(one, **changes) if one.name == weapon.name else one  # type: ignore[arg-type]
            for one in who.weapons
        )

    def disarm(self, table: Table, who: Combatant, weapon: Weapon, rounds: int | None) -> None:
        effect = Effect({"no attack": 1, "no parry": 1}, weapon.name)
        self.affect(table, who, f"without the {weapon.name}", effect, rounds)
