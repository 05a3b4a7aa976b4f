"""The checker of labels finds each kind of fault, and lets a clean drawing pass."""

import pytest
from legibility import faults

from rqnb.charts.lettering import Label
from rqnb.charts.sketch import Sketch, Style


def named() -> Sketch:
    """In DejaVu Sans an H is 0.752 of the type size wide, so this runs from 20 to about 50."""
    sketch = Sketch(100, 40)
    sketch.labels.append(Label(20, 20, "HHHH", 10))
    return sketch


@pytest.mark.parametrize(
    ("label", "fault"),
    [
        (Label(46, 20, "Broo", 10), "overlaps 'HHHH'"),
        (Label(20, 26, "Broo", 10), "overlaps 'HHHH'"),
        (Label(90, 20, "Broo", 10), "clipped"),
        (Label(10, 5, "Broo", 10, "right"), "clipped"),
        (Label(60, 1, "Broo", 10), "clipped"),
        (Label(60, 39, "Broo", 10), "clipped"),
    ],
)
def test_a_label_out_of_place_is_found(label: Label, fault: str) -> None:
    sketch = named()
    sketch.labels += [Label(53, 20, "ok", 10)] if fault == "clipped" else []
    assert faults(sketch) == []
    sketch.labels.append(label)
    [found] = faults(sketch)
    assert fault in found


def test_a_line_through_a_label_is_found_unless_it_is_hidden_or_a_grid() -> None:
    sketch = named()
    sketch.line(Style(edge="#eeeeee", layer=1), (30, 0), (30, 40))
    assert faults(sketch) == []
    sketch.line(Style(edge="#000000", layer=2), (35, 0), (35, 40))
    assert faults(sketch) == ["'HHHH' at 20, 20 is crossed by a line"]
    sketch.box(Style("#ffffff", layer=3), 18, 12, 53, 28)
    assert faults(sketch) == []


def test_a_mark_on_a_label_is_found_but_not_one_that_holds_it() -> None:
    sketch = named()
    sketch.mark(Style("#ff0000"), "circle", 35, 20, 19)
    assert faults(sketch) == []
    sketch.mark(Style("#000000", layer=7), "diamond", 35, 20, 2)
    assert faults(sketch) == ["'HHHH' at 20, 20 is crossed by a mark"]
