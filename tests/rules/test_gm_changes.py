"""Modifiers, groups, falls, lost weapons, fatigue, regeneration and knockback."""

import random
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import pytest
from arena import (
    HIT,
    MISS,
    blow,
    column,
    dummy,
    events,
    fight,
    fighter,
    random_scenario,
    shield,
    sword,
)

import rqnb
from rqnb import Fight, InputError, open_fight
from rqnb.files.scenario import scenario_text
from rqnb.rules.systems import SYSTEMS

every_system = pytest.mark.parametrize("rules", SYSTEMS)
DUSK = {"modifier": -20, "on": "attack", "name": "dusk"}


def crowd(*more, rules="roundless", gm=(), begun=True):
    """A and B of the clan wait, and so does C of the foes."""
    played = fight(
        dummy("A", "clan"), dummy("B", "clan"), dummy("C", "foes"), *more, gm=gm, rules=rules
    )
    if begun:
        played.run(until=1)
    return played


def under(played, name):
    return [who.name for who in played.state.combatants.values() if name in who.effects]


@pytest.mark.parametrize(
    ("on", "who", "skills"),
    [
        ("attack", "everyone", (50, 50)),
        ("Defense", "everyone", (60, 40)),
        ("all", "everyone", (50, 40)),
        (None, "everyone", (50, 40)),
        ("attacked", "B", (50, 50)),
        ("attacked", "A", (60, 50)),
    ],
)
def test_a_modifier_is_on_what_it_says(on, who, skills):
    gm = [{"at": 0, "who": who, "modifier": -10, "on": on}]
    played = blow(None, {"weapons": [shield(50)]}, gm=gm)
    assert (*column(played, "attack", "skill"), *column(played, "parry", "skill")) == skills


def test_modifiers_stack_as_labelled_terms_and_the_same_name_replaces():
    given = [DUSK, {"modifier": "From Behind"}, {"modifier": "+5"}, {"modifier": 1}]
    given += [DUSK | {"modifier": -30}, DUSK | {"on": "defence"}]
    played = blow(gm=[{"at": 0, "who": "A", **one} for one in given])
    assert column(played, "attack", "skill_terms")[0][1:] == [
        *(["dusk", -30], ["from behind", 10], ["GM's modifier", 5], ["GM's modifier 2", 1])
    ]
    assert played["A"].effects["dusk"].traits == {"attack": -30, "parry": -20, "dodge": -20}


@every_system
def test_a_modifier_counts_in_exact_odds_and_simulations(rules):
    dark = [{"at": 0, "who": "A", "modifier": -40, "on": "attack"}]
    table = {"combatant": [fighter("A", dex=13), fighter("B")], "rules": rules, "gm": dark}
    table["combatant"][1]["script"] = {"delay": [3]}
    level = rqnb.odds(table).level
    assert level["failure"] + level["fumble"] == Fraction(80, 100)
    # At 20% against 60% he loses most; evenly matched he would win about half.
    assert rqnb.simulate(table, 60, seed=1, jobs=1).wins["A"] < 18


@every_system
def test_a_group_s_modifier_reaches_those_who_come_later_until_it_is_cleared(rules, tmp_path):
    played = crowd(dummy("Late", "clan", enters=3), rules=rules)
    said = played.gm("clan", **DUSK)[0]["text"]
    assert said == "The GM sets a modifier for all of clan: dusk (attack −20)."
    played.gm("B", clear="dusk")
    played.save(tmp_path / "fight.json")
    played = open_fight(tmp_path / "fight.json")
    played.add([dummy("New", "clan"), dummy("Other", "foes")])
    played.run(until=3)
    assert under(played, "dusk") == ["A", "Late", "New"]
    assert played.gm(clear="Dusk")[0]["text"] == "The GM clears “dusk” for everyone."
    played.add(dummy("Last", "clan"))
    played.run(until=4)
    assert under(played, "dusk") == []


