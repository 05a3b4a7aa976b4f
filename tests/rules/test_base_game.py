"""RuneQuest 3's figures, blows and wounds."""

from fractions import Fraction
from math import floor

import pytest
from arena import (
    FACE,
    HIT,
    MISS,
    attack,
    blow,
    column,
    dummy,
    events,
    fight,
    fighter,
    shield,
    sword,
)

from rqnb import Level, Roundless

RULES = Roundless()
# Skill: critical to, special to, fumble from.
BANDS = {
    **{1: (1, 1, 96), 7: (1, 1, 96), 8: (1, 2, 96), 10: (1, 2, 96), 11: (1, 2, 97), 13: (1, 3, 97)},
    **{29: (1, 6, 97), 30: (2, 6, 97), 31: (2, 6, 98), 50: (3, 10, 98), 51: (3, 10, 99)},
    **{70: (4, 14, 99), 71: (4, 14, 100), 90: (5, 18, 100), 100: (5, 20, 100), 130: (7, 26, 100)},
}


def levels(critical, special, success, fumble):
    bounds = [(critical, Level.CRITICAL), (special, Level.SPECIAL), (success, Level.SUCCESS)]
    return [
        Level.FUMBLE
        if roll >= fumble
        else next((level for most, level in bounds if roll <= min(most, 95)), Level.FAILURE)
        for roll in range(1, 101)
    ]


@pytest.mark.parametrize("skill", BANDS)
def test_success_levels_as_tabled(skill):
    critical, special, fumble = BANDS[skill]
    expected = levels(critical, special, max(5, skill), fumble)
    assert [RULES.success_level(roll, skill) for roll in range(1, 101)] == expected


def test_every_roll_against_every_skill():
    def share(number, part):
        return max(1, floor(Fraction(number, part) + Fraction(1, 2)))

    for given in range(-20, 601):
        skill = max(1, given)
        expected = levels(
            share(skill, 20), share(skill, 5), max(5, skill), 101 - share(100 - skill, 20)
        )
        assert [RULES.success_level(roll, given) for roll in range(1, 101)] == expected, given


def test_strike_rank_bands():
    edges = (1, 9, 10, 15, 16, 19, 20, 40)
    assert [RULES.dex_sr(n) for n in edges] == [4, 4, 3, 3, 2, 2, 1, 1]
    assert [RULES.siz_sr(n) for n in edges] == [3, 3, 2, 2, 1, 1, 0, 0]


def test_damage_bonus_bands():
    expected = {12: "-1D4", 13: "0", 24: "0", 25: "1D4", 32: "1D4", 33: "1D6", 40: "1D6"}
    expected |= {41: "2D6", 56: "2D6", 57: "3D6", 72: "3D6", 73: "4D6"}
    assert {total: RULES.damage_bonus(total) for total in expected} == expected


@pytest.mark.parametrize(
    ("con", "total", "leg", "chest", "arm"),
    [(12, 12, 4, 5, 3), (13, 13, 5, 6, 4), (18, 15, 5, 6, 4), (24, 18, 6, 8, 5)],
)
def test_hit_points(con, total, leg, chest, arm):
    who = fight(fighter("A", con=con), dummy())["A"]
    assert who.hit_points == total
    assert [who.location_hp[at] for at in ("left leg", "chest", "right arm")] == [leg, chest, arm]


def test_fatigue_and_dodge_pay_for_enc_but_a_number_for_armour_has_none():
    played = blow(defender={"armour": "ringmail", "dodge": 50, "script": {"dodge": [MISS]}})
    assert played["B"].fatigue_points == 12 + 12 - 10
    assert column(played, "dodge", "skill") == [40]
    assert blow(defender={"armour": 5})["B"].fatigue_points == 24


def test_every_face_of_the_location_tables():
    melee = [4, 4, 3, 1, 3, 3, 2]
    missile = [3, 3, 4, 5, 2, 2, 1]
    body = fight(fighter("A"), dummy())["B"].body
    for faces, counts in ((body.melee, melee), (body.missile, missile)):
        assert list(faces) == [at for at, n in zip(FACE, counts, strict=True) for _ in range(n)]


BIG = {"hit_points": 90, "armour": 3}


@pytest.mark.parametrize(
    ("weapon", "roll", "script", "damage"),
    [
        ("broadsword", HIT, [5], 5 + 2 - 3),
        ("broadsword", 12, [5, 7], 5 + 7 + 2 - 3),
        ("broadsword", 3, [], 9 + 9 + 2),
        ("battleaxe", 12, [5], 5 + 2 - 3),
        ("battleaxe", 3, [], 10 + 2),
    ],
)
def test_damage_by_level(weapon, roll, script, damage):
    attacker = {"str": 14, "weapons": [{"name": weapon, "attack": 60}]}
    played = blow(attacker, BIG, attack=[roll], damage=script, bonus=[2], location=[12])
    assert column(played, "wound", "damage") == [damage]
    assert [a.value for a in played.answers if a.question.purpose == "damage"] == script


