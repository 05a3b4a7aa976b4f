import pytest
from arena import MISS, blow, dummy, fighter, shield, sword

from rqnb import Adventure, Fight, InputError, load_character


def veteran(**sheet):
    """He has swung once and missed, and spent one of his three luck on it."""
    sheet = {"luck": 3, "skills": {"climb": 40}, "weapons": [sword(), shield()], **sheet}
    return Adventure(blow(sheet, {"armour": 20}, attack=[MISS], luck=[1, 0]).character("A"), seed=1)


def test_ticks_gather_once_each_over_fights_and_outside_them():
    adventure = veteran()
    foe = fighter("B", script={"delay": [1], "attack": [30]})
    second = Fight(
        {"combatant": [fighter("A", script={"delay": [1]}), foe]}, bring=adventure.character, seed=2
    )
    second.run(until=8)
    adventure.add_fight(second)
    adventure.tick("Climb")
    adventure.tick("climb")
    adventure.tick("orate", 25)
    assert adventure.ticks == {
        "broadsword attack": 60,
        "target shield parry": 50,
        "climb": 40,
        "orate": 25,
    }


@pytest.mark.parametrize(
    ("skill", "modifier", "roll", "after"),
    [(60, 0, 60, 60), (60, 0, 61, 64), (60, 5, 56, 64), (120, 0, 100, 120), (120, 3, 98, 124)],
)
def test_an_experience_roll_must_beat_the_skill_or_100(skill, modifier, roll, after):
    adventure = veteran(modifiers={"attack": modifier})
    adventure.tick("broadsword attack", skill)
    adventure.end()
    adventure.roll("broadsword attack", roll, 4)
    assert adventure.character.weapons[0].attack == after


def test_four_rolls_unless_the_gm_says_otherwise_and_each_tick_once():
    adventure = veteran()
    adventure.tick("climb")
    with pytest.raises(InputError, match="end the adventure"):
        adventure.roll("climb")
    adventure.end()
    assert adventure.rolls_left == 4
    adventure.roll("climb", 99, flat=True)
    with pytest.raises(InputError, match="unknown tick"):
        adventure.roll("climb")
    adventure.end(1)
    with pytest.raises(InputError, match="no rolls are left"):
        adventure.roll("broadsword attack")
    assert (adventure.character.skills["climb"], adventure.character.ticks) == (43, ())


def test_a_saved_character_brings_his_skills_and_luck_to_the_next_fight(tmp_path):
    adventure = veteran()
    adventure.spend_luck()
    adventure.end()
    adventure.roll("broadsword attack", "00", 6)
    adventure.save("a.toml")
    assert load_character("a.toml") == adventure.character
    who = Fight({"combatant": [{"from": "a.toml", "side": "new"}, dummy()]})["A"]
    assert (who.luck, who.weapon("broadsword").attack, who.side) == (1, 66, "new")
