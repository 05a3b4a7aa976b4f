"""Placing people before the fight."""

from math import sqrt

import pytest

from rqnb import Fight, InputError, open_fight

TROLLS = ("Nip", "Gnash", "Skulk")


def places(played, *names):
    return [played[name].position for name in names]


@pytest.mark.parametrize("rules", ["roundless", "classic", "phases"])
def test_a_side_stands_in_line_in_a_fight_that_had_no_positions(rules):
    played = Fight("bridge", rules=rules, seed=1)
    before = places(played, "Ysmara", *TROLLS)
    played.place("trolls", metres=40)
    assert places(played, "Ysmara", *TROLLS) == [(0, 0), (40, 2), (40, 0), (40, -2)]
    played.undo()
    assert places(played, "Ysmara", *TROLLS) == before


def test_a_line_lies_across_the_way_to_those_that_it_is_measured_from():
    played = Fight("skirmish", seed=1)
    played.place("broos", metres=10, direction="north", of="Senna")
    assert places(played, "Horn", "Scab", "Rot") == [(-7, 14), (-5, 14), (-3, 14)]
    played.place("Senna", metres=sqrt(2), direction="south west", of="Harst")
    assert places(played, "Senna", "Harst", "Orvald") == [(-1, -1), (0, 0), (-2, -5)]


def test_moving_one_leaves_the_others_where_the_map_had_them():
    played = Fight("bridge", rules="phases", seed=1)
    before = places(played, *TROLLS)
    played.place("Ysmara", [-5, 1])
    assert places(played, "Ysmara", *TROLLS) == [(-5, 1), *before]


def test_places_outlast_a_save_and_a_switch_of_rules(tmp_path):
    played = Fight("lancer", seed=1)
    played.place("Tavi", "-12, 3")
    played.save(tmp_path / "placed.json")
    opened = open_fight(tmp_path / "placed.json")
    opened.use_rules("roundless")
    assert places(opened, "Tavi", "Tavi's horse", "Broo") == [(-12, 3), (-12, 3), (40, 0)]


@pytest.mark.parametrize(
    ("who", "keys", "why"),
    [
        ("broos", {}, "either a point, or so many metres"),
        ("broos", {"metres": "far"}, "metres: it should be a number"),
        ("broos", {"metres": -3}, "metres: it should be 0 to"),
        ("broos", {"metres": 3, "direction": "eats"}, "Did you mean 'east'"),
        ("broos", {"metres": 3, "of": "Horn"}, "apart from themselves"),
        ("bros", {"metres": 3}, "broos"),
        ("Horn", {"to": [1]}, "is not a point"),
    ],
)
def test_a_wrong_placing_is_refused(who, keys, why):
    played = Fight("skirmish", seed=1)
    with pytest.raises(InputError, match=why):
        played.place(who, **keys)
    assert played["Horn"].position == (16, 1)


def test_nobody_is_placed_once_an_answer_stands():
    played = Fight("skirmish", seed=1)
    played.step()
    with pytest.raises(InputError, match="before the fight"):
        played.place("broos", metres=40)
    played.restart()
    played.place("Horn", [1, 2])
    assert played["Horn"].position == (1, 2)


def test_the_first_to_be_added_can_be_put_on_a_point():
    played = Fight()
    played.add({"name": "Jo", "side": "clan", "creature": "human"})
    played.place("clan", [1, 2])
    assert played["Jo"].position == (1, 2)
