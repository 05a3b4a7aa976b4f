"""Spirit magic. The spells themselves are data."""

from typing import Any

from rqnb.engine.options import Option
from rqnb.model.catalogue import catalogue
from rqnb.model.menu import Offer
from rqnb.model.state import Combatant, Effect, Pending
from rqnb.model.terms import Level, Term
from rqnb.rules.blows import Blows
from rqnb.rules.first_aid import BEYOND_HELP
from rqnb.rules.skills import SUCCESS
from rqnb.rules.table import Table


class Magic(Blows):
    spell_range = Option(50, "How far a spell reaches, in metres (recalled).")
    spell_rounds = Option(25, "How many rounds a lasting spell runs: 5 minutes.", between=(1, 1000))
    failed_cast_cost = Option(1, "The magic points that a failed cast costs (recalled).")

    def offers(self, table: Table, who: Combatant) -> list[Offer]:
        offers = super().offers(table, who)
        if who.sheet.spells and who.status == "in":
            offers += [self.spell_offer(table, who, name) for name in who.sheet.spells]
        return offers

    def spell_offer(self, table: Table, who: Combatant, name: str) -> Offer:
        spell = catalogue("spells")[name]
        hostile = spell["on"] == "foe"
        near = [
            one
            for one in table.state.combatants.values()
            if (one.side != who.side) == hostile
            and (one.status not in BEYOND_HELP if "heals" in spell else one.status == "in")
            and who.distance_to(one) <= self.spell_range
        ]
        known = [spell["points"]] if "points" in spell else range(1, who.sheet.spells[name] + 1)
        points = tuple(cost for cost in known if cost <= who.magic_points)
        why_not = (
            self.hindrance(who, "spells")
            or (self.hindrance(who, "attack spells") if hostile else "")
            or ("" if points else "too few magic points")
            or ("" if near else "nobody is in range")
        )
        targets = tuple(one.id for one in near)
        return Offer("cast", name, targets, 1, "heals" in spell, points, why_not)

    def casting_terms(self, who: Combatant) -> list[Term]:
        sheet = who.sheet
        if "casting" in sheet.skills:
            terms = [Term("casting", sheet.skills["casting"])]
        else:
            terms = [Term(f"POW {who.pow} × 5", who.pow * 5)]
            terms += [Term("magic", sheet.modifiers["magic"])] if "magic" in sheet.modifiers else []
        return [*terms, Term("ENC", -who.enc)] if who.enc else terms

    def resistance(self, active: int, passive: int) -> int:
        return min(95, max(5, 50 + 5 * (active - passive)))

    def on_cast(self, table: Table, who: Combatant, item: Pending) -> None:
        name, points = item.details["using"], item.details["points"]
        spell, target = catalogue("spells")[name], table.state.combatants[item.details["target"]]
        chance = self.chance(who, self.casting_terms(who))
        level = self.lone_check(
            table, who, "casting", chance, self.casting_prospect, target=target, spell=name
        )
        outcome = "works" if level >= SUCCESS else "fails"
        if outcome == "works" and spell["on"] == "foe" and not self.overcomes(table, who, target):
            outcome = "resisted"
        cost = min(who.magic_points, self.failed_cast_cost if outcome == "fails" else points)
        who.magic_points -= cost
        self.conclude(table, who, item, outcome, spent=cost, magic_points=who.magic_points)
        if outcome == "works":
            self.take_effect(table, who, target, item, spell)
        self.take_stock(table, who)
        if who.status == "in":
            self.carry_on(table, who, item)

    def casting_prospect(self, level: Level) -> str:
        return "the spell is cast" if level >= SUCCESS else "the spell fails"

    def overcomes(self, table: Table, who: Combatant, target: Combatant) -> bool:
        """Magic points against magic points, counted before the spell is paid for."""
        skill = self.resistance(who.magic_points, target.magic_points)
        about = {
            "target": target,
            "skill": skill,
            "points": [who.magic_points, target.magic_points],
        }
        passed = table.roll(who, "resistance", "1D100", lambda roll: roll <= skill, **about)
        table.record("resistance", who, roll=table.face, passed=passed, **about)
        return passed

    def take_effect(
        self, table: Table, who: Combatant, target: Combatant, item: Pending, spell: dict[str, Any]
    ) -> None:
        name, points = item.details["using"], item.details["points"]
        if "damage" in spell:
            location = self.roll_location(table, who, target, target.body.melee)
            damage = table.roll(who, "damage", spell["damage"], spell=name)
            self.wound(table, target, location, [Term(f"{name} {spell['damage']}", damage)])
        if "heals" in spell:
            location = item.details.get("aim") or self.worst_wound(target)
            self.close_wound(table, target, location)
            self.heal(table, target, location, points * spell["heals"])
        per_point = {trait: each * points for trait, each in spell.get("per_point", {}).items()}
        if traits := spell.get("traits", {}) | per_point:
            weapon = self.weapon_in_hand(target) if spell["on"] == "weapon" else None
            self.affect(table, target, name, Effect(traits, weapon), self.spell_rounds)

    def weapon_in_hand(self, who: Combatant) -> str:
        """The melee weapon that he is attacking with, or else his best."""
        if who.intent and who.intent.do == "attack" and who.intent.weapon:
            return who.intent.weapon
        return min(
            who.weapons,
            key=lambda one: (bool(self.hindrance(who, "attack", one)), self.weapon_preference(one)),
        ).name
