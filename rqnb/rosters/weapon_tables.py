"""Weapons in a table, whose header says what each column is."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from rqnb.model.errors import listed, quoted
from rqnb.rosters.page import RULE, Line, Page, is_heading
from rqnb.rosters.reading import Draft, Notes, PrintedWeapon
from rqnb.rosters.weapon_lines import LABEL, VALUE, Item, figures_of, fits, role_of
from rqnb.rosters.words import DICE, is_weapon

# The header over the weapons' names: "Weapon", "Melee Attacks", "Name".
_FIRST = re.compile(
    r"(?:(?:melee|missile|ranged|natural|hand) )?(?:weapons?|attacks?|name)(?: name| type)?:? ",
    re.I,
)
_WORD = rf"(?:(?:{LABEL})(?![a-z])|[^\W\d]{{1,20}}+)\.?(?: ?(?:%|\(%\)))?"
# The header of one further column: "SR", "Attack%", "ENC/AP", "Range (m)".
_COLUMN = re.compile(rf"{_WORD}(?: ?/ ?{_WORD}){{0,2}}(?: ?\([^()]{{1,9}}\))?|%", re.I)
# The name that starts a row. It is in quotes, or is up to seven words and remarks in brackets.
ROW_NAME = re.compile(
    r'"(?P<whole>.{1,200})"|(?:\d (?=\D))?(?:[12]-?h\b|[^\W\d][^\s():\0]{0,30}+)'
    r"(?: ?\((?=[^()]*[a-z])(?!\d*d\d)[^()]{1,30}\)|"
    r" (?!s/mr|n/a|d\d)(?:[12]-?h\b|&|#\d|[^\W\d][^\s():\0]{0,30}+)){0,6}",
    re.I,
)
# A figure, a remark in brackets, or any other word.
_CELL = re.compile(rf"{VALUE}|\([^()]{{0,40}}\)|[^\s(\0]+", re.I)
# The figure that starts a cell, perhaps before a footnote's letter.
_VALUE = re.compile(rf"{DICE}|[+-]?\d[\d/%+.-]*(?=[a-z]?$)|{VALUE}", re.I)
# What a last column of notes may say of a weapon that the catalogue lacks.
TRAITS: dict[str, dict[str, Any]] = {
    "melee weapon": {"kind": "melee"},
    "natural weapon": {"kind": "natural"},
    "missile weapon": {"kind": "missile"},
    "a shield": {"kind": "shield"},
    "right hand": {"arm": "right"},
    "left hand": {"arm": "left"},
    "both hands": {"arm": "both"},
    "no hand": {"arm": "none"},
    "impales": {"impales": True},
    "thrown": {"thrown": True},
    "couched": {"couched": True},
    "never impales": {"impales": False},
    "never thrown": {"thrown": False},
    "never couched": {"couched": False},
}
_TRAIT = re.compile(
    rf"\b(?:{'|'.join(TRAITS)}|range (?P<near>\d{{1,7}})/(?P<far>\d{{1,7}})|"
    r"(?P<rounds>\d{1,3}) rounds? a shot)(?=,|$)"
)
_ATTACKS = {"attack", "both"}
_CHANCES = {"attack", "both", "parry"}
MOST_COLUMNS = 14
SLOWEST_SR = 24


class _Column(NamedTuple):
    """A column of a weapon table. One such as ENC/AP has two `roles`. `middle` is its place."""

    roles: list[str | None]
    middle: float


def take_weapon_tables(page: Page, draft: Draft, notes: Notes) -> None:
    """Read each row under a weapon table's header into the draft."""
    spans: list[tuple[int, int]] = []
    columns: list[_Column] = []
    for (start, text), line in zip(page.lines(), page.source, strict=False):
        if header := _header(line):
            columns = header
            spans.append((start, start + len(text)))
        elif is_heading(line.text):
            columns = []
        elif columns and text not in ("", RULE):
            used = _take_row(text, line, columns, draft, notes)
            spans += [(start + first, start + last) for first, last in used]
            # A page's footer may stand among the rows, but a new heading ends them.
            if not used and ":" in text:
                columns = []
    page.blank(spans)


def _middle(line: Line, found: re.Match[str]) -> float:
    """Return where a cell's middle stands, if the line is lined up with spaces; otherwise 0."""
    if "  " not in line.spaced.strip() or "\t" in line.spaced:
        return 0
    places = [place for place, letter in enumerate(line.spaced) if not letter.isspace()]
    first = len(line.text[: found.start()].replace(" ", ""))
    return places[first] + len(found[0]) / 2


def _header(line: Line) -> list[_Column]:
    """Return the columns after the name, if the line is a weapon table's header."""
    if not 5 < len(line.text) < 200 or re.search(r"[\d,]", line.text):
        return []
    first = _FIRST.match(line.text)
    columns = [
        _Column(_roles(found[0]), _middle(line, found))
        for found in _COLUMN.finditer(line.text, first.end() if first else 0)
    ]
    if not first and columns and not any(columns[0].roles):
        del columns[0]
    # "Attack SR Damage Parry" has no heading over the names, though it seems to.
    if first and first[0].lower() == "attack " and not _has_role(columns, _ATTACKS):
        columns.insert(0, _Column(["attack"], 0))
    told = sum(any(column.roles) for column in columns)
    is_header = told > (0 if first else 2) and told * 2 >= len(columns) > 1
    return columns[:MOST_COLUMNS] if is_header and _has_role(columns, _CHANCES) else []


def _has_role(columns: Sequence[_Column], roles: set[str]) -> bool:
    return any(role in roles for column in columns for role in column.roles)


