"""Attack against parry or dodge: the chances, the rolls, and what the two levels come to."""

from dataclasses import dataclass, field

from rqnb.engine.options import Option
from rqnb.model.character import Weapon
from rqnb.model.state import Combatant
from rqnb.model.terms import Chance, Level, Term, total
from rqnb.rules.arms import Arms
from rqnb.rules.skills import CRITICAL, FUMBLE, SUCCESS, Check
from rqnb.rules.table import Table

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


class Contest(Arms):
    ambush_bonus = Option(0, "Added to the attack of an ambush. RuneQuest 3's surprise is 10.")
    missile_defence = Option(
        "any", "What may defend against a missile.", among=("any", "shield", "none")
    )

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
