"""A stat block's hit locations: the body that they describe, and their armour and hit points."""

import re
from bisect import bisect_right
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product

from rqnb.model.bodies import PARTS, Body, body_of, read_rows, words_in
from rqnb.model.catalogue import body, catalogue
from rqnb.model.errors import InputError, listed, quoted
from rqnb.model.names import plain
from rqnb.model.values import Rows
from rqnb.rosters.labels import GAP, OWN
from rqnb.rosters.page import Page
from rqnb.rosters.reading import Draft, Notes
from rqnb.rosters.words import LOCATION, locations_called
from rqnb.rules.systems import Roundless

_PARTS = {part: part for part in PARTS} | {"foreleg": "leg", "claw": "leg", "tentacle": "arm"}
_PARTS |= {"forequarters": "chest", "thorax": "chest", "hindquarters": "abdomen", "neck": "head"}


@dataclass
class Spot:
    """A location's row. `faces` are of the D20, and `points` has its `ap` and `hp`."""

    word: str
    faces: list[list[int]]
    part: str | None
    points: dict[str, int] = field(default_factory=dict)


def part_called(name: str) -> str:
    return next((_PARTS[word] for word in reversed(words_in(name)) if word in _PARTS), "body")


def _body(name: str, draft: Draft) -> Body:
    return body(name) if draft.known is catalogue else body_of(draft.known("bodies")[name])


def shape_of(draft: Draft) -> Body:
    rows = draft.keys.get("locations")
    return body_of(rows) if rows else _body(draft.keys.get("body", "humanoid"), draft)


