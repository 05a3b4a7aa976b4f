"""Osborn's clock."""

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

from rqnb import InputError

BOW = {"name": "self bow", "attack": 60}


def dues(played, who="A"):
    return column(played, "schedule", "due", who)


def swinger(name="A", side=None, delay=(1,), intent=(), **sheet):
    script = {"delay": list(delay), "attack": [MISS] * 9, "intent": list(intent)}
    return fighter(name, side, script | sheet.pop("script", {}), **sheet)


def test_the_slowest_states_his_intent_first():
    cast = fighter("A", dex=17), fighter("B", dex=15), fighter("C", dex=10), fighter("D", dex=9)
    assert column(fight(*cast, until=0), "intent", "actor") == ["D", "C", "B", "A"]


def test_higher_dex_acts_first_on_one_strike_rank_unless_the_gm_reorders():
    cast = swinger("A", dex=11), swinger("B", dex=14)
    assert column(fight(*cast, until=8), "attack", "actor") == ["B", "A"]
    gm = [{"at": 5, "who": "A", "first": True}]
    assert column(fight(*cast, until=8, gm=gm), "attack", "actor") == ["A", "B"]


@pytest.mark.thorough
def test_a_tie_is_an_even_roll_off():
    firsts = [
        column(fight(swinger("A"), swinger("B"), until=8, seed=seed), "attack", "actor")[0]
        for seed in range(200)
    ]
    assert 77 <= firsts.count("A") <= 123  # 99.9% of fair runs.


def test_simultaneous_blows_can_fell_both():
    script = {"delay": [1], "attack": [HIT], "location": [FACE["head"]], "damage": [5]}
    cast = fighter("A", script=script), fighter("B", script=script)
    both = fight(*cast, until=8, ties="simultaneous")
    assert (both.over, both.winner, len(events(both, "out"))) == (True, None, 2)
    assert len(events(fight(*cast, until=8), "out")) == 1


def test_one_strike_rank_runs_entries_gm_actions_then_clocks():
    gm = [{"at": 12, "after": True, "note": "late"}, {"at": 12, "note": "early"}]
    cast = swinger(weapons=[sword(sr=6)]), dummy(), dummy("C", "B", enters=12)
    kinds = [e["kind"] for e in fight(*cast, gm=gm, until=12).log if e["time"] == 12]
    wanted = ("enter", "note", "attack", "fatigue")
    assert [k for k in kinds if k in wanted] == [
        "enter",
        "note",
        "attack",
        "note",
        *["fatigue"] * 2,
    ]


def test_fatigue_runs_from_his_own_entry_and_a_side_yet_to_enter_is_still_in():
    played = fight(dummy("A"), dummy("B", enters=5), until=30)
    assert column(played, "fatigue", "time", "A") == [12, 24]
    assert column(played, "fatigue", "time", "B") == [17, 29]


def test_one_with_nobody_to_fight_starts_when_a_foe_comes():
    assert dues(fight(swinger(), dummy(enters=5), until=5)) == [5 + 8]


def test_time_limit_is_a_draw():
    played = fight(dummy("A"), dummy("B"), until=5000)
    assert (played.over, played.winner, played.time) == (True, None, 1200)


@pytest.mark.parametrize(
    ("skill", "due"), [(99, 8), (100, 7), (199, 7), (200, 6), (400, 4), (500, 4), (600, 4)]
)
def test_mastery_goes_down_to_dex_sr_and_the_d3_is_still_added(skill, due):
    assert dues(fight(swinger(weapons=[sword(skill)]), dummy(), until=0)) == [due]


def three_foes():
    return [dummy(name, "foes") for name in "BCD"]


@pytest.mark.parametrize(("rounding", "skill"), [("down", 33), ("up", 34)])
def test_split_among_three(rounding, skill):
    script = {"split_delay": [3, 1]}
    splitter = swinger(delay=[2, 1], intent=[attack(*"BCD")], weapons=[sword(100)], script=script)
    played = fight(splitter, *three_foes(), until=14, rounding=rounding)
    blows = [(e["time"], e["target"], e["skill"]) for e in events(played, "attack")]
    # Mastery counts the undivided 100%; the next attack counts from the last blow.
    assert blows == [(8, "B", skill), (12, "C", skill), (14, "D", skill)]
    assert dues(played)[-1] == 14 + 7