def _roles(header: str) -> list[str | None]:
    """Return the role of a column, or of each part of one such as ENC/AP."""
    words = [header] if role_of(header) else header.split("/")
    return [_role(word) for word in words]


def _role(word: str) -> str | None:
    """Return the role of a header's word. An unknown one with a % is known by its initial."""
    bare = re.sub(r"\(.*|[%.]", "", word).strip().lower()
    if role := role_of(bare):
        return role
    # "Hit%" is the attack, but "Hard%" is a share of it.
    if "%" not in word or bare.startswith("hard"):
        return None
    if bare.startswith("p"):
        return "parry"
    return "attack" if not bare or bare.startswith(("a", "h")) else None


def _take_row(
    text: str, line: Line, columns: Sequence[_Column], draft: Draft, notes: Notes
) -> list[tuple[int, int]]:
    """Read a line into the draft if it is a weapon's row, and return the spans that were used."""
    found = ROW_NAME.match(text) if len(text) < 500 else None
    if not found:
        return []
    name = found["whole"] or found[0].strip(" *†‡")
    traits = list(_TRAIT.finditer(text, found.end()))
    cells = list(_CELL.finditer(text, found.end(), traits[0].start() if traits else len(text)))
    cells = [cell for cell in cells if cell[0] not in ":,;"]
    if len(cells) > len(columns):
        cells = [cell for cell in cells if cell[0][0] != "("]
    placed = list(_placed(cells, columns, line))
    figures = figures_of(item for column, cell in placed for item in _items(column, cell[0]))
    if not _is_row(name, placed, figures, len(columns), draft):
        return []
    unplaced = [cell[0] for cell in cells if all(cell is not used for _, used in placed)]
    # Of a chance such as 40-60, only the first number has been used.
    unplaced += [
        cell[0]
        for column, cell in placed
        if _has_role([column], _CHANCES) and not re.fullmatch(VALUE, cell[0].strip("(),;."), re.I)
    ]
    if odd := [quoted(cell) for cell in unplaced[:3] if cell[0].isdigit()]:
        notes.doubt(draft.name, f"in the row for {name}, {listed(odd)} is not understood.")
    elif len(placed) < len(columns) and not _middle(line, cells[0]) and _has_lone_parry(placed):
        notes.doubt(draft.name, f"the row for {name} is short, so its parry may be another figure.")
    for trait in traits:
        if trait["near"]:
            figures["range"] = [trait["near"], trait["far"]]
        elif trait["rounds"]:
            figures["rounds_per_shot"] = trait["rounds"]
        else:
            figures |= TRAITS[trait[0]]
    draft.arm(PrintedWeapon(name, f"line {line.number}", figures))
    used = [cell for column, cell in placed if any(column.roles)]
    return [one.span() for one in (found, *used, *traits)]


def _has_lone_parry(placed: Sequence[tuple[_Column, re.Match[str]]]) -> bool:
    return any(column.roles == ["parry"] and cell[0].isdigit() for column, cell in placed)


def _is_row(
    name: str,
    placed: Sequence[tuple[_Column, re.Match[str]]],
    figures: dict[str, Any],
    width: int,
    draft: Draft,
) -> bool:
    """Return whether this is a row: no sentence, footnote, or weapon with labels of its own."""
    words = [cell[0] for column, cell in placed if cell[0][0].isalpha() and any(column.roles)]
    if any(role_of(word.strip(":")) for word in words) or len(words) > 2 or len(placed) < 2:
        return False
    if not figures.keys() & {"attack", "parry"}:
        return len(placed) >= width - 1 > 2 and "damage" in figures
    return (
        "damage" in figures
        or is_weapon(name, draft.known)
        or len(figures) > 2
        or len(placed) == width
    )


def _placed(
    cells: Sequence[re.Match[str]], columns: Sequence[_Column], line: Line
) -> Iterator[tuple[_Column, re.Match[str]]]:
    """Pair each cell with the next column that it fits, or in a short row the one above it."""
    left = list(columns)
    for number, cell in enumerate(cells):
        if not _VALUE.match(cell[0].strip("()")):
            # A word such as "Special" keeps its column.
            if left and (len(cells) - number <= len(left) or not any(left[0].roles)):
                yield left.pop(0), cell
            continue
        spare = max(0, len(left) - len(cells) + number)
        fitting = [n for n, column in enumerate(left) if _fits(column, cell[0], spare == 0)]
        if not fitting:
            continue
        chosen = fitting[0]
        middle = _middle(line, cell)
        if spare and left[-1].middle and middle:
            near = [n for n in fitting if n <= spare] or fitting[:1]
            chosen = min(near, key=lambda n: abs(left[n].middle - middle))
        yield left[chosen], cell
        left = left[chosen + 1 :]


def _items(column: _Column, cell: str) -> list[Item]:
    found = _VALUE.match(cell.strip("()"))
    value = found[0] if found else ""
    if len(column.roles) == 1:
        return [Item(column.roles[0], value)]
    return [Item(*pair) for pair in zip(column.roles, value.split("/"), strict=False)]


def _fits(column: _Column, cell: str, is_due: bool) -> bool:
    """Return whether a cell suits a column. `is_due` if the row has no column to spare."""
    for role, value, _ in _items(column, cell):
        is_flat_damage = role == "damage" and is_due and value.isdigit()
        if not (fits(role, value) or is_flat_damage):
            return False
        if role == "sr" and value.isdigit() and int(value) > SLOWEST_SR and not is_due:
            return False
    return True
