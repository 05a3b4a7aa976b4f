"""One of a sheet's weapons, from its table to a Weapon and back."""

from difflib import get_close_matches
from typing import Annotated, Any

from pydantic import Field

from rqnb.files.forms import Amount, Count, DiceText, Form, Name, Signed, Tags, stated
from rqnb.model.catalogue import (
    ARMS,
    USUAL_ARM,
    WEAPON_KINDS,
    Catalogue,
    arm_by_name,
    catalogue,
    first_weapons,
)
from rqnb.model.character import Weapon
from rqnb.model.errors import InputError, at
from rqnb.model.names import match, plain
from rqnb.model.values import Rows

USUAL_WEAPON_SR = 2
USUAL_AP = 10


class WeaponForm(Form):
    name: Name
    like: Name | None = None
    own: bool | None = None
    attack: Signed | None = None
    parry: Signed | None = None
    damage: DiceText | None = None
    kind: Name | None = None
    sr: Count | None = None
    ap: Count | None = None
    enc: Amount | None = None
    impales: bool | None = None
    arm: Name | None = None
    range: tuple[Count, Count] | None = None
    rounds_per_shot: Annotated[Count, Field(le=100)] | None = None
    thrown: bool | None = None
    couched: bool | None = None
    loaded: bool | None = None
    tags: Tags = ()
    limbs: Tags = ()


def read_weapons(tables: list[Any], known: Catalogue, natural: Rows) -> tuple[Weapon, ...]:
    weapons: dict[str, Weapon] = {}
    for number, raw in enumerate(tables, 1):
        with at(f"weapon {number}"):
            figures = read_weapon(raw, known, natural)
        name, repeat = figures["name"], 1
        while figures["name"] in weapons:
            repeat += 1
            figures["name"] = f"{name} {repeat}"
        weapons[figures["name"]] = Weapon(**figures)
    return tuple(weapons.values())


def read_weapon(
    raw: object, known: Catalogue = catalogue, natural: Rows | None = None
) -> dict[str, Any]:
    """A weapon's figures: those given, over his creature's `natural` ones or the catalogue's."""
    told = WeaponForm.read(raw).given()
    listed = known("weapons") | (natural or {})
    figures = _usual_figures(told, listed)
    is_listed = figures is listed.get(told["name"])
    weapon: dict[str, Any] = figures | told
    if "kind" in told:
        weapon["kind"] = match("kind", told["kind"], WEAPON_KINDS)
    if "arm" in told:
        weapon["arm"] = match("arm", told["arm"].casefold().removesuffix(" arm"), ARMS)
    elif weapon.get("kind") not in ("natural", "shield") and not is_listed:
        weapon["arm"] = arm_by_name(weapon["name"]) or weapon.get("arm", "right")
    weapon.setdefault("arm", USUAL_ARM[weapon["kind"]] if "kind" in told else "right")
    weapon["tags"] = dict.fromkeys((*figures.get("tags", ()), *told.get("tags", ())))
    for key in weapon.keys() & {"range", "tags", "limbs"}:
        weapon[key] = tuple(weapon[key])
    return weapon


def _usual_figures(told: dict[str, Any], listed: Rows) -> dict[str, Any]:
    """What the weapon has unless told otherwise. This settles its name, `like` and `own`."""
    is_own, as_new = told.pop("own", False), _new_weapon(told)
    if "like" in told:
        return listed[match("weapon", told.pop("like"), listed)]
    if is_own:
        if as_new is None:
            raise InputError("a weapon of one's own needs `damage`.")
        return as_new
    try:
        name = match("weapon", told["name"], listed)
    except InputError as error:
        if as_new is None:
            raise InputError(f"{error} A new weapon needs `damage`.") from None
        return as_new
    # A file from before the catalogue had a rapier may describe its own.
    if as_new is not None and listed[name] is catalogue("weapons").get(name) and _is_later(name):
        return as_new
    told["name"] = name
    return listed[name]


def _is_later(name: str) -> bool:
    return plain(name) not in first_weapons()


def _new_weapon(told: dict[str, Any]) -> dict[str, Any] | None:
    """The figures that one not in the catalogue may leave out; None if too little is told."""
    if "range" in told and "damage" in told:
        return {"kind": "missile"}
    usual: dict[str, Any] = {"sr": USUAL_WEAPON_SR, "ap": USUAL_AP if "parry" in told else 0}
    if "damage" in told:
        return usual
    if "ap" not in told or "attack" in told:
        return None
    mistyped = get_close_matches(told["name"].casefold(), catalogue("first")["weapons"], 1, 0.8)
    return None if mistyped else usual | {"damage": "0", "kind": "shield", "arm": "left"}


def weapon_table(weapon: Weapon) -> dict[str, Any]:
    """The keys that read back as this weapon, whatever else has been added to the catalogue."""
    known = catalogue("weapons")
    if like := next((name for name in known if plain(name) == plain(weapon.name)), None):
        table = stated(weapon, {"arm": "right"} | known[like])
        if like != weapon.name or _is_later(like):
            # Without it, his spelling would be replaced, or a later name be taken for his own.
            table["like"] = like
        if "kind" in table or "range" in table:
            table |= {"kind": weapon.kind, "arm": weapon.arm}
        if Weapon(**read_weapon(table)) == weapon:
            return table
    table = stated(weapon, {"arm": "right"}) | {"sr": weapon.sr, "ap": weapon.ap, "own": True}
    if "kind" in table or "range" in table:
        table |= {"kind": weapon.kind, "arm": weapon.arm}
    elif arm_by_name(weapon.name):
        table["arm"] = weapon.arm
    return table
