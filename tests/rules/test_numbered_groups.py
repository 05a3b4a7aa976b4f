"""Bear 1 and Bear 2 answer to Bear."""

import pytest
from arena import dummy

import rqnb


def bears(*gm):
    wild = [{"name": "Bear", "side": "wild", "creature": "bear", "count": 2}, dummy("Wolf", "wild")]
    return rqnb.Fight({"combatant": [dummy("A"), *wild], "gm": list(gm)}, seed=1)


def having(played, effect):
    return [who.name for who in played.state.combatants.values() if effect in who.effects]


def test_a_scenario_s_entry_reaches_both_and_nobody_else():
    played = bears({"at": 0, "who": "Bear", "modifier": -20, "name": "drowsy"})
    assert having(played, "drowsy") == ["Bear 1", "Bear 2"]
    played.add(dummy("Fox", "wild"))
    assert having(played, "drowsy") == ["Bear 1", "Bear 2"]
    played.save("bears.json")
    played = rqnb.open_fight("bears.json")
    played.gm("bear", clear="drowsy")
    assert having(played, "drowsy") == []


def test_so_does_a_change_at_the_table():
    played = bears()
    played.gm("Bear", damage=2)
    hurt = [
        one.name for one in played.state.combatants.values() if one.hit_points < one.max_hit_points
    ]
    assert hurt == ["Bear 1", "Bear 2"]


def test_hints_lead_to_the_group_or_name_each_of_it():
    with pytest.raises(rqnb.InputError, match=r"Did you mean 'Bear'\?"):
        bears().gm("Beer", damage=2)
    with pytest.raises(rqnb.InputError, match="could be Bear 1 or Bear 2"):
        bears().edit("Bear", dex=3)
