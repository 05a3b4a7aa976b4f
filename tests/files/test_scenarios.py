import json
from dataclasses import replace
from pathlib import Path

import pytest
from arena import dummy, fighter, random_scenario, sword

from rqnb import Fight, InputError
from rqnb.cli import main
from rqnb.files.scenario import bundled, load_scenario, scenario_text

DUEL = """
[[combatant]]
name = "Þórr"
side = "clan"
str = 13
con = 14
siz = 12
dex = 17
armour = 2
weapons = [{ name = "broadsword", attack = 70, parry = 50 }]

[[combatant]]
name = "Broo"
side = "chaos"
creature = "broo"
weapons = [{ name = "short spear", attack = 50 }]
"""


def run(capsys, text, *flags):
    Path("duel.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
    code = main(["run", "duel.toml", "--seed", "1", *flags])
    return code, *capsys.readouterr()


@pytest.mark.parametrize(
    "saved",
    [
        *(DUEL.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-32", "cp1252")),
        *(DUEL.replace("\n", end) for end in ("\r\n", "\r")),
        DUEL.replace("armour", "Armor").replace("dex", "DEX").replace("[combatant", "[Combatant"),
        f"```toml{DUEL}```".replace(" = ", "\u00a0= "),
        f'title = ""{DUEL}',
        DUEL.replace("70", '"70%"').replace('"broadsword"', '"Broad Sword"'),
    ],
    ids=range(10),
)
def test_however_it_was_saved_it_reads_the_same(capsys, saved):
    assert run(capsys, saved) == (0, run(capsys, DUEL)[1], "")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("dex = 17", "dxe = 17", ["combatant 1 (Þórr)", "Did you mean 'dex'"]),
        ("dex = 17", "", ["`dex` is missing"]),
        ("dex = 17", "dex = 0", ["dex", "1 to 1,000, not 0"]),
        ("dex = 17", "dex = true", ["dex", "not a whole number"]),
        ("dex = 17", "dex = 17\nDEX = 3", ["given twice"]),
        ("dex = 17", "dex = ", ["not valid TOML", "line 8"]),
        ('"broadsword"', '"broadswrod"', ["weapon 1", "Did you mean 'broadsword'"]),
        ("attack = 70", 'attack = 70, damage = "1D8+db"', ["weapon 1", "damage", "+db"]),
        ("armour = 2", "armour = { haed = 2 }", ["armour", "Did you mean 'head'"]),
        ("armour = 2", "position = [nan, 0]", ["position"]),
        ("armour = 2", 'tactics = "sensibel"', ["Did you mean 'sensible'"]),
        ("armour = 2", "script = { atack = [1] }", ["Did you mean 'attack'"]),
        ("armour = 2", "script = { delay = [4] }", ["Þórr's script", "cannot show 4"]),
        ("armour = 2", 'script.intent = [{do = "attack", targets = ["Brooo"]}]', ["mean 'Broo'"]),
        ('"Þórr"', '"a\\u0000b"', ["control character"]),
        ('"chaos"', '"clan"', ["two sides"]),
        ('"chaos"', '"Clan"', ["only in spelling"]),
        ('"chaos"', '"clan."', ["only in spelling"]),
        ("\n", "format = 2\nnovelty = 1\n", ["format 2", "newer rqnb"]),
        ("\n", 'rules = "roundles"\n', ["Did you mean 'roundless'"]),
        ("\n", "options.bleed_every = 0\n", ["bleed_every", "1 to 1000"]),
        ("\n", 'gm = [{ at = 1, who = "Thor", penalty = 1 }]\n', ["gm entry 1", "'Thor'"]),
        ("\n", "gm = [{ at = 1, penalty = 1 }]\n", ["needs `who`"]),
    ],
)
def test_bad_input_names_the_file_the_place_and_the_cause(capsys, old, new, words):
    code, out, error = run(capsys, DUEL.replace(old, new, 1))
    assert (code, out) == (2, "")
    assert all(word in error for word in ["duel.toml", *words]), error


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["demetrios"], "Did you mean 'demetriose'"),
        (["missing.toml"], "missing.toml: cannot be read"),
        (["demetriose", "--set", "delay_dice=1D6"], "Did you mean 'delay_die'"),
        (["demetriose", "--set", "delay_die"], "OPTION=VALUE"),
        (["demetriose", "--chart", "x.gif"], ".png"),
        (["demetriose", "--chart", "nowhere/x.png"], "cannot be written"),
    ],
)
def test_bad_arguments(capsys, arguments, words):
    assert main(["run", *arguments]) == 2
    assert words in capsys.readouterr().err


def test_until_and_the_fields_of_every_event(capsys):
    result = json.loads(run(capsys, DUEL, "--json", "--until", "3")[1])
    assert result["winner"] is None
    for event in result["events"]:
        assert {"time", "kind", "text", "actor", "actor_id"} <= set(event)
        assert event["time"] <= 3


def test_limits_are_refused():
    with pytest.raises(InputError, match="limit is 200"):
        Fight({"combatant": [dummy()] * 201})
    with pytest.raises(InputError, match="limit of 1 MB"):
        Fight("# padding\n" * 110_000)


def test_a_repeated_name_needs_an_id():
    twins = [dummy("Broo", "chaos", id="left"), dummy("Broo", "chaos", id="right")]
    script = {"intent": [{"do": "attack", "targets": ["right"]}]}
    played = Fight({"combatant": [fighter("A", script=script), *twins]})
    assert played.run(until=0).only("schedule")[0]["target_id"] == "right"
    with pytest.raises(InputError, match="left or right"):
        played["Broo"]


def test_a_creature_brings_its_hide_and_average_figures():
    broo = Fight(DUEL.replace('"broo"', '"broo"\narmour = { all = 1, legs = 0 }'))["Broo"]
    assert (broo.str, broo.con, broo.sheet.move) == (13, 16, 4)
    assert [broo.sheet.armour.get(at, 0) for at in ("head", "chest", "left leg")] == [4, 1, 0]


def test_what_is_written_reads_back_the_same():
    odd = fighter('"龍" \\ <b>', weapons=[sword(impales=False), {"name": "club", "damage": "D6"}])
    sources = [*bundled(), DUEL, {"combatant": [odd]}, *map(random_scenario, range(20))]
    for scenario in map(load_scenario, sources):
        text = scenario_text(scenario)
        assert scenario_text(load_scenario(text)) == text
        again = load_scenario(text)
        assert [replace(c, id=None) for c in again.characters] == [
            replace(c, id=None) for c in scenario.characters
        ]


def test_new_weapons_and_shields():
    weapons = [
        {"name": "club", "damage": "D6", "parry": 30},
        {"name": "pavise", "ap": 20, "parry": 9},
    ]
    club, pavise, _ = Fight({"combatant": [fighter("A", weapons=weapons), dummy()]})["A"].weapons
    assert (club.sr, club.ap, pavise.arm, pavise.ap) == (2, 10, "left", 20)
    with pytest.raises(InputError, match="Did you mean 'buckler'"):
        Fight({"combatant": [fighter("A", weapons=[{"name": "bukler", "ap": 9}]), dummy()]})
