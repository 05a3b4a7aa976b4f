"""The fumble table, for attacks and parries."""

from typing import Any

from rqnb.engine.options import Option
from rqnb.model.catalogue import catalogue
from rqnb.model.state import Combatant, Effect
from rqnb.rules.blows import Blows
from rqnb.rules.contest import Blow
from rqnb.rules.skills import CRITICAL, FUMBLE, SUCCESS, Check
from rqnb.rules.table import Table

MOST_ROLLS = 20
"""One fumble can call for more; dice typed in by hand could do so for ever."""


class Fumbles(Blows):
    fumble_table = Option(True, "Roll on the fumble table. Without it a fumble is only a failure.")

    def resolve(self, table: Table, blow: Blow) -> None:
        # A fumbled parry comes first, since it can make the blow a critical.
        if blow.defence and blow.defence.weapon:
            self.fumble(table, blow, blow.defence)
        super().resolve(table, blow)

    def aftermath(self, table: Table, blow: Blow) -> None:
        if blow.attack:
            self.fumble(table, blow, blow.attack)
        super().aftermath(table, blow)

    def fumble(self, table: Table, blow: Blow, check: Check) -> None:
        if check.level != FUMBLE or not self.fumble_table:
            return
        rows = catalogue("fumbles")["rows"]
        owed, rolled = 1, 0
        while rolled < min(owed, MOST_ROLLS) and check.who.status == "in":
            row = rows[table.roll(check.who, "fumble", "1D100", self.fumble_row)]
            text = row["text"]
            if "strikes" in row and check is blow.defence:
                text = "is wide open" + " to a critical" * self.opens_guard(row)
            table.record("fumble", check.who, roll=table.face, result=text, gm=row.get("gm"))
            self.mishap(table, blow, check, row)
            owed, rolled = owed + row.get("again", 0), rolled + 1

    def fumble_row(self, roll: int) -> int:
        return next(n for n, row in enumerate(catalogue("fumbles")["rows"]) if roll <= row["to"])

    def opens_guard(self, row: dict[str, Any]) -> bool:
        return bool(row["strikes"] == "self" and row["force"] == "critical")

    def mishap(self, table: Table, blow: Blow, check: Check, row: dict[str, Any]) -> None:
        who = check.who

        def count(dice: str, what: str) -> int:
            return table.roll(who, "mishap", dice, what=what)

        times = count(row.get("times", "1"), "how many are lost")
        for deed in row.get("forfeit", ()):
            who.forfeits[deed] = who.forfeits.get(deed, 0) + times
        if "times" in row:
            table.record("mishap", who, dice=row["times"], roll=times)
        for lasting in row.get("lasts", ()):
            rounds = count(lasting["rounds"], "rounds on the ground")
            self.affect(table, who, lasting["name"], Effect(lasting["traits"]), rounds)
        if "drops" in row:
            shields = (weapon for weapon in who.weapons if weapon.kind == "shield")
            held = (weapon for weapon in shields if not self.hindrance(who, "parry", weapon))
            weapon = check.weapon if row["drops"] == "weapon" else next(held, None)
            if weapon and weapon.kind != "natural":
                away = count(row["rounds"], "rounds without it") if "rounds" in row else None
                self.disarm(table, who, weapon, away)
        if "strikes" in row and check is blow.attack:
            self.strike_amiss(table, blow, row)
        elif "strikes" in row and blow.attack and self.opens_guard(row):
            blow.attack.level = CRITICAL

    def strike_amiss(self, table: Table, blow: Blow, row: dict[str, Any]) -> None:
        who = blow.attacker
        victim = who if row["strikes"] == "self" else self.nearest_friend(table, blow)
        if not victim:
            table.record("note", who, text="No friend is near enough to be struck.")
            return
        wild = Blow(who, victim, blow.weapon)
        location = self.roll_location(table, who, victim, self.location_table(wild))
        level = CRITICAL if row["force"] == "critical" else SUCCESS
        damage = self.damage_terms(table, wild, level, row["force"] == "maximum")
        harm = self.harm_terms(victim, location, damage, level < CRITICAL)
        self.wound(table, victim, location, harm)

    def nearest_friend(self, table: Table, blow: Blow) -> Combatant | None:
        who = blow.attacker
        reach = blow.weapon.range[1] if blow.weapon.range else 3
        friends = [one for one in table.state.friends(who) if who.distance_to(one) <= reach]
        if not friends:
            return None
        least = min(map(who.distance_to, friends))
        nearest = [one for one in friends if who.distance_to(one) == least]
        pick = table.roll(who, "victim", f"1D{len(nearest)}", rivals=nearest, routine=True)
        return nearest[pick - 1]
