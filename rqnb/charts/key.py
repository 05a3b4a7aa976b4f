"""How each term, outcome and clock looks. Shade, hatching and shape tell them apart in print."""

import re
from collections.abc import Iterable

from rqnb.charts.lettering import INK, Label, width_of
from rqnb.charts.sketch import Sketch, Style, pale

RED, GREY = "#b3261e", "#66707a"
BORDER = Style(edge=INK, width=0.8, layer=4)
STRIKE = Style(edge=INK, width=1.2, layer=5)

FILLS = {
    "melee or DEX SR": Style("#2f4b6e"),
    "weapon SR": Style("#9cc0dc"),
    "die": Style("#ffffff"),
    "aim": Style("#fdf0b8", hatch="xxxx", hatch_colour="#d9b84a"),
    "split": Style("#e6dcf2", hatch="||||", hatch_colour="#a58cc6"),
    "movement": Style("#dcefd9", hatch="\\\\\\\\", hatch_colour="#7fb277"),
    "penalty": Style("#fde3cf", hatch="////", hatch_colour="#e08a4c"),
    "other": Style("#cfd4d9"),
}


def _solid(colour: str) -> Style:
    return Style(colour, "#ffffff", 1, 7)


OPEN = Style("#ffffff", INK, 1.4, 7)
MARKS = {
    "hit": ("circle", _solid(RED)),
    "special": ("diamond", _solid(RED)),
    "critical": ("star", _solid(RED)),
    "parried": ("square", OPEN),
    "dodged": ("diamond", OPEN),
    "miss": ("circle", OPEN),
    "fumble": ("cross", _solid(INK)),
    "lost": ("bar", OPEN),
    "done": ("up", _solid(INK)),
    "failed": ("up", OPEN),
    "away": ("right", _solid(INK)),
    "pending": ("right", Style("#ffffff", GREY, 1.2, 7)),
    "bleed": ("drop", Style(RED, "#ffffff", 0.7, 6)),
    "fatigue": ("down", Style(GREY, "#ffffff", 0.7, 6)),
    "luck": ("hexagon", Style("#2e7d4f", "#ffffff", 0.7, 6)),
    "hazard": ("plus", Style(INK, "#ffffff", 0.7, 6)),
    "free blow": ("left", Style("#6a3fa0", "#ffffff", 0.7, 6)),
    "effect": ("square", Style("#6a3fa0", "#ffffff", 0.7, 6)),
}
_MARK_OF = {"fails": "failed", "resisted": "failed"}
_NAMES = {
    "miss": "missed",
    "pending": "to come",
    "bleed": "bleeding",
    "hazard": "other damage",
    "luck": "luck spent",
}


def fill_of(label: str) -> str:
    """Which entry of FILLS a term belongs to."""
    if label in ("melee SR", "DEX SR"):
        return "melee or DEX SR"
    if label.split(" ")[0] in ("aim", "split"):
        return label.split(" ")[0]
    return label if label in FILLS else "die" if re.match(r"\d*D\d", label) else "other"


def mark_of(outcome: str) -> str:
    return outcome if outcome in MARKS else _MARK_OF.get(outcome, "done")


def draw_key(sketch: Sketch, top: float, left: float, used: dict[str, set[str]]) -> float:
    """A legend of what was drawn, with the labels that each fill stood for. Gives its bottom."""
    x, y = left, top + 10
    for name in _in_order(used):
        text = ", ".join(sorted(used[name])[:3]) if used[name] else _NAMES.get(name, name)
        swatch = 14 if name in MARKS else 24
        if x + swatch + width_of(text, 10) > sketch.width - 6:
            x, y = left, y + 16
        if name in MARKS:
            shape, style = MARKS[name]
            sketch.mark(style, shape, x + 5, y, 4.5)
        elif name == "cancelled":
            sketch.box(pale(BORDER), x + 2, y - 3, x + 18, y + 3)
            sketch.line(STRIKE, (x, y), (x + 20, y))
        else:
            sketch.box(FILLS[name], x, y - 5, x + 19, y + 5)
            sketch.box(BORDER, x, y - 5, x + 19, y + 5)
        sketch.labels.append(Label(x + swatch, y, text, 10))
        x += swatch + width_of(text, 10) + 13
    return y + 11


def _in_order(used: Iterable[str]) -> list[str]:
    return [name for name in (*FILLS, "cancelled", *MARKS) if name in used]
