"""The body that a stat block's locations describe: one of the catalogue's, or its own."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field

from rqnb.model.bodies import PARTS, Body, body_of, read_rows, words_in
from rqnb.model.catalogue import body, catalogue
from rqnb.model.errors import InputError, listed
from rqnb.model.names import plain
from rqnb.model.values import Rows
from rqnb.rosters.draft import Draft
from rqnb.rosters.reading import Notes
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
