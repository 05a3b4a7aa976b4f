"""The fumble table, for attacks and parries. Its rows are data."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from rqnb.model.blow import Blow, Check
from rqnb.model.catalogue import catalogue
from rqnb.model.state import Combatant, Effect
from rqnb.model.terms import CRITICAL, SUCCESS, Term
from rqnb.rules.rq3 import effects
from rqnb.rules.rq3.landing import location_table, roll_location

if TYPE_CHECKING:
    from rqnb.rules.rq3.table import Table

Row = dict[str, Any]

MOST_ROLLS = 20
"""One fumble can call for more; dice typed in by hand could do so for ever."""


def forfeited(table: Table, who: Combatant, deed: str) -> bool:
    """Whether a fumble has cost him this attack, parry or dodge. If so, it is now paid for."""
    if not who.forfeits.get(deed):
        return False
    who.forfeits[deed] -= 1
    table.record("forfeit", who, deed=deed)
    return True


def roll_on_table(table: Table, blow: Blow, check: Check) -> None:
    rows, attacking = catalogue("fumbles")["rows"], check.purpose == "attack"
    who = blow.attacker if attacking else blow.defender
    owed, rolled = 1, 0
    while rolled < min(owed, MOST_ROLLS) and who.status == "in":
        row = rows[table.roll(who, "fumble", "1D100", _row_of)]
        opens_guard = row.get("strikes") == "self" and row["force"] == "critical"
        text = row["text"]
        if "strikes" in row and not attacking:
            text = "is wide open" + " to a critical" * opens_guard
        table.record("fumble", who, roll=table.face, result=text, gm=row.get("gm"))
        _mishap(table, who, check, row)
        if "strikes" in row and attacking:
            _strike_amiss(table, blow, row)
        elif opens_guard and blow.attack:
            blow.attack = blow.attack._replace(level=CRITICAL)
        owed, rolled = owed + row.get("again", 0), rolled + 1


def _row_of(roll: int) -> int:
    return next(n for n, row in enumerate(catalogue("fumbles")["rows"]) if roll <= row["to"])


def _mishap(table: Table, who: Combatant, check: Check, row: Row) -> None:
    def count(dice: str, what: str) -> int:
        return table.roll(who, "mishap", dice, what=what)

    times = count(row.get("times", "1"), "how many are lost")
    for deed in row.get("forfeit", ()):
        who.forfeits[deed] = who.forfeits.get(deed, 0) + times
    if "times" in row:
        table.record("mishap", who, dice=row["times"], roll=times)
    for lasting in row.get("lasts", ()):
        rounds = count(lasting["rounds"], "rounds on the ground")
        effects.lay(table, who, lasting["name"], Effect(lasting["traits"]), rounds)
    if "drops" in row:
        shields = (weapon for weapon in who.weapons if weapon.kind == "shield")
        held = (weapon for weapon in shields if not table.rules.hindrance(who, "parry", weapon))
        weapon = check.weapon if row["drops"] == "weapon" else next(held, None)
        if weapon and weapon.kind != "natural":
            away = count(row["rounds"], "rounds without it") if "rounds" in row else None
            effects.disarm(table, who, weapon, away)


def _strike_amiss(table: Table, blow: Blow, row: Row) -> None:
    rules, who, critical = table.rules, blow.attacker, row["force"] == "critical"
    victim = who if row["strikes"] == "self" else _nearest_friend(table, blow)
    if not victim:
        table.record("note", who, text="No friend is near enough to be struck.")
        return
    wild = Blow(who, victim, blow.weapon, attack=blow.attack)
    wild.outcome = "critical" if critical else "hit"
    wild.location = roll_location(table, who, victim, location_table(rules, wild))
    level = CRITICAL if critical else SUCCESS
    damage = rules.damage_terms(table, wild, level, row["force"] == "maximum")
    stopped = [Term(label, -points) for label, points in rules.protection_terms(table, wild)]
    rules.wound(table, victim, wild.location, damage + stopped)


def _nearest_friend(table: Table, blow: Blow) -> Combatant | None:
    who = blow.attacker
    reach = blow.weapon.range[1] if blow.weapon.range else 3
    friends = [one for one in table.state.friends(who) if who.distance_to(one) <= reach]
    if not friends:
        return None
    least = min(map(who.distance_to, friends))
    nearest = [one for one in friends if who.distance_to(one) == least]
    return nearest[table.roll(who, "victim", f"1D{len(nearest)}", rivals=nearest, routine=True) - 1]
