"""Small fights for tests.

A plain fighter has melee SR 5 and a broadsword of SR 2, so with a D3 of 1 he strikes on 8. He has
12 hit points (arm 3, leg 4, abdomen 4, chest 5, head 4), no damage bonus, no luck and no defence.
"""

import random

from rqnb import Fight

MISS, HIT = 90, 40
FACE = {"right leg": 1, "left leg": 5, "abdomen": 9, "chest": 12, "right arm": 13, "left arm": 16}
FACE["head"] = 19


def sword(attack=60, **more):
    return {"name": "broadsword", "attack": attack, "enc": 0, **more}


def shield(parry=50, **more):
    return {"name": "target shield", "parry": parry, "enc": 0, **more}


def fighter(name, side=None, script=None, **sheet):
    base = {"str": 12, "con": 12, "siz": 12, "dex": 12, "luck": 0, "weapons": [sword()]}
    return {"name": name, "side": side or name, **base, "script": script or {}, **sheet}


def dummy(name="B", side=None, script=None, **sheet):
    """He only stands there, and is slower than any attacker."""
    return fighter(name, side, script, **{"tactics": "passive", "dex": 10, **sheet})


def attack(*targets, **more):
    return {"do": "attack", "targets": list(targets or ["B"]), **more}


def fight(*combatants, gm=(), until=None, rules="roundless", seed=1, **options):
    table = {"combatant": list(combatants), "gm": list(gm), "options": options, "rules": rules}
    played = Fight(table, seed=seed)
    if until is not None:
        played.run(until=until)
    return played


def blow(attacker=None, defender=None, until=8, gm=(), options=None, **script):
    """A strikes B once, on SR 8, with these answers."""
    script = {"intent": [attack(), "wait"], "delay": [1], "attack": [HIT], **script}
    cast = fighter("A", script=script, **attacker or {}), dummy(**defender or {})
    return fight(*cast, until=until, gm=gm, **options or {})


def events(played, kind, actor=None):
    return [e for e in played.log if e["kind"] == kind and actor in (None, e["actor"])]


def column(played, kind, field, actor=None):
    return [event[field] for event in events(played, kind, actor)]


def random_scenario(seed, rules="roundless", placed=None, count=None):
    """Two to six fighters, or `count`, with a bit of everything."""
    rng = random.Random(seed)
    placed = rng.random() < 0.5 if placed is None else placed
    cast = []
    for seat in range(count or rng.randint(2, 6)):
        weapons = [sword(rng.choice([5, 40, 70, 120, 210]), parry=rng.randint(10, 90))]
        weapons += [shield(rng.randint(20, 90))] * (rng.random() < 0.4)
        weapons += [{"name": "self bow", "attack": 60}] * (rng.random() < 0.3)
        sheet = {key: rng.randint(6, 20) for key in ("str", "con", "siz", "dex", "pow")}
        sheet |= {"weapons": weapons, "armour": rng.randint(0, 5), "luck": rng.choice([None, 0, 3])}
        sheet |= {"dodge": rng.choice([None, 45]), "first_aid": 50, "move": rng.choice([2, 3, 4])}
        sheet["spells"] = rng.choice(
            [[], [], ["heal 2", "bladesharp 2"], ["disruption", "befuddle"]]
        )
        sheet["tactics"] = rng.choice(
            ["sensible", "aiming", "splitting", "casting", "stubborn", "evasive"]
        )
        if rng.random() < 0.2:
            sheet |= {"enters": rng.randint(1, 4 if rules == "phases" else 15)}
            sheet |= {"ambush": rng.random() < 0.5}
        if placed:
            sheet["position"] = [rng.uniform(-20, 20), rng.uniform(-20, 20)]
            sheet["mount"] = rng.choice([None, None, "horse"])
        cast.append(
            fighter(
                f"F{seat}", f"side {seat % rng.choice([2, 2, 3]) if seat > 1 else seat}", **sheet
            )
        )
    options = (
        {"time_limit": 200, "round_limit": 15} if rules != "roundless" else {"time_limit": 200}
    )
    if rules != "roundless" and rng.random() < 0.5:
        options |= {"luck": True, "osborn_bleeding": True, "osborn_aiming": True}
    options["spells_land"] = rng.choice(["this round", "next round"])
    options["ties"] = rng.choice(["roll-off", "simultaneous"])
    options["bleeding_clock"] = rng.choice(["location", "character"])
    return {"combatant": cast, "rules": rules, "options": options}


def with_a_change_of_target(**how):
    """A wounds One on 8, turns to Two when a friend fells One on 9, and misses on 16 and 24."""
    script = {"intent": [attack("One")], "delay": [2, 3, 3], "attack": [HIT, MISS, MISS]}
    friend = fighter(
        "Friend", "A", script | {"location": [19], "damage": [9]}, answers="kit", dex=11
    )
    foes = dummy("One", "foes", answers="kit"), dummy("Two", "foes", answers="kit", hit_points=90)
    played = Fight({"combatant": [fighter("A"), friend, *foes]}, seed=1, **how)
    one, two = attack("One"), attack("Two")
    for answer in (one, 1, HIT, 19, 2, one, 1, two, 65, two, 1, 77):
        played.answer(answer)
    return played


def deaths_after_playing_on(played):
    played.gm(play_on=True)
    played.run()
    return column(played, "out", "reason").count("dead")
