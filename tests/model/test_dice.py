from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rqnb import InputError
from rqnb.model.dice import dice, key_number


@pytest.mark.parametrize(
    ("text", "lowest", "highest"),
    [
        *[("D3", 1, 3), ("1d8 + 1 + 1D4", 3, 13), ("1D6-1D4", -3, 5), ("1D6−1", 0, 5)],
        *[("1D6 – 1D4", -3, 5), ("2+1D6", 3, 8), ("-1D4", -4, -1), ("+1d4", 1, 4), ("7", 7, 7)],
        *[("D00", 1, 100), ("d%", 1, 100), ("00", 100, 100), ("+0d0", 0, 0), ("2 D 6", 2, 12)],
    ],
)
def test_expressions_as_typed(text, lowest, highest):
    assert (dice(text).lowest, dice(text).highest) == (lowest, highest)


@pytest.mark.parametrize(
    "text",
    [
        *["", "D", "1D", "1D6+", "1D6 2", "1D6x2", "1D6+db", "1D6/2", "1.5D6", "1D6²", "1D0"],
        *["1D6++1", "1D6D6", "1001D6", "600D6+600D6", "1D1001", "9" * 5000, "1+" * 9000 + "1"],
    ],
    ids=lambda text: text[:12],
)
def test_no_part_is_dropped_silently(text):
    with pytest.raises(InputError):
        dice(text)


@given(st.text("0123456789dD+-−% .x", max_size=20) | st.text(max_size=20))
def test_any_text_is_dice_or_our_error(text):
    try:
        read = dice(text)
    except InputError:
        return
    assert read.lowest <= read.roll(7) <= read.highest
    assert dice(read.text) == read


def test_typed_rolls():
    assert [dice("D100").accept(typed) for typed in ("00", " 07", 100, "45%")] == [100, 7, 100, 45]
    for typed in (0, 101, "4 5", "4.5", True, None, ""):
        with pytest.raises(InputError):
            dice("D100").accept(typed)


def test_ways_of_two_dice():
    assert dice("2D6").ways == {total: 6 - abs(total - 7) for total in range(2, 13)}
    assert dice("1D2-1D2").ways == {-1: 1, 0: 2, 1: 1}


def test_keyed_dice_are_even_and_independent():
    pairs = Counter(
        tuple(dice("D6").roll(key_number((seat, action, "attack", 1))) for seat in (1, 2))
        for action in range(18_000)
    )
    chi_squared = sum((count - 500) ** 2 / 500 for count in pairs.values())
    assert len(pairs) == 36
    assert chi_squared < 66.6  # The 99.9% point for 35 degrees of freedom.
