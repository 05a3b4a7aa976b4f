"""One blow or shot: attack against parry or dodge, then location and damage."""

from dataclasses import dataclass, field, replace
from typing import Any

from rqnb.model.character import Weapon
from rqnb.model.dice import dice
from rqnb.model.intent import Intent
from rqnb.model.menu import Offer
from rqnb.model.state import Combatant, Effect, Pending
from rqnb.model.terms import Chance, Level, Term, total
from rqnb.rules.options import Option
from rqnb.rules.skills import CRITICAL, FAILURE, FUMBLE, SPECIAL, SUCCESS, Check
from rqnb.rules.table import Table
from rqnb.rules.wounds import Wounds

LANDING = ("hit", "special", "critical")
"""The outcomes in which damage gets past the defence."""


@dataclass(slots=True)
class Blow:
    """A blow or shot as it is worked out. `split` is how many blows share the skill."""

    attacker: Combatant
    defender: Combatant
    weapon: Weapon
    aim: str | None = None
    split: int = 1
    charging: bool = False
    attack: Check | None = None
    defence: Check | None = None
    answered: bool = False
    outcome: str = "lost"
    location: str | None = None
    harm: list[Term] = field(default_factory=list)


class Blows(Wounds):
    ambush_bonus = Option(0, "Added to the attack of an ambush. RuneQuest 3's surprise is 10.")
    missile_defence = Option(
        "any", "What may defend against a missile.", among=("any", "shield", "none")
    )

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

    def on_attack(self, table: Table, who: Combatant, item: Pending) -> None:
        if self.ties == "simultaneous":
            self.gather_simultaneous(table, who, item)
        # Every blow is worked out before any lands, so that simultaneous ones all count.
        struck = [(each, self.strike(table, each)) for each in table.state.underway]
        for _, blow in struck:
            if blow.location and blow.outcome in LANDING:
                self.wound(table, blow.defender, blow.location, blow.harm)
        for each, blow in struck:
            self.aftermath(table, blow)
            if blow.attacker.status == "in":
                self.carry_on(table, blow.attacker, each)

    def on_fire(self, table: Table, who: Combatant, item: Pending) -> None:
        self.rearm(who, who.weapon(item.details["using"]), loaded=False)
        self.on_attack(table, who, item)

    def on_load(self, table: Table, who: Combatant, item: Pending) -> None:
        self.rearm(who, who.weapon(item.details["using"]), loaded=True)
        self.conclude(table, who, item, "loaded")
        self.carry_on(table, who, item)

    def rearm(self, who: Combatant, weapon: Weapon, **changes: int) -> None:
        who.weapons = tuple(
            replace(one, **changes) if one.name == weapon.name else one  # type: ignore[arg-type]
            for one in who.weapons
        )

    def gather_simultaneous(self, table: Table, who: Combatant, item: Pending) -> None:
        state = table.state
        order = self.order(state, who, item)
        for other in [one for one in state.agenda if one[:2] == item[:2] and one.owner]:
            rival = state.combatants[str(other.owner)]
            alike = other.kind == item.kind and self.order(state, rival, other) == order
            if alike and all(one.owner != rival.id for one in state.underway):
                state.agenda.remove(other)
                state.underway += (other,)
                if other.kind == "fire":
                    self.rearm(rival, rival.weapon(other.details["using"]), loaded=False)

    def details_of(self, intent: Intent, target: int = 0) -> dict[str, Any]:
        """What an action on the agenda needs to remember of its intent."""
        return {
            "target": intent.targets[target] if intent.targets else None,
            "using": intent.spell or intent.weapon,
            "aim": intent.aim,
            "points": intent.points,
        }

    def blow_of(self, table: Table, item: Pending) -> Blow:
        details, combatants = item.details, table.state.combatants
        attacker = combatants[str(item.owner)]
        return Blow(
            attacker,
            combatants[details["target"]],
            attacker.weapon(details["using"]),
            details.get("aim"),
            details.get("split", 1),
            details.get("charging", False),
        )

    def strike(self, table: Table, item: Pending) -> Blow:
        """Work out a blow, short of wounding anyone."""
        blow = self.blow_of(table, item)
        if not self.forfeited(table, blow.attacker, "attack"):
            self.approach(table, blow)
            self.contest(table, blow)
            self.resolve(table, blow)
        self.conclude(table, blow.attacker, item, blow.outcome, blow=blow)
        return blow

    def approach(self, table: Table, blow: Blow) -> None:
        """Where closing in is part of the wind-up, this is when he arrives."""

    def forfeited(self, table: Table, who: Combatant, deed: str) -> bool:
        """Whether a fumble has cost him this attack, parry or dodge."""
        if not who.forfeits.get(deed):
            return False
        who.forfeits[deed] -= 1
        table.record("forfeit", who, deed=deed)
        return True

    def contest(self, table: Table, blow: Blow) -> None:
        chance = self.attack_chance(table, blow)
        blow.attack = self.check(
            table,
            blow.attacker,
            "attack",
            chance,
            blow.weapon,
            self.called_mark(blow, chance) if blow.aim else 0,
            target=blow.defender,
            aim=blow.aim,
        )
        self.defend(table, blow)

    def called_mark(self, blow: Blow, chance: Chance) -> int:
        """The highest roll with which an aimed blow lands where it was called."""
        return 100

    def attack_chance(self, table: Table, blow: Blow) -> Chance:
        terms = self.attack_skill_terms(table, blow)
        return self.chance(blow.attacker, terms, self.attack_divisors(table, blow))

    def attack_skill_terms(self, table: Table, blow: Blow) -> list[Term]:
        attacker, defender, weapon = blow.attacker, blow.defender, blow.weapon
        terms = [Term(weapon.name, weapon.attack or 0), *attacker.affected("attack", weapon.name)]
        if self.is_helpless(defender):
            terms.append(Term("target helpless", 25))
        elif self.is_prone(defender):
            terms.append(Term("target on the ground", 20))
        if self.is_prone(attacker):
            terms.append(Term("from the ground", -20))
        if self.ambush_bonus and self.in_ambush(table, attacker):
            terms.append(Term("ambush", self.ambush_bonus))
        return terms

    def attack_divisors(self, table: Table, blow: Blow) -> list[Term]:
        divisors = blow.attacker.affected("attack divided")
        if blow.split > 1:
            divisors.append(Term("split", blow.split))
        if blow.aim:
            divisors.append(Term("aimed", 2))
        if blow.weapon.range and blow.attacker.distance_to(blow.defender) > blow.weapon.range[0]:
            divisors.append(Term("long range", 2))
        return divisors

    def defend(self, table: Table, blow: Blow) -> None:
        """Roll the defence, once, and only against an attack that has succeeded."""
        if blow.answered or not blow.attack or blow.attack.level < SUCCESS:
            return
        blow.answered = True
        who = blow.defender
        for weapon, chance in self.defences(table, blow):
            deed = "parry" if weapon else "dodge"
            # One lost parry covers all that he might parry with.
            if weapon and who.forfeits.get("parry"):
                continue
            if not self.forfeited(table, who, deed):
                blow.defence = self.check(table, who, deed, chance, weapon, target=blow.attacker)
                if not weapon:
                    self.forfeited(table, who, "parry")
                return
        self.forfeited(table, who, "parry")

    def defences(self, table: Table, blow: Blow) -> list[tuple[Weapon | None, Chance]]:
        """What he can parry with, None being a dodge: his stated choice first, then the best."""
        who, intent = blow.defender, blow.defender.intent
        if intent and intent.defend_against is not None:  # noqa: SIM102
            if blow.attacker.id not in intent.defend_against:
                return []
        means: list[Weapon | None] = [
            weapon
            for weapon in who.weapons
            if weapon.parry is not None and not self.hindrance(who, "parry", weapon)
        ]
        if who.sheet.dodge is not None and not self.hindrance(who, "dodge"):
            means.append(None)
        if blow.weapon.kind == "missile" and self.missile_defence != "any":
            means = [one for one in means if one and one.kind == self.missile_defence]
        found = [(one, self.defence_chance(table, blow, one)) for one in means]
        if len(found) > 1:
            stated = intent and intent.defend_with
            found.sort(
                key=lambda pair: (
                    (pair[0].name if pair[0] else "dodge") != stated,
                    -total(pair[1].terms),
                    -(pair[0].ap if pair[0] else 0),
                )
            )
        return found

    def defence_chance(self, table: Table, blow: Blow, weapon: Weapon | None) -> Chance:
        terms = self.defence_skill_terms(table, blow, weapon)
        return self.chance(blow.defender, terms, self.defence_divisors(table, blow, weapon))

    def defence_skill_terms(self, table: Table, blow: Blow, weapon: Weapon | None) -> list[Term]:
        who = blow.defender
        if weapon:
            return [Term(weapon.name, weapon.parry or 0), *who.affected("parry", weapon.name)]
        terms = [Term("dodge", who.sheet.dodge or 0), *who.affected("dodge")]
        return [*terms, Term("ENC", -who.enc)] if who.enc else terms

    def defence_divisors(self, table: Table, blow: Blow, weapon: Weapon | None) -> list[Term]:
        return []

    def verdict(self, blow: Blow, attack: Level, defence: Level) -> str:
        """What these two levels come to, before any damage is set against a parry."""
        if attack < SUCCESS:
            return "fumble" if attack == FUMBLE else "miss"
        if blow.defence and not blow.defence.weapon and defence >= attack:
            return "dodged"
        if blow.defence and blow.defence.weapon and defence == CRITICAL:
            return "parried"
        return LANDING[attack - SUCCESS]

    def resolve(self, table: Table, blow: Blow) -> None:
        """With the levels settled, find where the blow lands and what gets through."""
        assert blow.attack
        attack, defence = blow.attack.level, blow.defence.level if blow.defence else FAILURE
        blow.outcome = self.verdict(blow, attack, defence)
        if blow.outcome not in LANDING:
            return
        blow.location = self.hit_location(table, blow)
        if not blow.location:
            blow.outcome = "miss"
            return
        self.land(table, blow, self.damage_terms(table, blow, attack), attack, defence)

    def land(
        self, table: Table, blow: Blow, damage: list[Term], attack: Level, defence: Level
    ) -> None:
        """Set the parry and then the armour against the damage."""
        blow.harm = damage
        if parried := self.parry_terms(blow, defence):
            blow.harm = damage + parried
            if total(blow.harm) <= 0:
                blow.outcome = "parried"
                return
            self.wear(table, blow)
        blow.harm = self.harm_terms(blow.defender, str(blow.location), blow.harm, attack < CRITICAL)

    def location_table(self, blow: Blow) -> tuple[str, ...]:
        """The location for each face of the D20."""
        body = blow.defender.body
        return body.missile if blow.weapon.kind == "missile" else body.melee

    def hit_location(self, table: Table, blow: Blow) -> str | None:
        """Where it lands, or None if it misses after all."""
        return blow.aim or self.roll_location(
            table, blow.attacker, blow.defender, self.location_table(blow)
        )

    def roll_location(
        self, table: Table, who: Combatant, target: Combatant, faces: tuple[str, ...]
    ) -> str:
        location = table.roll(who, "location", "1D20", lambda roll: faces[roll - 1], target=target)
        table.record("location", who, target=target, roll=table.face, location=location)
        return location

    def damage_terms(
        self, table: Table, blow: Blow, level: Level, maximum: bool = False
    ) -> list[Term]:
        """The weapon's dice, twice for an impale and at their best for a critical, and bonuses."""
        who, weapon = blow.attacker, blow.weapon
        terms = []
        for label in (weapon.damage, "impale")[: 1 + (weapon.impales and level >= SPECIAL)]:
            if maximum or level == CRITICAL:
                terms.append(Term(f"{label} at most", dice(weapon.damage).highest))
            else:
                rolled = table.roll(who, "damage", weapon.damage, weapon=weapon, second=bool(terms))
                terms.append(Term(label, rolled))
        bonus = self.bonus_dice(table, blow)
        if bonus != "0":
            rolled = table.roll(who, "bonus", bonus)
            half = weapon.kind == "missile"
            label = f"half of {rolled} on bonus {bonus}" if half else f"bonus {bonus}"
            terms.append(Term(label, int(rolled / 2) if half else rolled))
        return terms + who.affected("damage", weapon.name)

    def bonus_dice(self, table: Table, blow: Blow) -> str:
        shot = blow.weapon.kind == "missile" and not blow.weapon.thrown
        return "0" if shot else blow.attacker.damage_bonus

    def parry_terms(self, blow: Blow, defence: Level) -> list[Term]:
        weapon = blow.defence and blow.defence.weapon
        return [Term(f"{weapon.name} parry", -weapon.ap)] if weapon and defence >= SUCCESS else []

    def wear(self, table: Table, blow: Blow) -> None:
        """What parried has let damage through, and loses an armour point."""
        weapon = blow.defence and blow.defence.weapon
        if weapon and weapon.ap:
            self.rearm(blow.defender, weapon, ap=weapon.ap - 1)
            table.record("wear", blow.defender, weapon=weapon, ap=weapon.ap - 1)
            if weapon.ap == 1:
                self.disarm(table, blow.defender, weapon, None)

    def disarm(self, table: Table, who: Combatant, weapon: Weapon, rounds: int | None) -> None:
        effect = Effect({"no attack": 1, "no parry": 1}, weapon.name)
        self.affect(table, who, f"without the {weapon.name}", effect, rounds)

    def aftermath(self, table: Table, blow: Blow) -> None:
        """What the blow costs the one who struck it."""
