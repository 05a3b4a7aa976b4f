"""A change that waits for a blow builds on those that wait before it."""

import pytest
from arena import HIT, dummy, events, fight, fighter

from rqnb import InputError, open_fight


@pytest.fixture
def played():
    at_the_location = fight(fighter("Harst", armour=3), dummy(hit_points=40))
    at_the_location.run_to("attack")
    at_the_location.answer(HIT)
    assert at_the_location.question.purpose == "location"
    return at_the_location


def settle(played):
    played.answer(12)
    played.answer(2)
    assert not events(played, "refused")


@pytest.mark.parametrize("reload", [False, True])
def test_two_edits_both_count(played, reload):
    played.edit("Harst", armour=7)
    if reload:
        played.save("fight.json")
        played = open_fight("fight.json")
    played.edit("Harst", dex=9)
    settle(played)
    assert (played["Harst"].sheet.armour["head"], played["Harst"].dex) == (7, 9)


def test_an_edit_that_was_undone_is_not_built_on(played):
    played.edit("Harst", armour=7)
    played.undo()
    played.edit("Harst", dex=9)
    settle(played)
    assert (played["Harst"].sheet.armour["head"], played["Harst"].dex) == (3, 9)


def test_an_edit_builds_on_one_that_waits_behind_the_gm_s_dice(played):
    played.gm("B", damage="1D3")
    played.edit("Harst", armour=7)
    settle(played)
    assert played.question.dice == "1D3"
    played.edit("Harst", dex=9)
    played.answer(1)
    assert (played["Harst"].sheet.armour["head"], played["Harst"].dex) == (7, 9)


def test_a_new_name_and_a_new_weapon_are_known_at_once(played):
    played.edit("Harst", name="Hal", weapons=[{"name": "dagger", "attack": 40}])
    with pytest.raises(InputError, match="unknown combatant"):
        played.edit("Harst", dex=9)
    with pytest.raises(InputError, match="broadsword"):
        played.gm("Hal", disarm="broadsword")
    played.gm("Hal", disarm="dagger")
    played.add(fighter("Hal", "Harst"))
    settle(played)
    assert [who.name for who in played.state.combatants.values()] == ["Hal", "B", "Hal 2"]
    assert list(played["Hal"].effects) == ["dagger dropped"]


def test_those_who_wait_to_join_can_be_changed(played):
    played.add([dummy("C", "wolves"), dummy("D", "wolves")])
    played.edit("C", dex=5)
    played.gm("wolves", modifier="darkness")
    played.answered_by("C", "kit")
    played.remove("D")
    with pytest.raises(InputError, match="only in spelling"):
        played.add(dummy("E", "Wolves"))
    settle(played)
    assert (played["C"].dex, list(played["C"].effects)) == (5, ["darkness"])
    assert played["D"].status == "removed"
    played.run_to("attack")
    assert [one.by for one in played.answers if one.question.owner == "c3"] == ["tactics"]


def test_what_cannot_follow_is_refused_at_once(played):
    with pytest.raises(InputError, match="cannot change bodies"):
        played.edit("Harst", body="serpent")
    played.add(dummy("C", "B"))
    played.remove("B")
    for change in ({"remove": True}, {"penalty": 2}):
        with pytest.raises(InputError, match=r"B is out \(removed\)"):
            played.gm("B", **change)
    settle(played)


def test_what_the_blow_will_make_possible_still_waits():
    played = fight(fighter("A"), dummy(hit_points=40, location_hp={"chest": 5}))
    played.run_to("attack")
    played.answer(HIT)
    played.gm("B", bleed=False, location="chest")
    played.answer(12)
    played.answer(6)
    assert not events(played, "refused")
    assert played["B"].bleeding.get("chest") != "flowing"
