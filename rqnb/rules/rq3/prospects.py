"""Sizing up one fighter's best blow at another, for tactics, by foreseeing it at each level."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

from rqnb.model.blow import Blow, Check
from rqnb.model.character import Weapon
from rqnb.model.state import Combatant
from rqnb.model.terms import SUCCESS, Level
from rqnb.rules.rq3.action import weapon_preference
from rqnb.rules.rq3.contest import attack_chance, defence_chance, defences

if TYPE_CHECKING:
    from rqnb.rules.rq3.table import Table


class Prospect(NamedTuple):
    """One fighter's best blow at another, as tactics reckon it. A skill that he lacks is 0."""

    weapon: Weapon | None = None
    attack: int = 0
    defence: int = 0
    unopposed: float = 0.0
    opposed: float = 0.0
    """A hit's average wound if the defence fails, and if it succeeds."""

    def worth(self, attack: float | None = None, defence: float | None = None) -> float:
        """Return its average wound, with any skills that are given in place of the real ones."""
        met = _share(self.defence if defence is None else defence)
        wound = met * self.opposed + (1 - met) * self.unopposed
        return _share(self.attack if attack is None else attack) * wound


def _share(skill: float) -> float:
    return min(95, max(5, skill)) / 100 if skill else 0.0


def prospect_of(table: Table, attacker: Combatant, defender: Combatant) -> Prospect:
    """Size up the attacker's best blow at the defender. Nothing is changed."""
    rules = table.rules
    usable = [
        one
        for one in attacker.weapons
        if one.attack is not None and not rules.hindrance(attacker, "attack", one)
    ]
    if not usable:
        return Prospect()
    blow = Blow(attacker, defender, min(usable, key=weapon_preference), answered=True)
    blow.threats = 1 + sum(_may_strike(one, defender) for one in table.state.friends(attacker))
    attack = attack_chance(*table.weighing(blow)).value
    hits = _hits(table, blow, attack)
    unopposed = sum(share * table.foresee(blow, hit).damage for hit, share in hits)
    if not (means := defences(table, blow)):
        return Prospect(blow.weapon, attack, 0, unopposed, unopposed)

    defence = defence_chance(*table.weighing(blow), means[0]).value
    met = Check("parry" if means[0] else "dodge", SUCCESS, defence, means[0], SUCCESS, (50, 50))
    opposed = sum(share * table.foresee(blow, hit, met).damage for hit, share in hits)
    if rules.axis.round_length:
        # His one defence of the round may go on another's blow.
        opposed += (unopposed - opposed) * (1 - 1 / blow.threats)
    return Prospect(blow.weapon, attack, defence, unopposed, opposed)


def _hits(table: Table, blow: Blow, skill: int) -> list[tuple[Check, float]]:
    """Return an attack roll for each level of success, with its share of the successes."""
    levels = {face: table.rules.success_level(face, skill) for face in range(1, 101)}
    counts = Counter(level for level in levels.values() if level >= SUCCESS)
    face_of: dict[Level, int] = {level: face for face, level in levels.items()}
    return [
        (
            Check("attack", level, skill, blow.weapon, level, (face_of[level],) * 2),
            n / counts.total(),
        )
        for level, n in counts.items()
    ]


def _may_strike(who: Combatant, foe: Combatant) -> bool:
    """Return whether he means to strike this foe, or has not yet said."""
    return not who.intent or foe.id in who.intent.targets
