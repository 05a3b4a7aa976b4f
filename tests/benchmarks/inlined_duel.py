"""One duel written out by hand in a single loop: the yardstick for the engine's speed.

It is a second copy of the rules, so it lives here and nowhere else. It throws the same keyed dice.
"""

from arena import fighter, sword

from rqnb.model.dice import key_number, mix

SCENARIO = {
    "options": {"fumble_table": False, "exhaustion": False},
    "combatant": [
        fighter("A", dex=15, armour=3, weapons=[sword(70, parry=50)]),
        fighter("B", dex=11, armour=3, weapons=[sword(70, parry=50)]),
    ],
}
# Right leg, left leg, abdomen, chest, right arm, left arm, head.
FULL = (4, 4, 4, 5, 3, 3, 4)
FACES = [place for place, faces in enumerate((4, 4, 3, 1, 3, 3, 2)) for _ in range(faces)]
NEVER = 10**9


def level(roll, skill):
    if roll > 95 or (roll > skill and roll > 5):
        return 0
    return 3 if roll == 1 or roll <= (skill + 10) // 20 else 2 if roll <= (skill + 2) // 5 else 1


def duel(seed, number):
    """The winner: "A", "B" or None."""
    salt = mix(mix(seed) ^ number)
    points, total, ap = [list(FULL), list(FULL)], [12, 12], [10, 10]
    actions, asked, open_wounds = [0, 0], [{}, {}], [{}, {}]
    due, doing, kept = [0, 0], [None, None], [None, None]
    bleeds, fatigue, tires, now = [], 24, 12, 0

    def roll(who, purpose, sides):
        repeat = asked[who][purpose] = asked[who].get(purpose, 0) + 1
        return (mix(salt ^ key_number((who + 1, actions[who], purpose, repeat))) * sides >> 64) + 1

    def intend(who):
        actions[who] += 1
        asked[who] = {}
        hp = points[who]
        if hp[4] > 0 and ap[who]:
            deed, delay = "sword", 7
        elif min(hp[4], hp[5]) <= 0 < min(hp[:3]):
            deed, delay = "flee", 3
        elif max(hp[:2]) > 0:
            deed, delay = "kick", 8
        else:
            doing[who], due[who] = None, NEVER
            return
        if not kept[who] or kept[who][0] != now:
            kept[who] = now, roll(who, "delay", 3)
        doing[who], due[who] = deed, now + delay + kept[who][1]

    def felled(who):
        hp = points[who]
        return (
            total[who] <= 0
            or hp[3] <= 0
            or hp[6] <= 0
            or any(h <= -f for h, f in zip(hp, FULL, strict=True))
        )

    intend(1)
    intend(0)
    while True:
        who = 0 if due[0] <= due[1] else 1
        clock = min([tires, *(tick for tick, _, _ in bleeds)])
        now = min(due[who], clock)
        if now > 1200:
            return None
        if clock < due[who]:
            ticks = [("bleed", b) for b in bleeds if b[0] == now]
            if tires == now:
                fatigue, tires = fatigue - 1, now + 12
            for _, tick in ticks:
                bleeds.remove(tick)
                _, hurt, place = tick
                total[hurt] -= 1
                if total[hurt] > 0 and level(roll(hurt, "con", 100), 60 + min(0, fatigue)):
                    open_wounds[hurt][place] = False
                else:
                    bleeds.append((now + 12, hurt, place))
            if min(total) <= 0:
                return None if max(total) <= 0 else "AB"[total[0] <= 0]
            continue
        foe = 1 - who
        if doing[who] == "flee":
            return "AB"[foe]
        edged, tired = doing[who] == "sword", min(0, fatigue)
        skill = (
            (70 if edged else 15)
            + 20 * (min(points[foe][:3]) <= 0)
            - 20 * (min(points[who][:3]) <= 0)
        )
        blow, rethink = level(roll(who, "attack", 100), max(1, skill + tired)), False
        armed = points[foe][4] > 0 and ap[foe]
        parry = level(roll(foe, "parry", 100), max(1, 50 + tired)) if blow and armed else 0
        if blow and parry < 3:
            place = FACES[roll(who, "location", 20) - 1]
            if blow == 3:
                damage = 18 if edged else 6
            elif edged:
                damage = sum(roll(who, "damage", 8) + 1 for _ in range(blow))
            else:
                damage = roll(who, "damage", 6)
            if parry:
                damage -= ap[foe]
                ap[foe] -= damage > 0
                rethink = not ap[foe] and doing[foe] == "sword"
            damage -= 3 * (blow < 3)
            if damage > 0:
                hp = points[foe]
                if place in (0, 1, 4, 5):
                    damage = min(damage, hp[place] + FULL[place])
                hp[place] -= damage
                total[foe] -= damage
                if felled(foe):
                    return "AB"[who]
                rethink |= (doing[foe] == "sword" and hp[4] <= 0) or (
                    doing[foe] == "kick" and max(hp[:2]) <= 0
                )
                if hp[place] < 0 and not open_wounds[foe].get(place):
                    open_wounds[foe][place] = True
                    bleeds.append((now + 12, foe, place))
        for place, flowing in open_wounds[who].items():
            if not flowing and not level(roll(who, "con", 100), 60 + tired):
                open_wounds[who][place] = True
                bleeds.append((now + 12, who, place))
        kept[who] = None
        if rethink:
            intend(foe)
        intend(who)