def _usual_total(draft: Draft) -> int:
    return max(1, int(draft.keys["con"] + draft.keys["siz"] + 1) // 2)


def usual_points(draft: Draft) -> dict[str, int]:
    rules, total = Roundless(), draft.keys.get("hit_points") or _usual_total(draft)
    places = shape_of(draft).locations
    return {name: rules.location_hit_points(total, place) for name, place in places.items()}


def lacking(name: str, locations: Collection[str], draft: Draft) -> list[str]:
    """Those that the body does not have. A word such as `arms` needs only one."""
    shape = _body(name, draft)
    return [at for at in locations if at not in shape.locations and not shape.groups.get(at)]


def settle_body(rows: dict[tuple[str, ...], Spot], draft: Draft, notes: Notes) -> None:
    spots = _by_name(rows, draft)
    told, bodies = draft.keys.pop("body", ""), draft.known("bodies")
    stated = next((name for name in bodies if plain(name) == plain(told)), None)

    def misfit(name: str) -> tuple[int, ...]:
        moved = (
            bodies[name][at]["melee"] != spot.faces[0]
            for at, spot in spots.items()
            if spot.faces and at in bodies[name]
        )
        missing = len(lacking(name, spots, draft))
        return missing, name != stated, name != "humanoid", len(bodies[name]), sum(moved)

    best = min(bodies, key=misfit) if spots or stated else "humanoid"
    is_whole = spots.keys() == bodies[best].keys() and (not told or best == stated)
    if not is_whole and (own := _own_rows(spots, draft)):
        draft.keys |= {"body": told or "own", "locations": own}
        notes.guess(draft.name, "its locations are no body's in the catalogue, so it has its own.")
    else:
        draft.keys |= {"body": best} if best != "humanoid" or stated else {}
        if strays := lacking(best, spots, draft):
            notes.doubt(draft.name, f"the nearest body, {best}, has no {listed(strays)}.")
            spots = {name: spot for name, spot in spots.items() if name not in strays}
        unlisted = bodies[best].keys() - spots.keys()
        if unlisted and sum(bool(spot.faces) for spot in spots.values()) > 2:
            notes.doubt(draft.name, f"no row was read for {listed(sorted(unlisted))}.")
    for key, figure in (("armour", "ap"), ("location_hp", "hp")):
        draft.keys[key] = {at: s.points[figure] for at, s in spots.items() if figure in s.points}


def _by_name(rows: dict[tuple[str, ...], Spot], draft: Draft) -> dict[str, Spot]:
    """A man's `body` is his chest and abdomen, but a snake's or a slime's is one location."""
    if len(rows) == 1:
        (spot,) = rows.values()
        is_all = spot.word == "body" and spot.points.get("hp", 0) > 0.7 * _usual_total(draft)
        if not spot.part and (is_all or spot.faces[:1] == [[1, 20]]):
            return {"body": spot}
    is_beast = any(part_called(names[0]) in ("tail", "wing") for names in rows)
    spots: dict[str, Spot] = {}
    for names, spot in sorted(rows.items(), key=lambda row: len(row[0]) > 1):
        is_one = spot.part or (spot.word in ("body", "torso") and (spot.faces or is_beast))
        for name in (spot.word,) if is_one else names:
            spots.setdefault(name, spot)
    return spots


def _own_rows(spots: dict[str, Spot], draft: Draft) -> Rows | None:
    """A body's rows, if each face of the D20 has been given to one location."""
    if not all(spot.faces for spot in spots.values()):
        return None
    total = min(_usual_total(draft), 1_000)
    rows = {
        name: {
            "part": spot.part or part_called(name),
            "melee": spot.faces[0],
            "missile": spot.faces[-1],
            "share": [max(1, min(spot.points.get("hp", total // 3), total)), total],
        }
        for name, spot in spots.items()
    }
    with suppress(InputError):
        return read_rows(rows)
    return None


_AP, _HP = r"(?:aps?|armou?r(?: points)?)", r"(?:hps?|hit points|hits)"
_FACES, _PAIR = r"\d\d?(?:-\d\d?)?", r"(?:\d{1,7}|-) ?/ ?\d{1,7}+"
_FIGURE = rf"(?:\d{{1,3}}-\d{{1,2}}|{_PAIR}|\d{{1,3}}+)(?![\d%]|d\d)"
_ROW = re.compile(
    rf"(?<![\w'’])(?P<before>^(?:{_FACES} ){{1,2}}|(?<![a-z:] )\d\d-\d\d )?"
    rf"(?P<location>{LOCATION})\b{GAP}(?:(?P<faces>(?:\(?{_FACES}\)?:? ){{0,2}})"
    rf"\(?{_AP}{GAP}(?P<ap>\d{{1,3}}),? {_HP}{GAP}(?P<hp>\d{{1,3}})\)?|"
    rf"(?P<figures>(?: ?\(?{_FIGURE}\)?:?){{1,4}}+)(?: ?(?P<unit>{_AP}|{_HP})\b(?!{GAP}\d))?)",
    re.I | re.M,
)
# A location of any name is known by its faces of the D20 and both its points.
_ANY_ROW = re.compile(
    rf"^(?P<before>(?:{_FACES} ){{0,2}})(?P<location>[^\W\d][^\n():\0]{{0,40}}?)"
    rf"(?: \((?P<part>{'|'.join(PARTS)})\))? (?P<figures>(?:\(?{_FACES}\)? ){{0,2}}{_PAIR})$",
    re.I | re.M,
)
_HEADING = re.compile(
    rf"\b(?:(?:(?P<ap_hp>{_AP} ?[/ ] ?{_HP})|(?P<hp_ap>{_HP} ?[/ ] ?{_AP}))"
    rf"(?!{GAP}\d{{1,3}}\b(?!-))|"
    rf"(?P<ap>{_AP}|(?-i:ARM)(?= \d{{1,3}} ?p))|(?P<hp>{_HP}))\b",
    re.I,
)
_ITEM = r"(?:\(\d\d?\) ?)?\d{1,3}+"
_LIST = re.compile(
    rf"\b(?:(?P<hp>{_HP}|locations?)|{_AP})(?: (?:by|per) location)?{GAP}(?:\d{{1,3}} \()?"
    rf"(?P<list>{_ITEM}(?:(?: ?/ ?{_ITEM}){{2,19}}|(?:(?:, ?|[ -]){_ITEM}){{4,19}}))(?![%d])",
    re.I,
)
# Each orders the parts as some sheets do.
_ORDERS = ("head chest abdomen arm leg", "head arm chest abdomen leg")


def take_locations(page: Page, worn: dict[str, int], draft: Draft, notes: Notes) -> None:
    """`worn` is armour that was told in words, which a location's own row outranks."""
    headings = list(_HEADING.finditer(page.whole))
    starts = [heading.start() for heading in headings]
    spots: dict[tuple[str, ...], Spot] = {}
    has_d20 = any(re.search(r"\d-\d", row[0]) for row in _ROW.finditer(page.text))

    def use(found: re.Match[str]) -> bool:
        row, word = found.groupdict(), found["location"].lower()
        names = locations_called(word) or (word,)
        figures = row["figures"] or f"{row['faces']} {row['ap']}/{row['hp']}"
        faces, points = _numbers(row["before"] or "", figures, has_d20)
        above = bisect_right(starts, found.start())
        order = _order(headings[above - 1], found.start()) if above and not row.get("ap") else ""
        order = ("hp" if row["unit"][0] in "hH" else "ap") if row.get("unit") else order
        told: dict[str, int] = {"hp" if order == "hp" else "ap": points[0]} if points else {}
        if len(points) == 2:
            told = dict(
                zip(("hp", "ap") if order == "hp_ap" else ("ap", "hp"), points, strict=True)
            )
        # "Tail 6 40 1D6" is a weapon's row.
        is_weapon = re.match(r" \d{0,2}d\d| ?%", found.string[found.end() :][:6], re.I)
        if len(points) not in (1, 2) or is_weapon or page.section(found.end() - 1) not in OWN:
            return False
        if "part" in row and not (faces and has_d20 | (faces[0] == [1, 20])):
            return False
        spot = spots.setdefault(names, Spot(word, faces, row.get("part")))
        if spot.points.keys() & told:
            return False
        if len(points) == 1 and order not in ("ap", "hp") and points[0]:
            notes.guess(draft.name, "a lone number after a location is taken as its armour.")
        spot.points |= told
        return True

    # Whole rows first, so that "Upper Right Arm" is not read as "Right Arm".
    has_d20 |= len(re.findall(r"(?m)^\D{1,40} \d\d-\d\d .{0,12}\d/\d{1,7}$", page.text)) > 1
    page.take(_ANY_ROW, lambda found: _is_unusual(found) and use(found))
    page.take(_ROW, use)
    for word, points in worn.items():
        if names := locations_called(word):
            spots.setdefault(names, Spot(word, [], None)).points.setdefault("ap", points)
    settle_body(spots, draft, notes)


def _is_unusual(row: re.Match[str]) -> bool:
    """A line of other figures may end with an ordinary location's row."""
    is_shared = re.search(r"\d.* \D", row["location"]) or re.search(r"\d/", row["location"])
    is_usual = locations_called(row["location"]) or re.search(r"\d$", row["location"])
    return bool(row["part"]) or not (is_shared or is_usual)


def _order(heading: re.Match[str], row: int) -> str:
    """What a heading says of the row. An "HP 13" on an earlier line says nothing of it."""
    text = heading.string
    near = text[heading.end() : min(row, heading.end() + 200)]
    numbered = re.search(r"\d", text[max(0, heading.start() - 2) : heading.end() + 3].strip("\n"))
    if len(heading.lastgroup or "") == 2 and numbered and ("\n" in near or ". " in near):
        return "" if near[:1] != "\n" else heading.lastgroup or ""
    return heading.lastgroup or ""


def _numbers(before: str, figures: str, has_d20: bool) -> tuple[list[list[int]], list[int]]:
    """A row's faces of the D20, for melee and then for missiles, and its points."""
    cells = re.findall(rf"{_PAIR}|\d+(?:-\d+)?", figures)
    pair = next((n for n, cell in enumerate(cells) if "/" in cell), None)
    if pair is None:
        ranges = [n for n, cell in enumerate(cells, 1) if "-" in cell]
        lone = has_d20 and not before and len(cells) > 1
        pair = max(ranges, default=int(lone))
        pair += len(cells) - pair == 3
        points = [int(cell) for cell in cells[pair:]]
    else:
        points = [int(part.strip().replace("-", "0")) for part in cells[pair].split("/")]
    ends = (cell.split("-") for cell in (*before.split(), *cells[:pair]))
    return [[int(faces[0]), int(faces[-1])] for faces in ends], points


def take_lists(page: Page) -> list[re.Match[str]]:
    """Points for every location in a row, with no names: "HP: 5/5/5/(2)6/4/4/5"."""
    lists = sorted(page.find(_LIST, *OWN), key=lambda one: not one["hp"])
    page.blank([found.span("list") for found in lists])
    return lists


def share_out(lists: list[re.Match[str]], draft: Draft, notes: Notes) -> None:
    """Give each location its number from the lists, in the order that fits the body best."""
    shape, usual = shape_of(draft), usual_points(draft)
    orders = [list(usual), list(usual)[::-1]]
    if draft.keys.get("body", "humanoid") == "humanoid":
        orders += [[at for part in parts.split() for at in shape.parts[part]] for parts in _ORDERS]
    for found in lists:
        items = re.findall(r"(?:\((\d+)\) ?)?(\d+)", found["list"])
        key = "location_hp" if found["hp"] else "armour"
        if len(items) != len(usual) or draft.keys[key]:
            notes.doubt(draft.name, f"{quoted(found[0])} is not read: it fits no body's locations.")
        else:
            if found["hp"]:
                orders.sort(key=lambda order: _misfit(order, [int(n) for _, n in items], usual))
            for name, (worn, points) in zip(orders[0], items, strict=True):
                draft.keys[key][name] = int(points)
                draft.keys["armour"] |= {name: int(worn)} if worn else {}
            say = notes.guess if draft.keys["location_hp"] else notes.doubt
            say(draft.name, f"{quoted(found['list'])} is taken to run from the {orders[0][0]}.")


def settle_way_round(draft: Draft, notes: Notes) -> None:
    """Change armour and hit points over, if only so do the locations add up."""
    usual, armour, printed = usual_points(draft), draft.keys["armour"], draft.keys["location_hp"]
    as_read = sum(abs(points - usual.get(at, points)) <= 1 for at, points in printed.items())
    is_exact = all(armour.get(at) == usual.get(at, -1) for at in printed)
    if len(printed) > 3 and is_exact and as_read * 2 <= len(printed):
        draft.keys |= {
            "armour": armour | printed,
            "location_hp": {at: armour[at] for at in printed},
        }
        notes.doubt(draft.name, "locations are read as HP/AP, since only so do they add up.")
    elif empty := [at for at, points in printed.items() if not points]:
        draft.keys["location_hp"] = {at: points for at, points in printed.items() if points}
        notes.doubt(draft.name, f"0 hit points for {listed(empty)} is not used.")


def _misfit(order: list[str], points: list[int], usual: dict[str, int]) -> int:
    """How many pairs of locations are the wrong way round, or should be equal and are not."""
    pairs = product(zip(order, points, strict=True), repeat=2)
    return sum((usual[a] > usual[b]) != (m > n) for (a, m), (b, n) in pairs)
