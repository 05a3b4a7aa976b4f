"""Spirit magic. The spells themselves are data."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from rqnb.engine.action import Action, Deed, weapon_preference
from rqnb.engine.turn import Turn
from rqnb.model.character import Weapon
from rqnb.model.intent import Intent
from rqnb.model.menu import Offer
from rqnb.model.state import Combatant, State
from rqnb.model.terms import SUCCESS, Level, Term
from rqnb.rules.rq3.landing import roll_location
from rqnb.rules.rq3.wounds import BEYOND_HELP, worst_wound

if TYPE_CHECKING:
    from rqnb.rules.rq3.table import Table

Spell = dict[str, Any]


def casting_terms(who: Combatant) -> list[Term]:
    sheet = who.sheet
    if "casting" in sheet.skills:
        terms = [Term("casting", sheet.skills["casting"])]
    else:
        terms = [Term(f"POW {who.pow} × 5", who.pow * 5)]
        terms += [Term("magic", sheet.modifiers["magic"])] if "magic" in sheet.modifiers else []
    return [*terms, Term("ENC", -who.enc)] if who.enc else terms


def _brings(level: Level) -> str:
    return "the spell is cast" if level >= SUCCESS else "the spell fails"


class Cast(Action):
    timing = "spell"
    urgency = 80

    @property
    def _spells(self) -> dict[str, Spell]:
        return self.rules.__known__("spells")

    def offers(self, state: State, who: Combatant) -> list[Offer]:
        # One that only a house rule knows stays on his sheet when that rule is not in force.
        known = [name for name in who.sheet.spells if name in self._spells]
        return [self._offer(state, who, name) for name in known] if who.status == "in" else []

    def _offer(self, state: State, who: Combatant, name: str) -> Offer:
        rules, spell = self.rules, self._spells[name]
        hostile = spell["on"] == "foe"
        near = tuple(
            one.id
            for one in state.combatants.values()
            if (one.side != who.side) == hostile
            and (one.status not in BEYOND_HELP if "heals" in spell else one.status == "in")
            and who.distance_to(one) <= rules.spell_range
        )
        known = [spell["points"]] if "points" in spell else range(1, who.sheet.spells[name] + 1)
        points = tuple(cost for cost in known if cost <= who.magic_points)
        why_not = (
            rules.hindrance(who, "spells")
            or (rules.hindrance(who, "attack spells") if hostile else "")
            or ("" if points else "too few magic points")
            or ("" if near else "nobody is in range")
        )
        return Offer(self.do, name, near, 1, "heals" in spell, points, why_not)

    def resolve(self, table: Table, deed: Deed) -> None:
        who, target, name = deed.who, deed.target, str(deed.using)
        assert target
        spell, skill = self._spells[name], casting_terms(who)
        level = table.skill_roll(who, "casting", skill, _brings, target=target, spell=name)
        outcome = "works" if level >= SUCCESS else "fails"
        if outcome == "works" and spell["on"] == "foe" and not self._overcomes(table, who, target):
            outcome = "resisted"
        price = self.rules.failed_cast_cost if outcome == "fails" else deed.points
        cost = min(who.magic_points, price)
        who.magic_points -= cost
        table.announce(deed, outcome, spent=cost, magic_points=who.magic_points)
        if outcome == "works":
            self._take_effect(table, deed, target, spell)

    def _overcomes(self, table: Table, who: Combatant, target: Combatant) -> bool:
        """Magic points against magic points, counted before the spell is paid for."""
        points = [who.magic_points, target.magic_points]
        skill = self.rules.resistance(*points)
        about = {"target": target, "skill": skill, "points": points}
        passed = table.roll(who, "resistance", "1D100", lambda roll: roll <= skill, **about)
        table.record("resistance", who, roll=table.face, passed=passed, **about)
        return passed

    def _take_effect(self, table: Table, deed: Deed, target: Combatant, spell: Spell) -> None:
        name = str(deed.using)
        if "damage" in spell:
            location = roll_location(table, deed.who, target, target.body.melee)
            damage = table.roll(deed.who, "damage", spell["damage"], spell=name)
            self.rules.wound(table, target, location, [Term(f"{name} {spell['damage']}", damage)])
        if "heals" in spell:
            location = deed.aim or worst_wound(target)
            table.stop_bleeding(target, location)
            table.heal(target, location, deed.points * spell["heals"])
        per_point = {key: each * deed.points for key, each in spell.get("per_point", {}).items()}
        if traits := spell.get("traits", {}) | per_point:
            weapon = self._in_hand(target) if spell["on"] == "weapon" else None
            table.lay_effect(target, name, traits, self.rules.spell_rounds, weapon)

    def _in_hand(self, who: Combatant) -> Weapon:
        """The melee weapon that he is attacking with, or else his best."""
        if who.intent and who.intent.do == "attack" and who.intent.weapon:
            return who.weapon(who.intent.weapon)
        hindrance = self.rules.hindrance
        return min(
            who.weapons,
            key=lambda one: (bool(hindrance(who, "attack", one)), weapon_preference(one)),
        )

    def wanted(self, turn: Turn, eager: bool = False) -> Intent | None:
        """Heal the crippled; and with time to spare, or no weapon, prepare or strike by magic."""
        me = turn.me
        if not me.sheet.spells:
            return None
        keen = eager or not turn.armed
        for offer in sorted(turn.legal(self.do), key=lambda one: one.using != "heal"):
            spell = self._spells[str(offer.using)]
            # His last magic point would leave him unconscious.
            points = max((cost for cost in offer.points if cost < me.magic_points), default=0)
            if points and (targets := _worth_casting_on(turn, offer, spell, keen)):
                target = turn.best_target(targets) if spell["on"] == "foe" else targets[0]
                return Intent(self.do, (target,), spell=offer.using, points=points)
        return None

    @classmethod
    def noun(cls, target: str, using: str | None, aim: str | None) -> str:
        return f"{using}" + (target and f" on {target}")

    @classmethod
    def verb(cls, targets: str, intent: Intent) -> str:
        return f"cast {intent.spell} {intent.points}" + (targets and f" on {targets}")


def _worth_casting_on(turn: Turn, offer: Offer, spell: Spell, keen: bool) -> list[str]:
    me, at_leisure = turn.me, keen or not turn.engaged
    others = [turn.state.combatants[id] for id in offer.targets if id != me.id]
    if "heals" in spell:
        return [one.id for one in ([me, *others] if at_leisure else [me]) if one.crippled]
    if spell["on"] == "foe":
        wanted = keen or (at_leisure and not turn.first("shoot"))
        return [one.id for one in others if wanted and offer.using not in one.effects]
    return [me.id] if at_leisure and offer.using not in me.effects else []
