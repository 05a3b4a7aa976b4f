"""Osborn's luck: a point raises one's own roll by a level, and never comes back."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from typing import Any

from rqnb.engine.options import Option
from rqnb.model.question import Choice
from rqnb.model.state import Combatant, Pending
from rqnb.model.terms import Chance, Level, total
from rqnb.rules.aiming import Aiming
from rqnb.rules.contest import LANDING, Blow
from rqnb.rules.skills import CRITICAL, FAILURE, FUMBLE, SPECIAL, Check
from rqnb.rules.table import AverageTable, Table


class Luck(Aiming):
    luck = Option(True, "Osborn's luck points.")
    luck_dice = Option("1D3+1", "The luck of a character whose sheet gives none.")

    def on_enter(self, table: Table, who: Combatant, item: Pending) -> None:
        if self.luck and who.sheet.luck is None:
            who.luck = max(0, table.roll(who, "starting_luck", self.luck_dice, routine=True))
            table.record("starting luck", who, dice=self.luck_dice, luck=who.luck)
        super().on_enter(table, who, item)

    def contest(self, table: Table, blow: Blow) -> None:
        super().contest(table, blow)
        if not (self.luck and (blow.attacker.luck or blow.defender.luck)):
            return
        answered: dict[str, tuple[Level, Level]] = {}
        spending = True
        while spending:
            spending = self.luck_in_blow(table, blow, blow.attack, answered)
            self.defend(table, blow)
            spending |= self.luck_in_blow(table, blow, blow.defence, answered)

    def luck_in_blow(
        self, table: Table, blow: Blow, check: Check | None, answered: dict[str, Any]
    ) -> bool:
        if not (check and blow.attack and check.who.luck):
            return False
        attack, defence = blow.attack.level, blow.defence.level if blow.defence else FAILURE
        attacking = check is blow.attack

        def prospect(level: Level) -> str:
            if attacking:
                return self.prospect(blow, level, defence)
            return self.prospect(blow, attack, level)

        def risk(level: Level) -> float:
            return 0.0 if attacking else self.risk(table, blow, attack, level)

        # He is asked again after every spend, but has nothing new to weigh unless the other spent.
        stale = answered.get(check.purpose) == (attack, defence)
        spent = self.offer_luck(table, check, prospect, risk, stale)
        answered[check.purpose] = (check.level, defence) if attacking else (attack, check.level)
        return spent

    def lone_check(
        self,
        table: Table,
        who: Combatant,
        purpose: str,
        chance: Chance,
        prospect: Callable[[Level], str],
        **about: Any,
    ) -> Level:
        check = self.check(table, who, purpose, chance, **about)
        if self.luck:
            self.offer_luck(table, check, prospect, lambda level: 0.0, stale=False)
        return check.level

    def offer_luck(
        self,
        table: Table,
        check: Check,
        prospect: Callable[[Level], str],
        risk: Callable[[Level], float],
        stale: bool,
    ) -> bool:
        """Ask how many points he spends on a roll. True if he spends any."""
        who, rolled = check.who, check.level
        most = min(who.luck, CRITICAL - rolled)
        if not most:
            return False

        def explain(points: int) -> Choice:
            level = Level(rolled + points)
            if not points:
                return Choice(0, f"No luck: {prospect(level)}", False, risk(level))
            text = (
                f"{points} point{'s' * (points > 1)}: {_NAMED[rolled]} "
                f"{check.purpose.replace('_', ' ')} becomes {level}, and {prospect(level)}"
            )
            return Choice(points, text, prospect(level) != prospect(Level(level - 1)), risk(level))

        about = {"on": check.purpose, "level": rolled, "left": who.luck, "routine": stale}
        spent = table.choose(who, "luck", range(most + 1), explain, **about)
        if spent:
            who.luck -= spent
            check.level, check.raised = Level(rolled + spent), True
            table.record(
                "luck", who, spent=spent, left=who.luck, level=check.level, on=check.purpose
            )
        return bool(spent)

    def prospect(self, blow: Blow, attack: Level, defence: Level) -> str:
        """What the blow would come to. Two pairs of levels differ only if their words do."""
        assert blow.attack
        verdict = self.verdict(blow, attack, defence)
        if verdict not in LANDING:
            words = {"fumble": "he rolls on the fumble table", "parried": "the parry stops it all"}
            return words.get(verdict, "the blow misses")
        parts = [
            "the blow impales" if blow.weapon.impales and attack >= SPECIAL else "the blow lands"
        ]
        if self.strays(blow, attack, blow.attack.raised or attack > blow.attack.level):
            parts = ["the blow goes to the chart"]
        elif blow.aim:
            parts.append(f" on the {blow.aim}")
        if attack == CRITICAL:
            parts.append(" for full damage through armour")
        if not blow.answered:
            parts.append(" unless it is stopped")
        for label, points in self.parry_terms(blow, defence):
            parts.append(f", less {-points} for the {label}")
        if defence == FUMBLE and blow.defence and blow.defence.weapon:
            parts.append(", with a roll on the fumble table for the parry")
        return "".join(parts)

    def risk(self, table: Table, blow: Blow, attack: Level, defence: Level) -> float:
        """The share of hit locations in which average damage would fell the defender."""
        if self.verdict(blow, attack, defence) not in LANDING:
            return 0.0
        # A house rule may write to the marks as it rolls damage, and this is only a guess.
        average = AverageTable(replace(table.state, marks=deepcopy(table.state.marks)))
        damage = self.damage_terms(average, blow, attack) + self.parry_terms(blow, defence)
        who, faces = blow.defender, (blow.aim,) if blow.aim else self.location_table(blow)
        felling = 0
        for place in set(faces) if total(damage) > 0 else ():
            harm = total(self.harm_terms(who, place, damage, attack < CRITICAL))
            felling += faces.count(place) if harm > 0 and self.felled(who, place, harm) else 0
        return felling / len(faces)


_NAMED = dict(zip(Level, ("fumbled", "failed", "successful", "special", "critical"), strict=True))