def test_divisions_round_once():
    script = {"aim_delay": [1], "split_delay": [1, 1]}
    splitter = swinger(intent=[attack(*"BCD", aim="head")], weapons=[sword(99)], script=script)
    played = fight(splitter, *three_foes(), until=12)
    assert column(played, "attack", "skill") == [99 // 6]


def test_a_penalty_moves_every_blow_of_a_split():
    splitter = swinger(intent=[attack("B", "C")], script={"split_delay": [2]})
    played = fight(splitter, *three_foes(), gm=[{"at": 3, "who": "A", "penalty": 4}], until=3)
    assert dues(played) == [8, 11, 12, 15]


def test_a_penalty_waits_for_one_with_nothing_pending():
    gm = [{"at": 2, "who": "A", "penalty": 4}, {"at": 3, "who": "A", "intent": attack()}]
    assert dues(fight(swinger(intent=["wait"]), dummy(), gm=gm, until=3)) == [3 + 8 + 4]


@pytest.mark.parametrize(
    ("at", "intent", "expected"),
    [
        (4, attack("C"), [(9, "C")]),
        (4, attack("C", weapon="kick"), [(4 + 5 + 3 + 3, "C")]),
        (0, attack("C", weapon="kick"), [(0 + 5 + 3 + 2, "C")]),
        (4, attack("D", "B"), [(9, "D"), (9 + 1 + 1, "B")]),
    ],
)
def test_changing_intent(at, intent, expected):
    changer = swinger(delay=[2, 3], intent=[attack("B")], script={"split_delay": [1]})
    played = fight(changer, *three_foes(), gm=[{"at": at, "who": "A", "intent": intent}], until=15)
    assert [(e["time"], e["target"]) for e in events(played, "attack")] == expected


def test_he_keeps_his_strike_rank_when_his_target_falls():
    gm = [{"at": 5, "who": "B", "damage": 12}]
    played = fight(swinger(intent=[attack("B"), attack("D")]), *three_foes(), gm=gm, until=8)
    assert [(e["time"], e["target"]) for e in events(played, "attack")] == [(8, "D")]


def test_a_split_under_way_keeps_its_share_when_retargeted():
    gm = [{"at": 9, "who": "C", "damage": 12}]
    splitter = swinger(intent=[attack("B", "C"), attack("D")], script={"split_delay": [3]})
    played = fight(splitter, *three_foes(), gm=gm, until=12)
    assert [(e["time"], e["target"], e["skill"]) for e in events(played, "attack")][1] == (
        12,
        "D",
        30,
    )


def test_blows_due_before_he_gets_away_still_fall():
    runner = dummy(script={"intent": ["flee"], "delay": [3]})
    quick = fight(swinger(dex=20, siz=20), runner, until=30)
    assert (column(quick, "attack", "time"), quick.time, quick.winner) == ([4], 6, "A")
    assert not events(fight(swinger(), runner, until=30), "attack")


def test_the_gm_brings_a_runner_back_with_a_penalty():
    played = fight(dummy("A"), fighter("B", script={"intent": ["flee"], "delay": [1, 2]}), until=9)
    played.gm("B", bring_back=True, penalty=5)
    played.run(until=4)
    assert (played.over, dues(played, "B")) == (False, [4, 4 + 9 + 5])


@pytest.mark.parametrize("defence", ["parry", "dodge"])
def test_a_defence_is_divided_among_all_with_a_blow_pending(defence):
    sheet = {"weapons": [shield(100)]} if defence == "parry" else {"dodge": 100}
    foes = [
        fighter(name, "foes", {"intent": [attack(), "wait"], "delay": [n], "attack": [HIT]})
        for n, name in enumerate("CDE", 1)
    ]
    played = fight(dummy(hit_points=900, script={defence: [MISS] * 3}, **sheet), *foes, until=10)
    assert column(played, defence, "skill") == [33, 50, 100]


def test_whoever_he_does_not_name_is_unopposed():
    foes = [fighter(n, "foes", {"delay": [1], "attack": [HIT]}) for n in "CDE"]
    script = {"intent": [{"do": "wait", "defend": {"against": ["C", "D"]}}], "parry": [MISS] * 2}
    played = fight(dummy(hit_points=900, weapons=[shield(80)], script=script), *foes, until=8)
    assert sorted((e["target"], e["skill"]) for e in events(played, "parry")) == [
        ("C", 40),
        ("D", 40),
    ]


@pytest.mark.parametrize(("metres", "extra"), [(1, 0), (1.5, 1), (4, 1), (4.1, 2), (31, 10)])
def test_movement_is_a_penalty(metres, extra):
    played = fight(swinger(position=[0, 0]), dummy(position=[metres, 0]), until=8 + extra)
    assert column(played, "attack", "time") == [8 + extra]
    assert played["A"].distance_to(played["B"]) == pytest.approx(1)


def test_missiles_load_then_fire_on_the_missile_table_with_no_bonus():
    script = {"delay": [2, 3, 1], "attack": [HIT], "location": [11], "damage": [3]}
    played = fight(fighter("A", script=script, weapons=[BOW], str=18), dummy(), until=11)
    assert [(e["time"], e["action"], e["due"]) for e in events(played, "schedule")] == [
        *[(0, "load", 5), (5, "fire", 11), (11, "load", 15)]
    ]
    assert [(e["location"], e["damage"]) for e in events(played, "wound")] == [("chest", 3)]


def test_a_loaded_weapon_fires_at_once_and_a_thrown_one_adds_half_the_bonus():
    javelin = {"name": "javelin", "attack": 60, "loaded": True}
    script = {"delay": [1], "attack": [HIT], "location": [11], "damage": [2], "bonus": [4]}
    played = fight(fighter("A", script=script, weapons=[javelin], str=18), dummy(), until=4)
    assert column(played, "wound", "damage") == [2 + 2]


@pytest.mark.parametrize(("metres", "skill"), [(90, 60), (91, 30), (120, 30)])
def test_range(metres, skill):
    archer = swinger(delay=[1, 1], weapons=[sword(), BOW], position=[0, 0])
    assert column(fight(archer, dummy(position=[metres, 0]), until=8), "attack", "skill") == [skill]


def test_no_shot_beyond_the_longest_range():
    archer = swinger(intent=["shoot"], weapons=[BOW], position=[0, 0])
    with pytest.raises(InputError, match="in range"):
        fight(archer, dummy(position=[121, 0]), until=0)


def test_missile_defence_option():
    archer = fighter("A", script={"delay": [1, 1], "attack": [HIT]}, weapons=[BOW])
    target = dummy(weapons=[sword(parry=90), shield(40)])
    for option, skills in (("any", [90]), ("shield", [40]), ("none", [])):
        played = fight(archer, target, until=8, missile_defence=option)
        assert column(played, "parry", "skill") == skills


def test_the_delay_die_is_an_option():
    assert dues(blow(until=0, delay=[6], options={"delay_die": "1D6"})) == [13]
    assert dues(blow(until=0, options={"delay_die": "0"})) == [7]
    with pytest.raises(InputError, match=r"A's script, delay answer 1.*cannot show 6"):
        blow(until=0, delay=[6])


@pytest.mark.parametrize(("place", "skill"), [([200, 0], 50), ([0, 1], 25), (None, 25)])
def test_only_a_foe_within_reach_divides_a_parry(place, skill):
    near = fighter("A", "foes", {"delay": [2], "attack": [HIT]}, position=[1, 0])
    other = fighter("C", "foes", {"delay": [3]}, position=place)
    played = fight(near, other, dummy(weapons=[shield(50)], position=[0, 0]), until=9)
    assert [(e["time"], e["skill"]) for e in events(played, "parry")] == [(9, skill)]
