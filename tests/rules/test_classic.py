"""RuneQuest 3's own round."""

import pytest
from arena import FACE, HIT, MISS, attack, column, dummy, events, fighter, shield, sword
from arena import fight as any_fight

from rqnb import InputError


def fight(*cast, **more):
    return any_fight(*cast, rules="classic", **more)


def swinger(script=None, **sheet):
    return fighter("A", script={"attack": [MISS] * 9, **(script or {})}, **sheet)


def test_a_blow_falls_on_the_same_strike_rank_of_every_round_with_no_d3_or_mastery():
    played = fight(swinger({"attack": [96] * 3}, dex=16, weapons=[sword(150)]), dummy(), until=30)
    assert [(e["round"], e["time"]) for e in events(played, "attack")] == [(1, 6), (2, 16), (3, 26)]
    assert column(played, "fatigue", "time", "A") == [10, 20, 30]
    assert column(played, "intent", "round", "A") == [1, 2, 3]


@pytest.mark.parametrize(("penalty", "times"), [(3, [10, 17]), (4, [17])])
def test_a_blow_past_10_is_lost(penalty, times):
    gm = [{"at": 1, "who": "A", "penalty": penalty}]
    assert column(fight(swinger(), dummy(), gm=gm, until=20), "attack", "time") == times


@pytest.mark.parametrize(("dex", "times"), [(12, [3, 9]), (16, [2, 7]), (20, [1, 5, 9])])
def test_arrows(dex, times):
    archer = swinger(dex=dex, weapons=[{"name": "self bow", "attack": 60}])
    assert column(fight(archer, dummy(), until=20), "attack", "time") == times + [
        t + 10 for t in times
    ]


def test_a_spell_runs_on_into_the_next_round():
    mage = swinger({"intent": [{"do": "cast", "points": 9}, "wait"]}, spells={"protection": 9})
    assert column(fight(mage, dummy(), until=20), "casting", "time") == [3 + 9]


def test_movement_delays_the_blow_and_a_long_way_is_run_at_double_pace():
    assert column(
        fight(swinger(position=[0, 0]), dummy(position=[10, 0]), until=10), "attack", "time"
    ) == [10]
    far = fight(swinger(position=[0, 0]), dummy(position=[99, 0]), until=10)
    assert column(far, "move", "to") == [[(10 - 3) * 3 * 2, 0]]


def test_changing_intent_or_target_costs_3():
    foes = dummy(), dummy("C", "B")
    quick = swinger({"intent": [attack("B")]}, dex=20)
    changed = fight(quick, *foes, gm=[{"at": 1, "who": "A", "intent": attack("C")}], until=10)
    assert column(changed, "attack", "time") == [1 + 3 + 5]
    felled = fight(quick, *foes, gm=[{"at": 1, "who": "B", "damage": 99}], until=10)
    assert [(e["time"], e["target"]) for e in events(felled, "attack")] == [(5 + 3, "C")]


def test_only_100_or_more_may_split():
    foes, script = (dummy(), dummy("C", "B")), {"intent": [attack("B", "C")]}
    played = fight(swinger(script, weapons=[sword(100)]), *foes, until=10)
    assert [(e["time"], e["skill"]) for e in events(played, "attack")] == [(7, 50), (10, 50)]
    with pytest.raises(InputError, match="at most 1 target"):
        fight(swinger(script, weapons=[sword(99)]), *foes, until=10)


def test_an_aimed_blow_waits_for_10_at_half_skill_and_has_no_chart():
    played = fight(swinger({"intent": [attack(aim="head")], "attack": [30]}), dummy(), until=10)
    assert [(e["time"], e["skill"]) for e in events(played, "attack")] == [(10, 30)]
    assert column(played, "wound", "location") == ["head"]


@pytest.mark.parametrize(
    ("weapons", "tactics", "skills"),
    [
        ([shield(70)], "passive", [70]),
        ([shield(120)], "passive", [60, 60]),
        ([shield(70), sword(parry=40)], "passive", [70, 40]),
        ([shield(70), sword(parry=40)], "stubborn", [70]),
    ],
)
def test_two_actions_and_one_parry_a_weapon(weapons, tactics, skills):
    foes = [fighter(name, "foes", {"attack": [HIT]}) for name in "CDE"]
    script = {"parry": [MISS] * 2, "attack": [MISS]}
    played = fight(
        dummy(weapons=weapons, tactics=tactics, hit_points=900, script=script), *foes, until=10
    )
    assert column(played, "parry", "skill") == skills


def test_rq3_s_own_bleeding():
    def cut(location, damage, *rolls):
        gm = [{"at": 3, "who": "B", "damage": damage, "location": location}]
        played = fight(
            dummy("A"), dummy(script={"con": list(rolls)}), dummy("C", "B"), gm=gm, until=40
        )
        return column(played, "bleed", "time")

    assert cut("left arm", 5) == []
    assert cut("abdomen", 4, 61, 60, 61, 12) == [10, 30]
    assert cut("abdomen", 8) == [10, 20, 30, 40]


def test_a_rider_charges_on_his_mount_s_dex_sr():
    lancer = swinger(
        {"attack": [HIT], "bonus": [18], "location": [FACE["chest"]]},
        dex=5,
        mount="horse",
        position=[0, 0],
        weapons=[{"name": "lance", "attack": 120}],
    )
    played = fight(lancer, dummy(position=[21, 0]), until=10)
    assert [(e["time"], e["skill"]) for e in events(played, "attack")] == [(3 + 2 + 0, 100 + 10)]
