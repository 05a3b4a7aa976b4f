"""The words that people print for characteristics, locations, weapons and creatures."""

import re
from difflib import get_close_matches
from functools import cache, lru_cache

from rqnb.model.catalogue import Catalogue, catalogue
from rqnb.model.names import plain

NEEDED = ("str", "con", "siz", "dex")
CHARACTERISTICS = {
    "str": "str",
    "strength": "str",
    "con": "con",
    "constitution": "con",
    "siz": "siz",
    "size": "siz",
    "int": "int",
    "intelligence": "int",
    "pow": "pow",
    "power": "pow",
    "dex": "dex",
    "dexterity": "dex",
    "app": "app",
    "appearance": "app",
    "cha": "app",
    "charisma": "app",
}

# Every repeat here and in the patterns built from these is bounded, so a search is linear.
_ROLL = r"\d{0,4}d\d{1,4}(?:/2)?"
_BONUS = r"(?:½ ?|1/2 ?|half )?(?:db|damage bonus|bonus)\b(?:/2)?"
_TERM = rf"(?:{_ROLL}|\d{{1,3}})"
DICE = rf"{_ROLL}(?: ?\+ ?(?:{_BONUS}|{_TERM})|-{_TERM}| - {_ROLL}){{0,8}}+(?!\w)"

# A skill, perhaps with its category's modifier, as RuneQuest 3 prints its creatures': 45+9.
CHANCE = (
    r"\d{1,4}+(?:%?(?:(?: \+ ?|\+)\d?|-[0-3]?)\d(?![\dd])| ?\([+-]\d\d?%?\))?+"
    r"(?: ?= ?\d{1,3}+)?+(?: ?%)?+"
)


def chance(text: str) -> int:
    terms = re.findall(r"[+-]?\d+", text.rpartition("=")[2].replace(" ", ""))
    return sum(map(int, terms))


_SIDES = {"right": r"r(?:ight|t)?\.?[ -]?", "left": r"l(?:eft|t)?\.?[ -]?"}
_LIMBS = {
    "hind leg": r"(?:h|hind|r|rear)\.?[ -]?leg",
    "foreleg": r"(?:f|fore|front)\.?[ -]?leg",
    "middle leg": r"(?:m|mid|middle|c|centre|center)\.?[ -]?leg",
    "back leg": r"(?:b|back)\.?[ -]?leg",
    **{limb: limb for limb in ("leg", "arm", "wing", "claw")},
}
_SHORT = {"hind leg": "hl?", "foreleg": "fl?", "leg": "l", "arm": "a"}
# A pattern, and the locations that it stands for.
_LOCATIONS = {
    **{
        start + pattern + (f"|{side[0]}{_SHORT[limb]}" if limb in _SHORT else ""): (
            f"{side} {limb}",
        )
        for limb, pattern in _LIMBS.items()
        for side, start in _SIDES.items()
    },
    **{
        f"{_LIMBS[limb]}s": (f"right {limb}", f"left {limb}")
        for limb in ("hind leg", "foreleg", "wing")
    },
    r"hind[ -]?(?:q(?:uarters?|trs?)?|body)|hq": ("hindquarters",),
    r"fore[ -]?(?:q(?:uarters?|trs?)?|body)|fq": ("forequarters",),
    "abdomen|abdom|abd|ab": ("abdomen",),
    "chest|ch": ("chest",),
    "head|hd": ("head",),
    "tail": ("tail",),
    "thorax": ("thorax",),
    "legs|each leg": ("legs",),
    "arms|each arm": ("arms",),
    "limbs": ("arms", "legs"),
    "torso|body": ("chest", "abdomen"),
}
LOCATION = "|".join(_LOCATIONS)


@lru_cache(maxsize=1_024)
def locations_called(word: str) -> tuple[str, ...]:
    found = (names for pattern, names in _LOCATIONS.items() if re.fullmatch(pattern, word, re.I))
    return next(found, ())


