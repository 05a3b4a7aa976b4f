"""Spirit magic. The spells themselves are data."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from rqnb.model.character import Weapon
from rqnb.model.intent import Intent
from rqnb.model.menu import Offer
from rqnb.model.state import Combatant, State
from rqnb.model.terms import SUCCESS, Level, Term
from rqnb.rules.rq3 import ending
from rqnb.rules.rq3.action import Action, Deed, weapon_preference
from rqnb.rules.rq3.stages import roll_location
from rqnb.rules.rq3.wounds import BEYOND_HELP, worst_wound

if TYPE_CHECKING:
    from rqnb.rules.rq3.table import Table
    from rqnb.rules.rq3.turn import Turn

Spell = dict[str, Any]

HOSTILE = ("foe", "foe's weapon")
ON_A_WEAPON = ("weapon", "foe's weapon")
LEFT_TO_THE_GM: Spell = {"on": "anyone"}
"""A spell on a sheet that the rules in force do not know. It takes its time and magic points."""


def casting_terms(who: Combatant) -> list[Term]:
    """Return the terms of his chance to cast: POW × 5 or his own skill, less ENC."""
    sheet = who.sheet
    if "casting" in sheet.skills:
        terms = [Term("casting", sheet.skills["casting"])]
    else:
        terms = [Term(f"POW {who.pow} × 5", who.pow * 5)]
        if "magic" in sheet.modifiers:
            terms.append(Term("magic", sheet.modifiers["magic"]))
    return [*terms, Term("ENC", -who.enc)] if who.enc else terms


def _fitting(who: Combatant, spell: Spell) -> Sequence[Weapon]:
    """Return the weapons of his that the spell can lie on."""
    if not (fits := spell.get("fits")):
        return who.weapons
    return [one for one in who.weapons if any(word in fits for word in (one.kind, *one.tags))]


def _is_at_hand(state: State, who: Combatant) -> bool:
    """Return whether he is in the fight, or on his feet after it."""
    return who.status == "in" or (state.playing_on and who.status == "left")


def _is_hurt(who: Combatant) -> bool:
    return who.hit_points < who.max_hit_points


def _strength(traits: dict[str, int]) -> int:
    """Return a measure by which two castings of one spell can be compared."""
    return sum(abs(points) for points in traits.values())


def _brings(level: Level) -> str:
    return "the spell is cast" if level >= SUCCESS else "the spell fails"


class Cast(Action):
    """Casting a spell that is on his sheet."""

    timing = "spell"
    urgency = 80

    @property
    def _spells(self) -> dict[str, Spell]:
        return self.rules.__known__("spells")

    def _spell(self, name: str) -> Spell:
        return self._spells.get(name, LEFT_TO_THE_GM)

    def offers(self, state: State, who: Combatant) -> list[Offer]:
        known = who.sheet.spells if _is_at_hand(state, who) else ()
        return [self._offer(state, who, name) for name in known]

    def _offer(self, state: State, who: Combatant, name: str) -> Offer:
        rules, spell = self.rules, self._spell(name)
        hostile, anyone = spell["on"] in HOSTILE, spell is LEFT_TO_THE_GM
        helps_the_fallen = anyone or "heals" in spell
        present = list(state.combatants.values())
        if "heals" in spell:
            present += [one.mount for one in present if one.mount and _is_hurt(one.mount)]
        near = tuple(
            one.id
            for one in present
            if (anyone or (one.side != who.side) == hostile)
            and (one.status not in BEYOND_HELP if helps_the_fallen else _is_at_hand(state, one))
            and who.distance_to(one) <= rules.spell_range
        )
        fit = near
        if spell["on"] in ON_A_WEAPON:
            fit = tuple(id for id in near if _fitting(state.combatants[id], spell))
        known = [spell["points"]] if "points" in spell else range(1, who.sheet.spells[name] + 1)
        points = tuple(cost for cost in known if cost <= who.magic_points)
        why_not = (
            rules.hindrance(who, "spells")
            or (rules.hindrance(who, "attack spells") if hostile else "")
            or ("" if points else "too few magic points")
            or ("" if near else "nobody is in range")
            or ("" if fit else "nobody has a weapon that it works on")
        )
        return Offer(self.do, name, fit, 1, "heals" in spell, points, why_not)

    def resolve(self, table: Table, deed: Deed) -> None:
        who, target, name = deed.who, deed.target, str(deed.using)
        assert target
        spell, skill = self._spell(name), casting_terms(who)
        level = table.skill_roll(who, "casting", skill, _brings, target=target, spell=name)
        outcome = "works" if level >= SUCCESS else "fails"
        if level >= SUCCESS and spell["on"] in HOSTILE and not self._overcomes(table, who, target):
            outcome = "resisted"
        price = self.rules.failed_cast_cost if outcome == "fails" else deed.points
        cost = min(who.magic_points, price)
        who.magic_points -= cost
        table.announce(deed, outcome, spent=cost, magic_points=who.magic_points)
        if outcome == "works":
            self._take_effect(table, deed, target, spell)

    def _overcomes(self, table: Table, who: Combatant, target: Combatant) -> bool:
        """Roll magic points against magic points, counted before the spell is paid for."""
        points = [who.magic_points, target.magic_points]
        skill = self.rules.resistance(*points)
        about = {"target": target, "skill": skill, "points": points}
        passed = table.roll(who, "resistance", "1D100", lambda roll: roll <= skill, **about)
        table.record("resistance", who, roll=table.face, passed=passed, **about)
        return passed

    def _take_effect(self, table: Table, deed: Deed, target: Combatant, spell: Spell) -> None:
        name = str(deed.using)
        if spell is LEFT_TO_THE_GM:
            text = f"What {name} does, and whether it is resisted, is for the GM to say."
            table.record("gm's spell", deed.who, target=target, spell=name, text=text)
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
            had = target.effects.get(name)
            if had and _strength(had.traits) > _strength(traits):
                text = f"The stronger {name} that {target.label} already has stays as it is."
                table.record("note", target, text=text)
            elif spell["on"] not in ON_A_WEAPON:
                table.lay_effect(target, name, traits, self.rules.spell_rounds)
            elif weapon := self._in_hand(target, _fitting(target, spell)):
                table.lay_effect(target, name, traits, self.rules.spell_rounds, weapon)

    def _in_hand(self, who: Combatant, among: Sequence[Weapon]) -> Weapon | None:
        """Return which of these he is attacking with, or else his best."""
        attacking = who.intent and who.intent.do == "attack" and who.intent.weapon
        hindrance = self.rules.hindrance
        return min(
            among,
            key=lambda one: (
                one.name != attacking,
                bool(hindrance(who, "attack", one)),
                weapon_preference(one),
            ),
            default=None,
        )

    def _is_wasted(self, me: Combatant, spell: Spell) -> bool:
        """Return whether a spell is for a weapon of his, but not the one that he fights with."""
        return spell["on"] == "weapon" and self._in_hand(me, me.weapons) not in _fitting(me, spell)

    def wanted(self, turn: Turn, eager: bool = False) -> Intent | None:
        """Heal the crippled; and with time to spare, or no weapon, prepare or strike by magic."""
        me = turn.me
        if not me.sheet.spells:
            return None
        keen = eager or not turn.armed
        at_leisure = keen or not turn.engaged
        if not (at_leisure or me.crippled or turn.state.playing_on):
            return None
        for offer in sorted(turn.legal(self.do), key=lambda one: one.using != "heal"):
            spell = self._spell(str(offer.using))
            if spell is LEFT_TO_THE_GM or self._is_wasted(me, spell):
                continue
            # His last magic point would leave him unconscious.
            points = max((cost for cost in offer.points if cost < me.magic_points), default=0)
            if points and (targets := _worth_casting_on(turn, offer, spell, keen, at_leisure)):
                target = turn.best_target(targets) if spell["on"] in HOSTILE else targets[0]
                return Intent(self.do, (target,), spell=offer.using, points=points)
        return None

    @classmethod
    def noun(cls, target: str, using: str | None, aim: str | None) -> str:
        return f"{using}" + (target and f" on {target}")

    @classmethod
    def verb(cls, targets: str, intent: Intent) -> str:
        return f"cast {intent.spell} {intent.points}" + (targets and f" on {targets}")


def _worth_casting_on(
    turn: Turn, offer: Offer, spell: Spell, keen: bool, at_leisure: bool
) -> list[str]:
    me = turn.me
    others = [turn.state.combatants[id] for id in offer.targets if id != me.id]
    if turn.state.playing_on:
        patients = ending.in_his_care(turn.state, me) if "heals" in spell else []
        bleeding = [one for one in patients if "flowing" in one.bleeding.values()]
        hurt = bleeding or [one for one in patients if one.crippled]
        return [one.id for one in hurt if one.id in offer.targets]
    if "heals" in spell:
        return [one.id for one in ([me, *others] if at_leisure else [me]) if one.crippled]
    if spell["on"] in HOSTILE:
        wanted = keen or (at_leisure and not turn.first("shoot"))
        return [one.id for one in others if wanted and offer.using not in one.effects]
    return [me.id] if at_leisure and offer.using not in me.effects else []
