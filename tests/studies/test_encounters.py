"""A study in the panel plays the fight that the GM has set up, and each says what it left out."""

import sys
from types import ModuleType

import pytest
from arena import dummy, fighter

import rqnb
from rqnb.play.fight import node_of
from rqnb.rules.systems import SYSTEMS
from rqnb.studies.encounters import encounter_at
from rqnb.studies.results import Simulation
from rqnb.studies.studies import finished


def duel(rules="roundless", gm=()):
    cast = [fighter("A", hit_points=100), fighter("B", hit_points=100)]
    return rqnb.Fight({"combatant": cast, "gm": list(gm)}, rules=rules, seed=1)


def set_up(fight):
    return encounter_at(node_of(fight), fight.rules)


def at_the_first_blow(setup):
    fight = setup.fight(1, 0)
    fight.run_to("attack")
    return fight


def borne(fight, who):
    return {name: effect.traits for name, effect in fight[who].effects.items()}


@pytest.mark.parametrize("rules", SYSTEMS)
def test_wounds_and_modifiers_from_before_play_are_kept(rules, tmp_path):
    fight = duel(rules)
    fight.gm("A", damage=2, location="chest")
    fight.gm("A", modifier=-20, on="attack", name="dusk")
    fight.gm("B", prone=True)
    fight.run(until=15)
    setup = set_up(fight)
    again = at_the_first_blow(setup)
    assert (again["A"].hit_points, again["B"].hit_points) == (98, 100)
    assert borne(again, "A") == {"dusk": {"attack": -20}}
    assert "knocked down" in borne(again, "B")
    kept, left_out = setup.note.split("Left out")
    assert "dusk (attack −20) for A; A, 2 damage (chest); B, is knocked down." in kept
    assert "the play so far" in left_out
    again.save(tmp_path / "watched.json")
    assert rqnb.open_fight(tmp_path / "watched.json")["A"].hit_points == 98


def test_the_chance_of_winning_follows_the_set_up():
    # Any hit kills, and A strikes first in each round: he wins p / (p + (1 - p) * 0.5).
    def killer(name, skill, dex):
        club = {"name": "club", "damage": "50", "attack": skill, "sr": 2, "enc": 0}
        return fighter(name, weapons=[club], dex=dex, body="one piece")

    cast = [killer("A", 80, 20), killer("B", 50, 5)]
    fight = rqnb.Fight({"combatant": cast}, rules="classic", seed=1)
    fight.gm("A", modifier=-60, on="attack")
    study = finished(Simulation([set_up(fight)], 1, 600), {"jobs": 1})
    assert study.wins["A"] / 600 == pytest.approx(0.2 / (0.2 + 0.8 * 0.5), abs=0.06)


def test_in_mid_fight_a_modifier_stands_and_a_wound_is_named_as_left_out():
    fight = duel(gm=[{"at": 0, "who": "everyone", "modifier": -30, "name": "fog"}])
    fight.run(until=15)
    fight.gm("everyone", modifier=-10, on="defence", name="mud")
    fight.gm("everyone", clear="fog")
    fight.gm("B", clear="mud")
    fight.gm("A", damage=3, location="head")
    setup = set_up(fight)
    again = at_the_first_blow(setup)
    assert (borne(again, "A"), borne(again, "B")) == ({"mud": {"parry": -10, "dodge": -10}}, {})
    assert again["A"].hit_points == 100
    assert "A, 3 damage (head)" in setup.note.split("Left out")[1]
    for _ in range(4):
        fight.undo()
    assert set_up(fight).scenario.gm == fight.scenario.gm


def test_what_is_timed_keeps_its_time():
    fight = duel(gm=[{"at": 30, "who": "A", "modifier": -5, "name": "dusk"}])
    fight.gm("B", modifier=5, name="hill")
    fight.gm("B", at=20, fatigue=-3)
    times = {entry.get("name"): entry["at"] for entry in set_up(fight).scenario.gm}
    assert times == {"hill": 0, "dusk": 30, None: 20}