def test_damage_never_heals():
    played = blow({"str": 3, "siz": 9, "siz_sr": 2}, damage=[2], bonus=[-4], location=[12])
    assert column(played, "wound", "damage") == [0]
    assert played["B"].hit_points == 12


@pytest.mark.parametrize(
    ("parry", "ap", "wounds", "ap_left"),
    [(MISS, 5, [9 - 3], 5), (HIT, 9, [], 9), (HIT, 8, [0], 7), (HIT, 4, [2], 3), (1, 1, [], 1)],
)
def test_parry(parry, ap, wounds, ap_left):
    defender = BIG | {"weapons": [shield(ap=ap)], "script": {"parry": [parry]}}
    played = blow(None, defender, damage=[9], location=[12])
    assert column(played, "wound", "damage") == wounds
    assert played["B"].weapon("target shield").ap == ap_left


@pytest.mark.parametrize("attack_level", range(3))
@pytest.mark.parametrize("dodge_level", range(-1, 3))
def test_a_dodge_must_match_the_attack(attack_level, dodge_level):
    rolls = [HIT, 10, 1, MISS]
    defender = BIG | {"dodge": 60, "script": {"dodge": [rolls[dodge_level]]}}
    played = blow(None, defender, attack=[rolls[attack_level]])
    assert bool(events(played, "wound")) == (dodge_level < attack_level)


def test_no_defence_is_rolled_against_a_miss():
    assert not events(blow(None, {"dodge": 60}, attack=[MISS]), "dodge")


def test_he_defends_with_his_best_unless_he_says_otherwise():
    defender = {"dodge": 60, "weapons": [shield(70)]}
    assert column(blow(None, defender), "parry", "skill") == [70]
    told = defender | {"script": {"intent": [{"do": "wait", "defend": "dodge"}]}}
    assert column(blow(None, told), "dodge", "skill") == [60]


@pytest.mark.parametrize(
    ("location", "damage", "status"),
    [
        *[("head", 3, "in"), ("head", 4, "unconscious"), ("chest", 5, "disabled")],
        *[("abdomen", 7, "in"), ("abdomen", 8, "shock"), ("left arm", 5, "in")],
        *[("left arm", 6, "shock"), ("left leg", 4, "in"), ("chest", 12, "dead")],
    ],
)
def test_who_is_out(location, damage, status):
    attacker = {"weapons": [sword(damage=str(damage))]}
    assert blow(attacker, location=[FACE[location]])["B"].status == status


def test_double_damage_may_kill_but_not_in_a_limb():
    attacker, deadly = {"weapons": [sword(damage="8")]}, {"double_damage": "death"}
    assert blow(attacker, options=deadly, location=[FACE["abdomen"]])["B"].status == "dead"
    assert blow(attacker, options=deadly, location=[FACE["left leg"]])["B"].status == "shock"


def test_a_limb_takes_twice_its_points_at_most():
    wound = events(blow(damage=[9], location=[FACE["left arm"]]), "wound")[0]
    assert (wound["damage"], wound["location_hp"], wound["hit_points"]) == (6, -3, 6)


def test_fighting_from_the_ground():
    script = {"delay": [1, 1], "attack": [HIT, MISS], "location": [1], "damage": [4]}
    played = fight(
        fighter("A", script=script), fighter("B", script={"delay": [2], "attack": [MISS]}), until=16
    )
    assert column(played, "attack", "skill") == [60, 60 - 20, 60 + 20]


def test_a_useless_weapon_arm_cancels_the_blow_and_leaves_kick_or_flight():
    script = {"delay": [1], "attack": [HIT], "location": [FACE["right arm"]], "damage": [3]}
    played = fight(fighter("A", script=script), fighter("B", script={"delay": [3]}))
    played.run(until=7)
    played.run_to("intent", "B")
    assert [offer.using for offer in played.question.menu.legal("attack")] == ["kick"]
    played.step()
    assert column(played, "intent", "do", "B") == ["attack", "flee"]
    assert column(played, "cancel", "due", "B") == [10]


def test_a_useless_shield_arm_cannot_parry():
    defender = {"weapons": [shield()], "script": {"parry": [MISS]}}
    script = {"intent": [attack()] * 2, "delay": [1, 1], "attack": [HIT, HIT]}
    played = blow(None, defender, until=16, location=[16, 12], damage=[3, 2], **script)
    assert len(events(played, "parry")) == 1
    assert len(events(played, "wound")) == 2


def test_fatigue_below_zero_comes_off_rolls():
    played = blow({"fatigue_points": -7}, attack=[MISS])
    assert column(played, "attack", "skill") == [53]


def test_exhaustion_stops_his_blows_and_exposes_him():
    played = fight(fighter("A", script={"delay": [1]}), fighter("B", fatigue_points=-24), until=8)
    assert column(played, "intent", "do", "B")[0] == "wait"
    assert column(played, "attack", "skill") == [60 + 25]