def test_a_side_that_is_let_off_stays_so_and_a_turncoat_takes_his_new_side_s():
    played = crowd()
    played.gm("everyone", modifier="darkness")
    played.gm("foes", clear="darkness")
    played.add([dummy("D", "foes"), dummy("E", "third")])
    played.run(until=2)
    assert under(played, "darkness") == ["A", "B", "E"]
    played.edit("A", side="foes")
    played.edit("C", side="clan")
    assert under(played, "darkness") == ["B", "C", "E"]


def test_a_combatant_outranks_a_group_of_his_name():
    played = crowd(dummy("Everyone", "foes"), dummy("clan", "foes"))
    for who in ("everyone", "clan", "all of clan"):
        played.gm(who, modifier=5, name=who)
    found = [under(played, name) for name in ("everyone", "clan", "all of clan")]
    assert found == [["Everyone"], ["clan"], ["A", "B"]]


def test_group_changes_outlast_set_up_a_switch_of_rules_and_an_export(tmp_path):
    played = crowd(gm=[{"at": 1, "who": "clan", **DUSK}], begun=False)
    played.gm("everyone", modifier="dim light")
    played.add(dummy("D", "clan"))
    played.remove("A")
    assert under(played, "dim light") == ["B", "C", "D"]
    played.use_rules("phases")
    played.run(until=1)
    assert under(played, "dusk") == ["B", "D"]
    (path := tmp_path / "again.toml").write_text(scenario_text(played.scenario))
    (again := Fight(path)).run(until=1)
    assert under(again, "dusk") == ["B", "D"]


def test_a_group_s_change_passes_over_those_whom_it_does_not_fit():
    horse = dummy("Horse", "clan", creature="horse")
    played = crowd(horse, dummy("Late", "clan", enters=9), dummy("Dead", "clan"))
    played.gm("Dead", damage=99)
    hurt = played.gm("everyone", damage=1, location="right arm").only("wound")
    assert [event["actor"] for event in hurt] == ["A", "B", "C"]
    assert len(played.gm("clan", note="A gale").only("note")) == 1
    with pytest.raises(InputError, match=r"fits nobody among all of foes\. C is not on the ground"):
        played.gm("foes", prone=False)


def test_a_side_can_be_told_to_flee():
    played = crowd()
    played.gm("clan", intent="flee")
    played.run(until=9)
    assert (played["A"].status, played["B"].status, played.winner) == ("fled", "fled", "foes")


def test_a_change_in_mid_blow_waits_and_survives_undo_and_a_correction():
    played = fight(fighter("A", script={"delay": [1, 1]}), dummy(hit_points=90))
    played.run_to("attack")
    played.answer(HIT)
    number = len(played.answers)
    played.gm("everyone", **DUSK)
    assert under(played, "dusk") == []
    played.answer(1, damage=2)
    assert under(played, "dusk") == ["A", "B"]
    played.correct(number, MISS)
    played.run(until=16)
    assert column(played, "attack", "skill") == [60, 40]
    while events(played, "gm"):
        played.undo()
    assert (played.state.modifiers, under(played, "dusk")) == ((), [])


def test_he_is_knocked_down_until_he_is_let_up():
    gm = [{"at": 1, "who": "A", "prone": True}, {"at": 30, "who": "A", "prone": False}]
    script = {"delay": [1] * 4, "attack": [MISS] * 4}
    played = fight(fighter("A", script=script), dummy(), gm=gm, until=32)
    assert column(played, "attack", "skill") == [60 - 20] * 3 + [60]
    played.gm("A", damage=4, location="left leg")
    with pytest.raises(InputError, match="too badly hurt to stand"):
        played.gm("A", prone=False)


