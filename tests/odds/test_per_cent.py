"""Nothing possible prints as 0%, and nothing uncertain as 100%."""

import re
from fractions import Fraction as F

import pytest
from arena import dummy, fighter, sword

import rqnb
from rqnb.odds.exact import per_cent

SURE = re.compile(r"(?<![\d.+-])(0|100)(\.0)?%")
ONE_SIDED = {"combatant": [fighter("A"), dummy()]}


@pytest.mark.parametrize(
    ("chance", "text"),
    [
        *[(0, "0%"), (F(1, 10**400), "<0.1%"), (F(1, 2001), "<0.1%"), (F(1, 1000), "0.1%")],
        *[(F(1, 3), "33.3%"), (F(1, 2), "50%"), (F(999, 1000), "99.9%")],
        *[(F(2000, 2001), ">99.9%"), (1 - F(1, 10**30), ">99.9%"), (1, "100%")],
    ],
)
def test_the_ends_of_the_scale(chance, text):
    assert per_cent(chance) == text


def test_a_long_shot_in_the_odds():
    many_dice = fighter("A", weapons=[sword(damage="6D6")])
    text = repr(rqnb.odds({"combatant": [many_dice, dummy(hit_points=200)]}))
    # Six ones are 1 in 46,656.
    assert " 6 (<0.1%)" in text


def test_what_never_came_up_in_a_study_is_a_count():
    studies = [
        rqnb.simulate(ONE_SIDED, 20, seed=1, jobs=1),
        rqnb.compare(ONE_SIDED, {"delay_die": "1D6"}, 20, seed=1, jobs=1),
        rqnb.sweep(ONE_SIDED, "delay_die", ["1D3", "1D6"], 20, seed=1, jobs=1),
    ]
    for text in map(repr, studies):
        assert " 0 of 20" in text
        assert "20 of 20" in text
        assert not SURE.search(text)
