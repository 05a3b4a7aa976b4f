from fractions import Fraction

import pytest
from arena import FACE, HIT, MISS, attack, blow, column, dummy, events, fight, fighter, sword

import rqnb

CHART = {
    "head": [(1, 21, "right arm"), (22, 43, "left arm"), (44, 50, "chest")],
    "right arm": [(1, 25, "abdomen"), (26, 42, "chest"), (43, 50, "head")],
    "left arm": [(1, 25, "abdomen"), (26, 42, "chest"), (43, 50, "head")],
    "chest": [(1, 13, "abdomen"), (14, 27, "right arm"), (28, 42, "left arm"), (43, 50, "chest")],
    "abdomen": [
        *[(1, 3, "chest"), (4, 15, "right arm"), (16, 25, "left arm")],
        *[(26, 38, "right leg"), (39, 50, "left leg")],
    ],
    "right leg": [(1, 21, "abdomen"), (22, 50, "left leg")],
    "left leg": [(1, 21, "abdomen"), (22, 50, "right leg")],
}


def aimed(aim, roll, points=0, options=None, **script):
    attacker = {"weapons": [sword(80)], "luck": points}
    script |= {"intent": [attack(aim=aim), "wait"], "aim_delay": [2], "attack": [roll]}
    return blow(attacker, {"hit_points": 90}, 13, options=options, **script)


def test_aiming_adds_d3_and_3_and_halves_the_skill():
    played = aimed("head", MISS)
    assert [n for _, n in events(played, "schedule")[0]["terms"]] == [0, 5, 2, 1, 2, 3]
    assert column(played, "attack", "skill") == [40]


@pytest.mark.parametrize(
    ("roll", "lands"), [(20, ["head"]), (21, ["chest"]), (40, ["chest"]), (41, [])]
)
def test_a_quarter_of_the_skill_lands_where_called(roll, lands):
    assert column(aimed("head", roll, chart=[44]), "wound", "location") == lands


@pytest.mark.parametrize("called", CHART)
def test_both_ends_of_every_band_of_the_chart(called):
    for low, high, location in [*CHART[called], (51, 100, None)]:
        for roll in (low, high):
            lands = column(aimed(called, 30, chart=[roll]), "wound", "location")
            assert lands == ([location] if location else []), roll


def test_the_amended_chart():
    played = aimed("chest", 30, chart=[43], options={"aim_chart": "amended"})
    assert column(played, "wound", "location") == ["head"]


def test_preview_of_an_aimed_blow():
    played = fight(fighter("A", weapons=[sword(80)]), dummy())
    played.run_to("intent", "A")
    seen = rqnb.preview(played, "attack", aim="head")
    assert (seen.called, seen.nearby) == (Fraction(20, 100), Fraction(10, 100))
    assert (seen.earliest, seen.latest) == (7 + 1 + 4, 7 + 3 + 6)
    # From the chest, 8 of the chart's 100 come back to the chest.
    assert rqnb.preview(played, "attack", aim="chest").called == Fraction(216, 1000)


def lucky_dodge():
    defender = {"dodge": 60, "luck": 2, "script": {"dodge": [10]}}
    played = blow(None, defender, until=7, attack=[1])
    played.run_to("luck")
    return played


def test_the_post_s_lucky_dodge():
    played = lucky_dodge()
    offer = "1 point: special dodge becomes critical, and the blow misses"
    assert [choice.text for choice in played.question.choices][1:] == [offer]
    spent = played.answer(1).only("luck")[0]
    assert (spent["spent"], spent["left"], spent["level"]) == (1, 1, "critical")
    assert not events(played, "wound")
    assert column(played, "dodge", "level") == ["special"]


def test_tactics_spend_luck_on_a_felling_blow_but_not_on_a_scratch():
    played = lucky_dodge()
    assert played.step().only("luck")[0]["spent"] == 1
    defender = {"dodge": 60, "luck": 2, "armour": 5, "script": {"dodge": [MISS]}}
    assert not events(blow(None, defender), "luck")


def test_he_cannot_spend_more_than_he_has_or_go_past_critical():
    with pytest.raises(rqnb.InputError, match="Choose from 0 or 1"):
        lucky_dodge().answer(2)


def test_luck_turns_a_miss_into_a_hit_and_only_then_is_the_defence_rolled():
    defender = {"dodge": 60, "script": {"dodge": [MISS]}}
    played = blow({"luck": 1}, defender, attack=[MISS], luck=[1])
    kinds = [e["kind"] for e in played.log.only("attack", "luck", "dodge", "wound")]
    assert kinds == ["attack", "luck", "dodge", "wound"]


def test_they_bid_in_turn_until_neither_spends():
    defender = {"dodge": 60, "luck": 3, "script": {"dodge": [HIT], "luck": [1, 1]}}
    played = blow({"luck": 2}, defender, luck=[1, 1])
    assert [(e["actor"], e["level"]) for e in events(played, "luck")] == [
        *[("A", "special"), ("B", "special"), ("A", "critical"), ("B", "critical")]
    ]
    assert not events(played, "wound")


def test_nobody_is_stopped_for_luck_that_could_not_help():
    # One point makes the dodge a success, which does nothing against a critical.
    defender = {"dodge": 60, "luck": 1, "script": {"dodge": [MISS]}}
    played = blow(None, defender, until=7, attack=[1])
    played.run_to("dodge")
    played.step()
    assert played.question.purpose == "location"


def test_luck_averts_a_fumble():
    assert not events(blow({"luck": 1}, attack=[100], luck=[1]), "fumble")


@pytest.mark.parametrize(
    ("roll", "spend", "lands"), [(MISS, 1, "chest"), (MISS, 2, "head"), (30, 1, "head")]
)
def test_luck_on_an_aimed_blow(roll, spend, lands):
    played = aimed("head", roll, spend, luck=[spend], chart=[44])
    assert column(played, "wound", "location") == [lands]


def test_starting_luck_is_d3_plus_1():
    rolled = {fight(fighter("A", luck=None), dummy(), seed=seed)["A"].luck for seed in range(40)}
    assert rolled == {2, 3, 4}


def test_luck_does_not_come_back_in_the_next_fight():
    played = lucky_dodge()
    played.answer(1)
    again = rqnb.Fight(played.scenario, bring=played.character("B"))
    assert again["B"].luck == 1


def test_no_luck_on_a_con_roll():
    defender = {"luck": 3, "script": {"con": [MISS]}}
    played = blow(None, defender, until=20, location=[FACE["left arm"]], damage=[4])
    assert column(played, "con", "passed") == [False]
    assert "luck" not in [answer.question.purpose for answer in played.answers]
