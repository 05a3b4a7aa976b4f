"""Which weapons take two arms, and which bodies can hold one."""

import pytest
from arena import dummy, fight, fighter

import rqnb


def attacks_with(played):
    played.run_to("intent", "A")
    offers = played.question.menu.legal()
    return [offer.using for offer in offers if offer.do in ("attack", "shoot")]


def without_a_left_arm(weapon, /, **more):
    cast = [fighter("A", weapons=[{"attack": 50} | weapon]), dummy()]
    played = rqnb.Fight({"combatant": cast} | more, seed=1)
    played.gm("A", damage=3, location="left arm")
    return attacks_with(played)


@pytest.mark.parametrize(
    "name",
    [
        "2H spear",
        "Spear (2h)",
        "two-handed sword",
        "Two Handed Axe",
        "halberd",
        "Pike",
        "naginata",
        "long bow",
        "Longbow",
        "elf bow",
        "great hammer",
        "military flail",
        "rhomphaia",
        "dagger-axe",
        "scythe",
        "arbalest",
        "iron greatsword",
        "great sword",
    ],
)
def test_a_weapon_given_its_damage_is_two_handed_by_its_name(name):
    assert without_a_left_arm({"name": name, "damage": "2D6"}) == ["kick"]


def test_so_is_one_like_another_and_one_added_to_the_catalogue():
    assert without_a_left_arm({"name": "2H spear", "like": "short spear"}) == ["kick"]
    added = {"weapon": {"2H club": {"damage": "2D6"}}}
    assert without_a_left_arm({"name": "2H club"}, **added) == ["kick"]


@pytest.mark.parametrize(
    "weapon",
    [
        {"name": "2H spear", "damage": "1D8", "arm": "right"},
        {"name": "1H long spear", "like": "long spear"},
        {"name": "elbow", "damage": "1D3"},
        {"name": "iron spike", "damage": "1D4"},
        {"name": "scythe claw", "damage": "1D6"},
    ],
)
def test_others_stay_in_one_hand_also_through_a_file(weapon):
    assert weapon["name"] in without_a_left_arm(weapon)
    sheet = fight(fighter("A", weapons=[weapon]), dummy()).character("A")
    rqnb.save_character(sheet, "a.toml")
    assert rqnb.load_character("a.toml").weapons == sheet.weapons


@pytest.mark.parametrize("body", ["serpent", "four-legged"])
def test_a_body_with_no_arms_holds_nothing_but_still_bites(body):
    held = ["greatsword", "broadsword", "target shield", "sling", "fist"]
    weapons = [{"name": name, "attack": 50} for name in held]
    weapons += [{"name": name, "attack": 50, "damage": "1D8"} for name in ("bite", "tusks", "axe")]
    played = fight(fighter("A", body=body, weapons=weapons), dummy())
    assert set(attacks_with(played)) - {"kick"} == {"bite", "tusks"}
    with pytest.raises(rqnb.InputError, match="it takes two arms"):
        played.answer("attack", weapon="greatsword")


def test_a_body_of_one_piece_holds_anything():
    weapons = [{"name": "greatsword", "attack": 50}]
    assert attacks_with(fight(fighter("A", body="one piece", weapons=weapons), dummy())) == [
        "greatsword"
    ]


def test_a_thrown_javelin_does_1d10():
    played = fight(fighter("A", weapons=[{"name": "javelin", "attack": 50}]), dummy())
    assert played["A"].weapon("javelin").damage == "1D10"
