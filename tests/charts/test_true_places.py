"""Every token is drawn on its true place, and every run ahead is the one that is then run."""

import random
from math import dist
from statistics import linear_regression

import pytest
from arena import MISS, attack, dummy, fight, fighter, random_scenario
from legibility import faults

from rqnb import Fight, battle_map
from rqnb.charts.battle_map import EDGE, MapLayout
from rqnb.charts.map_moves import runs_ahead
from rqnb.charts.map_pane import View
from rqnb.model.ground import middle
from rqnb.play.fight import node_of

SYSTEMS = ("roundless", "classic", "phases")


def by_the_axes(layout):
    """Give the pixel of a place as a reader would find it: from the numbers along the axes."""
    left, _, _, bottom = layout.whole.frame
    ticks = [one for one in layout.sketch.labels if one.text.lstrip("−").isdigit()]
    ticks = [(int(one.text.replace("−", "-")), one) for one in ticks]
    across = [(metres, one.x) for metres, one in ticks if one.y > bottom]
    down = [(metres, one.y) for metres, one in ticks if one.x < left]
    scale = abs(linear_regression(*zip(*max(across, down, key=len), strict=True)).slope)
    x0, y0 = across[0][1] - across[0][0] * scale, down[0][1] + down[0][0] * scale
    return lambda place: (x0 + place[0] * scale, y0 - place[1] * scale)


def marks(layout):
    """The middle of each token's ink: a side's shape, a cross or a mount's oval."""
    outlines = layout.sketch.outlines
    tokens = [
        middle(one) for look in outlines if 7.5 <= look.layer <= 8 for one, _ in outlines[look]
    ]
    return [one for one in tokens if layout.pane_at(*one).holds(one)]


def check(layout, state):
    pixel_of, drawn = by_the_axes(layout), marks(layout)
    present = [w for w in state.with_mounts().values() if w.status not in ("coming", "removed")]
    for who in present:
        if layout.whole.holds(true := pixel_of(who.position), EDGE + 0.01):
            assert min(dist(true, mark) for mark in drawn) < 0.01, who
    # Nor is any drawn where nobody is. In a close-up too, a click on one gives his place.
    for mark in drawn:
        assert min(dist(layout.point_at(*mark), who.position) for who in present) < 1e-6
    for tip in layout.sketch.tips:
        if tip.pick and " at (" in tip.text:
            there = layout.point_at(tip.x + tip.width / 2, tip.y + tip.height / 2)
            assert there == pytest.approx(state.combatants[tip.pick[1]].position, abs=1e-6)


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(n, marks=pytest.mark.thorough) for n in range(1, 8))]
)
@pytest.mark.parametrize("rules", SYSTEMS)
def test_twelve_are_drawn_where_they_are_at_any_scale(rules, seed):
    rng = random.Random(seed)
    scenario = random_scenario(seed, rules, placed=True, count=12)
    scenario["combatant"][0] |= {"mount": "horse", "body": "humanoid"}
    played = Fight(scenario, seed=seed)
    for _ in range(4):
        state = node_of(played).state
        check(whole := MapLayout(played, None, 430, 290), state)
        assert faults(whole.sketch) == []
        named = {tip.pick[1] for tip in whole.sketch.tips if tip.pick and " at (" not in tip.text}
        assert named >= {who.id for who in state.combatants.values() if who.status != "coming"}
        centre = rng.choice(list(state.combatants.values())).position
        view = View(centre, (rng.uniform(60, 400), 150), 10 ** rng.uniform(-1, 2))
        check(zoomed := MapLayout(played, None, 430, 290, view), state)
        assert faults(zoomed.sketch) == []
        if not played.over:
            played.run(until=played.time + (1 if rules == "phases" else rng.randint(1, 9)))


def test_the_broos_are_in_front_of_senna_when_she_is_asked_to_move():
    played = Fight("skirmish", rules="phases", seed=1)
    played.run_to("move", "Senna")
    check(layout := MapLayout(played, None, 430, 290), played.state)
    close_up = layout.panes[0]
    harst, *broos = (close_up.at(played[one].position) for one in ("Harst", "Horn", "Scab", "Rot"))
    assert close_up is not layout.whole
    assert all(close_up.holds(broo) and broo[0] > harst[0] + 30 for broo in broos)


@pytest.mark.parametrize("rules", SYSTEMS[:2])
@pytest.mark.parametrize("seed", range(4))
def test_a_run_ends_where_and_when_it_was_drawn_to(rules, seed):
    rng = random.Random(seed)
    # C makes for A, who is himself on the move, so C's path bends.
    cast = [
        fighter(
            name,
            side,
            {"intent": [attack(foe)], "attack": [MISS] * 3},
            position=[x, rng.uniform(-4, 4)],
            dex=20,
        )
        for name, side, foe, x in (("A", "a", "B", 0), ("B", "b", "A", 13), ("C", "b", "A", -1.5))
    ]
    played = fight(*cast, rules=rules, until=1, seed=seed)
    runs = runs_ahead(node_of(played), None)
    assert len(runs) == 3
    for run in sorted(runs, key=lambda one: one.time):
        played.run(until=run.time)
        assert played[run.who.id].position == pytest.approx(run.places[-1])
        assert played[run.who.id].distance_to(played[run.meets.id]) <= 1 + 1e-6


def test_a_proposed_run_is_played_out_and_leaves_the_fight_alone():
    played = fight(fighter("A", position=[0, 0]), dummy(position=[40, 0]))
    played.run_to("intent", "A")
    # At 3 m a strike rank, 15 m takes 5, and the 39 m to B's reach take 13.
    assert "A stops: SR 5, at (9, 12)" in repr(battle_map(played, "go", to=[9, 12]))
    assert "A meets B: SR 13, at (39, 0)" in repr(battle_map(played, "attack"))
    assert "To come" not in repr(battle_map(played))


def test_a_run_that_is_too_long_to_play_out_is_not_said_to_stop():
    played = fight(fighter("A", position=[0, 0]), dummy(position=[5000, 0]), until=1)
    assert "To come: A is still going" in repr(battle_map(played))
