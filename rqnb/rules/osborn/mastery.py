"""Osborn's mastery: each full 100% of attack skill saves a strike rank, down to DEX SR."""

from rqnb.engine.options import Option
from rqnb.model.character import Weapon
from rqnb.model.state import Combatant
from rqnb.model.terms import Term, total

MASTERY = Option(True, "One strike rank less for each full 100% of attack skill.")


def saving(attacker: Combatant, weapon: Weapon, wind_up: list[Term]) -> list[Term]:
    hundreds = (weapon.attack or 0) // 100
    saved = hundreds and min(hundreds, total(wind_up) - attacker.dex_sr)
    return [Term("mastery", -saved)] if saved > 0 else []
