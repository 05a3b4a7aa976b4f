"""The shelf's names and content of one's own, in scenarios, rule files, saves and commands."""

import json
import subprocess
import sys

import pytest

import rqnb
from rqnb.cli import main
from rqnb.rules.stacking import shelf_names

CAST = """
[[combatant]]
name = "Harst"
side = "clan"
creature = "human"
weapons = [{ name = "broadsword", attack = 70, parry = 60 }]
spells = ["frost"]

[[combatant]]
name = "Slug"
side = "wild"
creature = "giant slug"
count = 2
weapons = [{ name = "rasp", attack = 50 }]
"""
CONTENT = """
[creature."giant slug"]
dice = { str = "12", con = "20", siz = "20", dex = "4", pow = "6" }
body = "slug"
move = 1
hide = 2

[body.slug]
foot = { part = "body", melee = [1, 16], missile = [1, 16], share = [1, 2] }
head = { part = "head", melee = [17, 20], missile = [17, 20], share = [1, 3] }

[spell.frost]
on = "foe"
points = 2
traits = { attack = -20 }

[weapon.rasp]
damage = "1D4+1"
sr = 3
kind = "natural"
"""
TWO = 'house_rules = ["Riposte", "rolled armor"]\n'


def on(fight):
    return set(shelf_names(type(fight.rules)))


def test_those_of_a_scenario_a_file_and_an_argument_add_up(tmp_path):
    (rules := tmp_path / "r.toml").write_text('house_rules = ["morale"]')
    fight = rqnb.Fight(TWO + CONTENT + CAST, rules=rules, house_rules=["feint", "riposte"])
    assert on(fight) == {"riposte", "rolled armour", "morale", "feint"}
    fight.use_rules("phases")
    assert on(fight) == {"riposte", "rolled armour", "morale", "feint"}
    fight.use_rules(house_rules=["feint"])
    assert on(fight) == {"feint"}
    fight.undo()
    assert "morale" in on(fight)


@pytest.mark.thorough
@pytest.mark.parametrize("where", ["scenario", "rule file"])
def test_a_save_brings_its_rules_and_content_to_a_process_with_no_code(tmp_path, where):
    (rules := tmp_path / "r.toml").write_text(TWO + CONTENT)
    given = (TWO + CONTENT + CAST, None) if where == "scenario" else (CAST, rules)
    fight = rqnb.Fight(given[0], rules=given[1], seed=3)
    # 20 hit points count as 21: a half and a third of that.
    assert fight["Slug 2"].location_hp == {"foot": 11, "head": 7}
    fight.run_to("intent", "Harst")
    fight.answer("cast", spell="frost", targets=["Slug 1"])
    fight.save(save := tmp_path / "f.json")
    rules.unlink()
    code = "import rqnb, sys; f = rqnb.open_fight(sys.argv[1]); f.run(); print(ascii(str(f.log)))"
    there = subprocess.run([sys.executable, "-c", code, save], capture_output=True, text=True)
    fight.run()
    assert there.stdout.strip() == ascii(str(fight.log)), there.stderr


def test_an_exported_roster_and_a_rule_file_read_back_alike(tmp_path):
    fight = rqnb.Fight(TWO + CONTENT + CAST, seed=1)
    fight.export(roster := tmp_path / "roster.toml")
    rqnb.save_rules(fight.rules, rules := tmp_path / "rules.toml")
    logs = [
        one.run()
        for one in (fight, rqnb.Fight(roster, seed=1), rqnb.Fight(CAST, rules=rules, seed=1))
    ]
    assert logs[0] == logs[1] == logs[2]


def test_two_ticks_make_a_file_of_four_lines(tmp_path):
    rules = rqnb.Fight("duel", house_rules=["rolled armour", "riposte"]).rules
    rqnb.save_rules(rules, path := tmp_path / "r.toml", "Ours")
    assert path.read_text().splitlines() == [
        *("format = 1", 'title = "Ours"', 'rules = "roundless"'),
        'house_rules = ["riposte", "rolled armour"]',
    ]


@pytest.mark.parametrize(
    ("head", "said"),
    [
        ('house_rules = ["ripost"]', "riposte"),
        ('house_rules = ["os.system"]', "unknown house rule"),
        ("house_rules = 3", "house_rules"),
        ("[body.slug]\nfoot = 3", "body slug"),
        ("[spell.frost]\npoints = 2", "`on` is missing"),
    ],
)
def test_a_bad_name_or_entry_is_refused_by_name(head, said):
    with pytest.raises(rqnb.InputError, match=said):
        rqnb.Fight(head + "\n" + CAST)


@pytest.mark.parametrize("count", ["0", "201", "1.5", '"many"', "200"])
def test_a_bad_count_is_refused(count):
    with pytest.raises(rqnb.InputError, match=r"count|limit is 200"):
        rqnb.Fight(CONTENT + CAST.replace("count = 2", f"count = {count}"))


def test_a_save_under_one_s_own_class_is_not_played_under_the_shelf_s(tmp_path):
    class Riposte(rqnb.HouseRule):
        pass

    rqnb.Fight("duel", house_rules=[Riposte, "morale"]).save(path := tmp_path / "f.json")
    with pytest.raises(rqnb.InputError, match="Riposte"):
        rqnb.open_fight(path).step()
    again = rqnb.open_fight(path, house_rules=[Riposte])
    assert on(again) == {"morale"}
    assert again.run()


def test_a_script_for_a_rule_that_is_dropped_is_passed_over():
    script = '[combatant.script]\nintent = [{ do = "feint" }]\nfeint = [10]\n'
    text = 'house_rules = ["feint"]\n' + CONTENT + CAST + script
    found = rqnb.compare(text, {"house_rules": []}, fights=2, seed=1)
    assert on(found.watch(0, changed=False)) == {"feint"}
    assert on(found.watch(0)) == set()


def test_a_rule_for_another_system_waits_for_it():
    with pytest.warns(UserWarning, match="DEX ranks has no effect"):
        fight = rqnb.Fight("duel", house_rules=["DEX ranks"], seed=1)
    assert fight.run() == rqnb.Fight("duel", seed=1).run()
    fight.use_rules("classic")
    assert fight.run() != rqnb.Fight("duel", rules="classic", seed=1).run()


def test_the_commands(capsys):
    assert main(["shelf", "--json"]) == 0
    listed = {one["name"]: one for one in json.loads(capsys.readouterr().out)}
    assert len(listed) == 17
    assert all(one["summary"].endswith(".") for one in listed.values())
    assert listed["DEX ranks"]["systems"] == ["classic"]
    assert (
        main(["run", "duel", "--seed=1", "--house=rolled armour", "--house=feint", "--json"]) == 0
    )
    played = rqnb.Fight("duel", seed=1, house_rules=["feint", "rolled armour"])
    played.run()
    assert json.loads(capsys.readouterr().out)["events"] == played.log
    assert main(["compare", "duel", "--change=house_rules=riposte,feint", "--fights=2"]) == 0
    assert main(["odds", "duel", "--house=ripost"]) == 2
    assert "riposte" in capsys.readouterr().err