@every_system
def test_he_is_disarmed_of_the_weapon_in_use_and_given_it_back(rules):
    sheet = {"weapons": [shield(), sword(), {"name": "dagger", "attack": 30}]}
    script = {"intent": [{"do": "attack", "weapon": "dagger"}]}
    played = fight(fighter("A", script=script, **sheet), dummy(hit_points=90), rules=rules)
    played.run_to("attack")
    for given in (True, "Target Shield", True):
        played.gm("A", disarm=given)
    lost = [f"{name} dropped" for name in ("dagger", "target shield", "broadsword")]
    assert list(played["A"].effects) == lost
    with pytest.raises(InputError, match="A holds no weapon"):
        played.gm("A", disarm=True)
    played.gm("A", disarm=False)
    assert played["A"].effects == {}


def test_fatigue_lowers_skill_and_rest_ends_exhaustion():
    played = blow(gm=[{"at": 1, "who": "A", "fatigue": -34}])
    assert column(played, "attack", "skill") == [60 + (24 - 34)]
    assert "loses 34 fatigue points from the GM's ruling: 24 to −10" in str(played.log)
    played = fight(fighter("A"), dummy(), gm=[{"at": 1, "who": "A", "fatigue": -48}], until=11)
    assert not events(played, "attack")
    played.gm("A", fatigue="+48")
    played.run(until=21)
    assert column(played, "attack", "skill") == [60]


@pytest.mark.parametrize("amount", [{"heal": 2}, {"damage": -2}])
@pytest.mark.parametrize(
    ("rules", "ticks"), [("roundless", (13, 25)), ("classic", (10, 20)), ("phases", (1, 2))]
)
def test_regeneration_mends_the_worst_wound_first_until_it_is_ended(rules, ticks, amount):
    gm = [{"damage": 1, "location": "head"}, {"damage": 3, "location": "chest"}, {"damage": 3}]
    gm.append({"start": "troll blood", **amount})
    played = crowd(rules=rules, gm=[{"at": 1, "who": "A", **one} for one in gm])
    played.run(until=ticks[1])
    healed = [(e["time"], e["location"], e["healed"]) for e in events(played, "heal")]
    assert healed == [(ticks[0], "chest", 2), (ticks[1], "head", 1), (ticks[1], "chest", 1)]
    played.gm("A", end="troll blood")
    played.run(until=2 * ticks[1])
    assert played["A"].hit_points == 12 - 7 + 4


def test_negative_dice_are_rolled_as_healing_and_dice_that_may_harm_are_not():
    played = crowd()
    assert "heal 1D3+1 from" in played.gm("A", start="balm", damage="-1D3-1")[0]["text"]
    assert played.gm("B", start="sparks", damage="1D4-2")[0]["kind"] == "hazard"


def test_regeneration_does_not_keep_the_gm_playing_on_once_all_are_whole():
    played = crowd()
    played.gm("A", damage=2)
    played.gm("A", start="regeneration", heal=1)
    played.gm(stop=True)
    played.gm(play_on=True)
    played.run()
    assert (played.time, played["A"].hit_points) == (1 + 2 * 12, 12)


def test_heal_beside_a_hazard_is_still_a_change_of_its_own():
    kinds = [event["kind"] for event in crowd().gm("A", start="Smoke", heal=1)]
    assert kinds == ["hazard", "heal"]


def test_a_first_release_save_with_negative_recurring_damage_now_heals():
    opened = open_fight(Path(__file__).parent.parent / "files/formats/mid-fumble-1.json")
    opened.run(until=24)
    assert [(e["time"], e["healed"]) for e in events(opened, "heal", "B")] == [(11 + 12, 2)]