def test_copies_fight_under_the_modifiers_of_their_model():
    fight = duel()
    fight.gm("B", modifier=-20, on="attack", name="dazzled")
    again = at_the_first_blow(set_up(fight).changed({"B.count": 3}))
    assert borne(again, "B 3") == {"dazzled": {"attack": -20}}


def test_the_dead_fight_again_under_their_side_s_modifiers():
    cast = [fighter("A"), dummy("B", "foes"), dummy("C", "foes")]
    fight = rqnb.Fight({"combatant": cast}, seed=1)
    fight.run(until=3)
    fight.gm("B", damage=50)
    fight.gm("foes", modifier=-20, on="attack", name="dusk")
    assert borne(at_the_first_blow(set_up(fight)), "B") == {"dusk": {"attack": -20}}


@pytest.mark.parametrize(
    "study",
    [
        lambda fight: rqnb.simulate(fight, 1),
        lambda fight: rqnb.compare(fight, {"A.dex": 3}, 1),
        lambda fight: rqnb.sweep(fight, "A.dex", [3, 9], 1),
    ],
)
def test_in_python_a_study_names_each_change_that_it_ignores(study):
    fight = duel()
    assert study(fight).as_json()["note"] == ""
    fight.gm("B", modifier=-20, name="dusk")
    fight.run(until=3)
    fight.edit("A", armour=9)
    found = study(fight)
    for told in (repr(found), found.as_json()["note"]):
        assert "Left out, as changed since: B, dusk −20; A, a new sheet." in told


def test_the_note_names_a_modifier_that_came_through_a_switch_of_rules():
    fight = duel()
    fight.gm("everyone", modifier=-20, on="attack", name="dusk")
    fight.gm("B", clear="dusk")
    fight.use_rules("phases")
    assert "has set up: dusk (attack −20) for A." in set_up(fight).note


@pytest.mark.parametrize("rules", SYSTEMS)
def test_dice_in_the_set_up_are_kept_as_they_were_rolled(rules):
    fight = duel(rules)
    for who, change, rolls in [
        ("everyone", {"damage": "1D20"}, [17, 3]),
        ("A", {"damage": "1D20"}, [2]),
        ("A", {"damage": "1D20"}, [11]),
        ("A", {"heal": "1D6"}, [5]),
        ("B", {"damage": "1D6-3"}, [-1]),
    ]:
        fight.gm(who, **change)
        for roll in rolls:
            fight.answer(roll)
    setup = set_up(fight)
    again = at_the_first_blow(setup)
    assert (again["A"].hit_points, again["B"].hit_points) == (100 - 17 - 2 - 11 + 5, 100 - 3)
    assert "A, 17 damage; B, 3 damage; A, 2 damage; A, 11 damage; A, 5 healed." in setup.note


@pytest.mark.parametrize(
    "study",
    [
        lambda fight: rqnb.simulate(fight, 1),
        lambda fight: rqnb.compare(fight, {"Harst.dex": 3}, 1),
        lambda fight: rqnb.sweep(fight, "Harst.dex", [3, 9], 1),
        lambda fight: rqnb.forecast(fight, 1),
        lambda fight: rqnb.advise(fight, 1),
    ],
)
def test_a_study_says_that_it_plays_an_old_version_of_a_rule(study, monkeypatch):
    monkeypatch.setitem(sys.modules, "cells", cells := ModuleType("cells"))
    cell = "import rqnb\nclass Mud(rqnb.HouseRule): pass"
    exec(cell, vars(cells))
    fight = rqnb.Fight("duel", house_rules=cells.Mud, seed=1)
    fight.run_to("intent")
    exec(cell, vars(cells))
    with pytest.warns(UserWarning, match="old version of Mud"):
        found = study(fight)
    assert repr(found).count("old version of Mud") == 1
    assert "old version of Mud" in str(found.as_json())
