"""What goes along to other rules: options, and the GM's modifiers."""

import sys
from types import ModuleType

import pytest
from arena import column, dummy, events, fighter

from rqnb import Fight, open_fight, save_rules
from rqnb.rules.systems import SYSTEMS

CAST = [fighter("A"), dummy("B", "foes"), dummy("Troll", "foes")]


def crowd(**how):
    return Fight({"combatant": CAST}, seed=1, **how)


def modifiers(played):
    played.run_to("attack")
    return {who.name: sorted(who.effects) for who in played.state.combatants.values()}


@pytest.mark.parametrize("rules", ["classic", "phases"])
def test_options_go_along(rules):
    options = {"riposte_needs": "success", "kick_skill": 40}
    played = crowd(house_rules="riposte", options=options)
    played.use_rules(rules)
    assert played.rules.changed == options
    played.use_rules(rules, {"kick_skill": 30})
    assert played.rules.changed == options | {"kick_skill": 30}
    played.use_rules(SYSTEMS["roundless"])
    assert played.rules.changed == {"kick_skill": 30}


def test_options_reach_rules_that_were_visited_before_they_were_set():
    played = crowd(house_rules="riposte")
    played.use_rules("classic")
    played.use_rules("roundless", {"riposte_needs": "critical"})
    played.use_rules("classic")
    assert played.rules.riposte_needs == "critical"


@pytest.mark.parametrize(
    ("rules", "options"), [("roundless", {"luck": False}), ("phases", {"terrain": 2})]
)
def test_going_there_and_back_finds_the_fight(rules, options):
    played = crowd(rules=rules, options=options)
    played.run_to("attack")
    log = played.log
    played.use_rules("classic")
    assert not played.rules.luck
    played.use_rules(rules)
    assert played.log == log


def test_a_file_of_rules_has_its_own_options():
    save_rules(crowd(rules="classic").rules, "ours.toml")
    played = crowd(options={"kick_skill": 40})
    played.use_rules("ours.toml")
    assert played.rules.changed == {}


@pytest.mark.parametrize("rules", ["classic", "phases"])
def test_standing_modifiers_go_along_and_outlast_a_restart_and_a_reload(rules):
    played = crowd()
    played.gm("everyone", modifier="darkness")
    played.gm("Troll", clear="darkness")
    played.gm("B", modifier="from behind")
    played.gm("B", clear="from behind")
    played.gm("A", modifier=30, on="attack")
    played.gm("B", damage=2)
    played.use_rules(rules)
    played.save("fight.json")
    played = open_fight("fight.json")
    played.restart()
    wanted = {"A": ["GM's modifier", "darkness"], "B": ["darkness"], "Troll": []}
    assert modifiers(played) == wanted
    assert played["B"].hit_points == 12
    assert not events(played, "refused")
    played.answer(99)
    # 60, less 75 for darkness, and 30 more.
    assert column(played, "attack", "skill", "A") == [15]


def test_a_fight_not_yet_played_follows_the_modifiers_and_counts_each_once():
    played = crowd()
    played.gm("A", modifier=10)
    played.gm("foes", modifier="dim light")
    played.use_rules("classic")
    played.use_rules("roundless")
    played.gm("foes", clear="dim light")
    played.gm("B", modifier="darkness")
    played.use_rules("classic")
    played.use_rules("phases")
    assert modifiers(played) == {"A": ["GM's modifier"], "B": ["darkness"], "Troll": []}


def test_a_modifier_on_a_numbered_group_goes_along():
    played = Fight({"combatant": [fighter("A"), dummy("Bear", "wild", count=2)]}, seed=1)
    played.gm("everyone", modifier="darkness")
    played.gm("Bear 1", clear="darkness")
    played.gm("Bear", modifier="darkness")
    played.gm("A", clear="darkness")
    played.use_rules("classic")
    assert modifiers(played) == {"A": [], "Bear 1": ["darkness"], "Bear 2": ["darkness"]}


def test_a_fight_that_was_played_stays_as_it_was_left():
    played = crowd(rules="classic")
    played.run_to("attack")
    played.use_rules("roundless")
    played.gm("everyone", modifier="darkness")
    played.use_rules("classic")
    assert not played["A"].effects
    played.use_rules("roundless")
    assert list(played["A"].effects) == ["darkness"]


def test_an_old_version_of_a_rule_is_not_played_in_silence(monkeypatch):
    monkeypatch.setitem(sys.modules, "cells", cells := ModuleType("cells"))
    cell = "import rqnb\nclass Mud(rqnb.HouseRule): pass"
    exec(cell, vars(cells))
    played = crowd(house_rules=cells.Mud)
    exec(cell, vars(cells))
    with pytest.warns(UserWarning, match="old version of Mud"):
        played.step()
    played.use_rules("roundless", house_rules=cells.Mud)
    assert isinstance(played.rules, cells.Mud)


@pytest.mark.parametrize("rules", ["classic", "phases"])
def test_a_cleared_modifier_is_not_back_for_the_first_intent(rules):
    played = Fight("duel", seed=1)
    played.gm("everyone", modifier="darkness")
    played.gm("Gorrag", clear="darkness")
    for system in (rules, "phases", "classic"):
        played.use_rules(system)
        assert (list(played["Harst"].effects), played["Gorrag"].effects) == (["darkness"], {})


def test_after_a_switch_a_newcomer_has_the_modifiers_of_his_side():
    played = crowd()
    played.gm("everyone", modifier=-10, name="mud")
    played.gm("foes", modifier=5, on="attack", name="hill")
    played.gm("B", modifier=-30, on="attack", name="mud")
    played.use_rules("classic")
    played.add(dummy("C", "foes"))
    assert played["B"].effects["mud"].traits == {"attack": -30, "parry": -10, "dodge": -10}
    assert {name: one.traits for name, one in played["C"].effects.items()} == {
        "mud": {"attack": -10, "parry": -10, "dodge": -10},
        "hill": {"attack": 5},
    }


def test_a_modifier_that_waits_for_a_blow_goes_along():
    played = crowd()
    played.run_to("attack")
    played.answer(20)
    played.gm("A", modifier=10)
    assert not played["A"].effects
    played.use_rules("classic")
    assert list(played["A"].effects) == ["GM's modifier"]