def test_knockback_moves_him_and_delays_a_blow_at_him():
    cast = fighter("A", script={"delay": [1]}, position=[0, 0]), dummy(position=[1, 0])
    played = fight(*cast, dummy("C", "A", position=[7, 8]), until=1)
    played.gm("B", knockback=6)
    assert played["B"].position == (7, 0)
    assert column(played, "schedule", "due", "A") == [8, 8 + 6 // 3]
    played.gm("B", knockback=1.5, away_from="C")
    assert played["B"].position == (7, -1.5)


@pytest.mark.parametrize(
    "change", [DUSK, {"prone": True}, {"disarm": True}, {"fatigue": -1}], ids=lambda c: min(c)
)
def test_the_dead_are_refused_and_one_yet_to_enter_brings_it_with_him(change):
    played = crowd(dummy("Late", "foes", enters=5))
    played.gm("B", damage=99)
    with pytest.raises(InputError, match=r"B is out \(dead\)"):
        played.gm("B", **change)
    played.gm("Late", **change)
    played.run(until=5)
    late = played["Late"]
    assert (late.status, len(late.effects) + 24 - late.fatigue_points) == ("in", 1)


@pytest.mark.parametrize(
    ("who", "change", "cause"),
    [
        ("clam", DUSK, "Did you mean 'clan'"),
        (None, DUSK, "`modifier` needs `who`"),
        ("A", {"modifier": 0}, "use `clear`"),
        ("A", {"modifier": True}, "not a whole number"),
        ("A", {"modifier": "darknes"}, "Did you mean 'darkness'"),
        ("A", DUSK | {"on": "atack"}, "Did you mean 'attack'"),
        ("A", {"name": "dusk", "penalty": 1}, "`name` goes with `modifier`"),
        ("clan", {"clear": "dusk"}, "unknown effect on all of clan"),
        ("clan", {"first": True}, "for one combatant"),
        ("A", {"disarm": "axe"}, "unknown weapon"),
        ("A", {"disarm": False}, "dropped no weapon"),
        ("A", {"fatigue": 0}, "changes nothing"),
        ("A", {"damage": -3}, "To restore hit points, heal"),
        ("A", {"start": "balm"}, "no `damage` or `heal`"),
        ("A", {"start": "balm", "heal": 1, "hold_breath": True}, "not with `heal`"),
        ("A", {"knockback": -1}, "greater than 0"),
        ("A", {"knockback": 1, "away_from": "A"}, "nobody else"),
        ("A", {"knockback": 1, "away_from": "Z"}, "away_from: unknown combatant"),
        ("A", {"prone": True, "modifier": 5, "name": "knocked down"}, "another name"),
    ],
)
def test_a_wrong_entry_names_its_cause_and_changes_nothing(who, change, cause):
    played = crowd()
    before = played.state, played.log
    with pytest.raises(InputError, match=cause):
        played.gm(who, **change)
    assert (played.state, played.log) == before


CHANGES = [
    *(DUSK, {"modifier": "surprised"}, {"clear": "dusk"}, {"prone": True}, {"prone": False}),
    *({"disarm": True}, {"disarm": False}, {"fatigue": -45}, {"fatigue": 45}, {"knockback": 4}),
    *(
        {"start": "balm", "heal": "1D3"},
        {"end": "balm"},
        {"damage": "1D3", "location": "right arm"},
    ),
    *({"penalty": 2}, {"ask": True}, {"intent": "leave"}, {"bring_back": True}, {"bleed": True}),
]


@pytest.mark.thorough
@every_system
def test_any_changes_in_any_fight_can_be_saved_and_played_out(rules, tmp_path):
    made = 0
    for seed in range(6):
        rng, table = random.Random(seed), random_scenario(seed, rules)
        table["options"] |= {"time_limit": 90, "round_limit": 6}
        for one in table["combatant"][::2]:
            one["attacks"] = ["broadsword", "broadsword"]
        played = Fight(table, seed=seed)
        for _ in range(60):
            with suppress(InputError):
                played.gm(rng.choice(["everyone", "side 0", "F0", "F1"]), **rng.choice(CHANGES))
                made += 1
            for _ in range(rng.randrange(5)):
                played.over or played.step()
        played.save(path := tmp_path / f"{seed}.json")
        assert open_fight(path).run() == played.run()
    assert made > 100
