"""What the map says. A human's Move Rate is 8: a free move of 8 m, and a full one of 24."""

import pytest
from arena import MISS, dummy, fight, fighter
from matplotlib.colors import rgb_to_hsv, to_rgb

import rqnb
from rqnb.charts.battle_map import GOLD, HURT_MOUNT
from rqnb.charts.key import SIDES


def field(*others, **options):
    mover = fighter("A", script={"attack": [MISS] * 9}, position=[0, 0])
    played = fight(mover, dummy(position=[40, 0]), *others, rules="phases", **options)
    played.run_to("move", "A")
    return played


def test_a_mount_shows_under_its_rider_and_then_where_it_is_left():
    rider = fighter("A", script={"intent": ["dismount"]}, position=[0, 0], mount="horse")
    played = fight(rider, dummy(position=[40, 0]))
    played.gm("A's horse", damage="3", location="head")
    picture = rqnb.battle_map(played)
    assert "A at (0, 0), on a hurt horse" in repr(picture)
    assert HURT_MOUNT in picture._sketch.outlines
    played.run(until=1)
    played.run_to("intent", "A")
    played.answer("go", to=[0, 9])
    played.run_to("intent", "A")
    played.gm("A's horse", damage="90", location="head")
    assert "A at (0, 9)\nA's horse (dead) at (0, 0)" in repr(rqnb.battle_map(played))


def test_one_with_no_position_is_not_passed_over_in_silence():
    played = fight(dummy("A", position=[0, 0]), dummy())
    assert "No position, so within reach of all: B." in repr(rqnb.battle_map(played))


def test_paths_stay_until_the_next_move():
    played = field(dummy("C", "B", position=[10, 0]))
    played.answer("charge", targets=["C"])
    played.run(until=3)
    assert "Path: A, move from (0, 0)" in repr(rqnb.battle_map(played))
    played.run_to("retreat", "A")
    played.answer("retreat")
    paths = [line for line in repr(rqnb.battle_map(played)).split("\n") if "Path" in line]
    assert paths == ["Path: A, retreat from (9, 0)"]


@pytest.mark.parametrize(
    ("move", "options", "metres", "why"),
    [
        ({"do": "charge", "target": "B"}, {}, 24, "A full move goes no farther."),
        ({"do": "charge", "target": "B", "metres": 8}, {}, 8, "It is held to the free move."),
        ({"do": "go", "to": [0, 30], "metres": 5}, {}, 5, "No more was asked for."),
        ({"do": "go", "to": [-20, 0]}, {}, 9, "C is in the way."),
        ({"do": "go", "to": [0, 20]}, {"actions_per_round": 1}, 8, "No action is spare"),
    ],
)
def test_why_a_move_is_short(move, options, metres, why):
    played = field(dummy("C", "B", position=[-10, 0]), **options)
    labels = [label.text for label in rqnb.battle_map(played, move)._sketch.labels]
    for text in (rqnb.preview(played, move).text, next(t for t in labels if "Moves" in t)):
        assert text.startswith(f"Moves {metres}.0 m")
        assert why in text


def test_a_move_that_gets_there_needs_no_excuse():
    assert rqnb.preview(field(), "go", to=[0, 6]).text == "Moves 6.0 m to (0, 6)."


def test_no_side_has_the_hue_or_the_brightness_of_engaged():
    hue, _, brightness = rgb_to_hsv(to_rgb(GOLD))
    for _, colour in SIDES:
        own, saturation, value = rgb_to_hsv(to_rgb(colour))
        assert min(abs(own - hue), 1 - abs(own - hue)) > 0.2 or saturation < 0.3
        assert brightness - value > 0.3
