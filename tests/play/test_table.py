"""Running a real table: the roster, who answers, clock-only play, and the history."""

import pytest
from arena import HIT, MISS, column, dummy, events, fight, fighter, sword

from rqnb import Fight, InputError
from rqnb.rules.systems import SYSTEMS

BROO = {"name": "Broo", "side": "chaos", "creature": "broo", "weapons": [sword()], "answers": "kit"}


def test_a_fight_begins_once_it_has_two_sides():
    table = Fight(seed=1)
    table.add(fighter("Harst"))
    with pytest.raises(InputError, match="two sides"):
        table.step()
    table.add(BROO, copies=6)
    table.remove("Broo 2")
    table.edit("Harst", DEX=20)
    assert [who.name for who in table.state.combatants.values()][1:] == [
        f"Broo {n}" for n in (1, 3, 4, 5, 6)
    ]
    assert table.question.text == "SR 0. What does Harst intend?"
    assert (table["Harst"].dex_sr, len(events(table, "schedule"))) == (1, 5)


def test_the_limit_holds_when_adding():
    with pytest.raises(InputError, match="limit of 200"):
        Fight("duel").add(BROO, copies=10**9)


@pytest.mark.parametrize("rules", SYSTEMS)
def test_joining_in_mid_fight_is_in_the_history(rules):
    played = fight(dummy("A"), dummy(), until=2, rules=rules)
    played.add(BROO, copies=2)
    assert column(played, "enter", "time")[2:] == [2, 2]
    played.save("fight.json")
    played.undo()
    assert len(played.state.combatants) == 2
    played.redo()
    played.run()
    assert events(played, "attack", "Broo 2")


def test_an_edit_in_mid_fight_keeps_his_wounds_and_his_pending_blow():
    cut = [{"at": 1, "who": "A", "damage": 2, "location": "head"}]
    played = fight(fighter("A", script={"delay": [1], "attack": [MISS]}), dummy(), gm=cut, until=2)
    played.edit("A", name="Arn", con=24, weapons=[sword(80)])
    assert (played["Arn"].hit_points, played["Arn"].location_hp["head"]) == (18 - 2, 6 - 2)
    played.run(until=8)
    assert [(e["actor"], e["skill"]) for e in events(played, "attack")] == [("Arn", 80)]


@pytest.mark.parametrize("rules", SYSTEMS)
def test_taking_away_his_weapon_cancels_its_blow(rules):
    played = fight(fighter("A", dex=3), dummy(), rules=rules)
    played.run_to("intent", "B")
    played.edit("A", weapons=[])
    played.run(until=10)
    assert "broadsword" not in column(played, "attack", "weapon")


def test_players_are_asked_while_the_broos_answer_for_themselves():
    table = Fight({"combatant": [fighter("Harst", hit_points=99, dodge=40), BROO]}, seed=1)
    asked = set()
    while table.time < 60 and not table.over:
        asked.add(table.question.owner)
        table.step()
    assert asked == {table["Harst"].id}
    table.undo()
    assert table.question.owner == table["Harst"].id
    table.restart()
    table.answered_by("Harst", "kit rolls")
    table.answer("attack")
    assert table.question.is_decision


def test_a_whole_blow_can_be_typed_at_once_and_is_undone_at_once():
    played = fight(fighter("A", dex=9), dummy(dodge=50, hit_points=90))
    played.answer("attack", delay=2)
    played.run_to("attack")
    played.answer(HIT, location=12, damage=7, bonus=3)
    assert played.question.purpose == "dodge"
    played.answer(MISS)
    assert [(e["time"], e["location"], e["damage"]) for e in events(played, "wound")] == [
        (10, "chest", 7)
    ]
    played.undo()
    assert played.question.purpose == "dodge"


def test_dice_typed_ahead_are_checked_and_do_not_leak_into_a_later_blow():
    played = fight(fighter("A"), dummy(hit_points=90))
    played.run_to("attack")
    with pytest.raises(InputError, match=r"damage.*cannot show 30"):
        played.answer(HIT, location=12, damage=30)
    played.answer(MISS, location=12, damage=7)
    played.run_to("attack")
    played.answer(HIT)
    assert played.question.purpose == "location"


def test_clock_only_asks_for_intents_d3s_and_outcomes_and_keeps_the_clocks():
    played = fight(fighter("A", luck=2, script={"delay": [1] * 9}), dummy(), clock_only=True)
    asked = set()
    while played.time < 40:
        asked.add(played.question.purpose)
        if (played.time, played.question.purpose) == (8, "resolved"):
            played.answer("left arm 4")
        played.step()
    assert asked == {"intent", "delay", "resolved"}
    assert column(played, "outcome", "time")[:3] == [8, 16, 24]
    assert column(played, "bleed", "time") == [20, 32]


def test_clock_only_stops_for_the_blow_of_one_whom_the_kit_plays():
    played = fight(dummy("A", answers="kit"), BROO | {"script": {"delay": [1]}}, clock_only=True)
    assert played.question.text == "SR 8. Broo's blow at A is due. Roll it at the table."


def test_jumping_and_going_back_to_the_old_line():
    example = Fight("demetriose")
    example.run()
    whole = example.log
    example.jump(5)
    assert example.question.text.startswith("SR 7. Demetriose attacks")
    example.jump(12)
    assert example.time == 8
    example.correct(4, 1)
    assert example.log != whole[: len(example.log)]
    (old,) = example.branches
    assert "→ 2" in old
    example.switch(0)
    assert example.log == whole
