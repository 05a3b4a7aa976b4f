"""What the map says. A human's Move Rate is 8: a free move of 8 m, and a full one of 24."""

from math import dist

import pytest
from arena import MISS, dummy, fight, fighter
from matplotlib.colors import rgb_to_hsv, to_rgb

import rqnb
from rqnb.charts.battle_map import GOLD, MapLayout
from rqnb.charts.key import SIDES


def field(*others, **options):
    mover = fighter("A", script={"attack": [MISS] * 9}, position=[0, 0])
    played = fight(mover, dummy(position=[40, 0]), *others, rules="phases", **options)
    played.run_to("move", "A")
    return played


def tokens(ground):
    """The middle of the first area that picks each combatant."""
    tips = reversed(ground.sketch.tips)
    return {tip.pick: (tip.x + tip.width / 2, tip.y + tip.height / 2) for tip in tips}


def test_a_melee_seen_from_afar_is_fanned_out_with_each_on_his_own_side():
    played = fight(
        *(dummy("A", position=[0, 0]), dummy("West", "foes", position=[-1, 0])),
        *(dummy("East", "foes", position=[1, 0]), dummy("Far", "foes", position=[200, 0])),
        rules="phases",
    )
    spots = tokens(ground := MapLayout(played, None, 430, 330))
    west, east, far = (spots["who", played[name].id] for name in ("West", "East", "Far"))
    assert east[0] - west[0] > 20
    assert ground.point_at(*far) == pytest.approx((200, 0))


def test_the_mover_s_token_stays_at_the_centre_of_his_ring():
    played = field(dummy("Friend", "A", position=[0.5, 0]))
    spots = tokens(ground := MapLayout(played, None, 430, 330))
    mover, friend = (spots["who", played[name].id] for name in ("A", "Friend"))
    assert dist(mover, friend) > 20
    assert ground.point_at(*mover) == pytest.approx((0, 0))


def test_paths_stay_until_the_next_move():
    played = field(dummy("C", "B", position=[10, 0]))
    played.answer("charge", targets=["C"])
    played.run(until=3)
    assert "Path: A, charge from (0, 0)" in repr(rqnb.battle_map(played))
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
