"""One exchange worked out by icepool alone, from the printed tables: the check on exact odds.

A broadsword at 60% with a 1D4 bonus, against a 50% parry of 6 AP, armour 2 and 12 hit points.
"""

from fractions import Fraction

import icepool
from arena import dummy, fighter, shield

SCENARIO = {
    "combatant": [fighter("A", str=14, script={}), dummy(armour=2, weapons=[shield(50, ap=6)])]
}


def location_and_damage():
    d, die = icepool.d, icepool.Die
    attack = die({"critical": 3, "special": 9, "success": 48, "miss": 40})
    parry = die({"critical": 3, "success": 47, "miss": 50})
    place = die({"right leg": 4, "left leg": 4, "abdomen": 3, "chest": 1})
    place = die({**place, "right arm": 3, "left arm": 3, "head": 2})
    sword = d(8) + 1
    damage = {"success": sword + d(4), "special": 2 @ sword + d(4), "critical": 18 + d(4)}

    def wound(level, parried, where, rolled):
        rolled -= 6 * (parried == "success")
        if rolled <= 0:
            return "none", 0
        most = 6 if "arm" in where else 8 if "leg" in where else 999
        return where, min(most, max(0, rolled - 2 * (level != "critical")))

    def exchange(level, parried):
        if level == "miss" or parried == "critical":
            return "none", 0
        return icepool.map(wound, level, parried, place, damage[level])

    both = icepool.map(exchange, attack, parry)
    return [
        {outcome: Fraction(n, part.denominator()) for outcome, n in part.items()}
        for part in (both.marginals[0], both.marginals[1])
    ]