# Other names for the catalogue's weapons, and bare nouns with the commonest of their kind.
_KIN = {
    "dagger": "dirk maingauche",
    "shortsword": "gladius",
    "broadsword": "sword longsword",
    "scimitar": "sabre saber",
    "greatsword": "2hsword twohandedsword",
    "hatchet": "handaxe smallaxe",
    "battleaxe": "axe",
    "light mace": "club cudgel",
    "heavy mace": "mace hammer",
    "troll maul": "maul",
    "quarterstaff": "staff",
    "short spear": "spear shtspear",
    "long spear": "2hspear",
    "fist": "punch",
    "buckler": "smallshield",
    "target shield": "shield mediumshield medshield heater",
    "kite shield": "largeshield kite",
    "hoplite shield": "hoplite",
    "self bow": "bow",
    "composite bow": "compbow",
    "medium crossbow": "crossbow",
    "thrown axe": "throwingaxe",
}
_NATURAL = re.compile(
    r"\b(?:bite|claws?|butt|headbutt|horns?|gore|tail|sting|trample|plunge|hoof|hooves|peck|"
    r"talons?|tusks?|tentacles?|grapple)\b",
    re.I,
)
_GRIP = re.compile(r"\b(?:[12]-?h|(?:one|two|[12])[ -]hand(?:ed)?|thrown)\b|\([^()]{0,40}\)", re.I)


@cache
def _weapons() -> dict[str, str]:
    """Without bites and the like, whose damage is each creature's own."""
    return {plain(name): name for name in catalogue("weapons") if not is_natural(name)}


@cache
def _kin() -> dict[str, str]:
    return {word: name for name, words in _KIN.items() for word in words.split()} | _weapons()


def same_weapon(name: str) -> str | None:
    """The catalogue's weapon of this name, whatever is said of the grip."""
    return _weapons().get(plain(name)) or _weapons().get(plain(_GRIP.sub("", name)))


@lru_cache(maxsize=1_024)
def kindred_weapon(name: str) -> str | None:
    """The catalogue's weapon that the name's last words mean: "rusty iron sword"."""
    for words in (name.split(), _GRIP.sub("", name).split()):
        for most in (3, 2, 1):
            if found := _kin().get(plain("".join(words[-most:]))):
                return found
    return None


@lru_cache(maxsize=1_024)
def mistyped_weapon(name: str) -> str | None:
    word = plain(_GRIP.sub("", name))
    if len(word) < 5 or word in _kin():
        return None
    # A spike is no slip for a pike.
    near = get_close_matches(word, [one for one in _weapons() if one != "pike"], n=1, cutoff=0.83)
    return _weapons()[near[0]] if near else None


def is_natural(name: str) -> bool:
    return bool(_NATURAL.search(name))


def is_shield(name: str) -> bool:
    kind = catalogue("weapons").get(kindred_weapon(name) or "", {}).get("kind")
    return bool(kind == "shield")


def added_weapon(name: str, known: Catalogue) -> str | None:
    """A weapon that only the rules in force know."""
    if known is catalogue:
        return None
    added = (one for one in known("weapons") if one not in catalogue("weapons"))
    return next((one for one in added if plain(one) == plain(name)), None)


def is_weapon(name: str, known: Catalogue) -> bool:
    return bool(
        kindred_weapon(name)
        or is_natural(name)
        or added_weapon(name, known)
        or mistyped_weapon(name)
    )


def singular(name: str) -> str:
    """Of a heading such as "Wolves" or "Guards of the Gate". Marcus stays as he is."""
    first, of, rest = name.partition(" of ")
    for plural, one in _PLURALS.items():
        if found := re.search(f"{plural}$", first, re.I):
            return first[: found.start()] + (one.upper() if first.isupper() else one) + of + rest
    return name


_PLURALS = {
    r"(?<=[lr])ves": "f",
    r"(?<=thie)ves": "f",
    r"(?<=[rp])ies": "y",
    r"(?<=m)en": "an",
    r"(?:(?<=[cs]h)|(?<=ss)|(?<=x))es": "",
    r"(?:(?<=[^\Wsuiao\d])|(?<=oo))s": "",
}


def creature_called(word: str, known: Catalogue) -> str | None:
    forms = (plain(word), plain(singular(word)), plain(word).removesuffix("s"))
    return next((kind for kind in known("creatures") if plain(kind) in forms), None)
