"""The house rules that docs/house-rules.md prints, taken from the page itself."""

import re
from pathlib import Path

import rqnb

_PAGE = (Path(__file__).parent.parent / "docs" / "house-rules.md").read_text("utf-8")
CELLS = {
    name: source
    for source in re.findall(r"(?ms)^class .*?(?=^[^\sc]|\Z)", _PAGE)
    for name in re.findall(r"(?m)^class (\w+)", source)
}


def rule(name):
    names = {"rqnb": rqnb, "__name__": "__main__"}
    exec(CELLS[name], names)
    return names[name]


Riposte, Feints, FurtherParries, Frost = map(rule, ("Riposte", "Feints", "FurtherParries", "Frost"))
