"""The figures that follow a label in a stat block: characteristics, points and skills."""

import re
from functools import partial

from rqnb.model.dice import dice
from rqnb.model.errors import at, quoted
from rqnb.rosters.draft import Draft
from rqnb.rosters.headings import CHARACTERISTIC
from rqnb.rosters.page import TAKEN, Page
from rqnb.rosters.reading import Notes
from rqnb.rosters.sections import Section
from rqnb.rosters.words import CHANCE, CHARACTERISTICS, DICE, chance, creature_called

GAP = r"\.? ?[:=]?(?: ?- )?\s?"
NUMBER = r"\d{1,7}+(?![\d%]|d\d|[.,]\d)"
OWN: tuple[Section, ...] = ("figures", "skills", "spells", "runes", "prose")
"""Where his own figures may stand, the likeliest first."""


def _labelled(label: str, value: str = NUMBER) -> re.Pattern[str]:
    return re.compile(rf"\b(?<!ap/)(?:{label}){GAP}(?P<value>{value})", re.I)


_POINTS = {
    "hit_points": r"(?:total )?(?:hit\s?points?|hit pts|hps?|hits)|thp",
    "fatigue": r"fatigue(?:\s?points)?|fps?|fat",
    "magic_points": r"magic\s?points?|magic pts|mps?",
}
_NUMBER_FIRST = re.compile(
    rf"(?<![^\n,.;({TAKEN}])(?: ?\d{{1,4}} ?(?:{'|'.join(_POINTS.values())})\b){{1,3}}+"
    r"(?! ?[:=]? ?-?\d)",
    re.I,
)
_WHOLE = {
    "hit_points": _labelled(_POINTS["hit_points"]),
    "magic_points": _labelled(_POINTS["magic_points"]),
    "dex_sr": _labelled(r"dex\s?(?:srm?|strike\srank)"),
    "siz_sr": _labelled(r"size?\s?(?:srm?|strike\srank)"),
    "luck": _labelled(r"luck(?:\spoints)?"),
}
_BOTH_RANKS = re.compile(r"\b(?:strike ranks?|srs?):? dex (\d),? siz (\d)\b", re.I)
_FATIGUE = _labelled(
    _POINTS["fatigue"],
    rf"(?:\d{{1,4}} ?- ?(?P<enc>\d{{1,4}}(?:\.\d{{1,2}})?) ?= ?)?(?P<left>-?{NUMBER})",
)
_AMOUNT = r"\d{1,4}+(?:[.,]\d{1,2})?+(?![\d%]|d\d)"
# Movement is also a rune, whose score is higher than any Move.
_MOVE = _labelled(
    r"movement(?![ :=]{0,3}(?:[2-9]\d|\d{3}))(?: rate)?|move(?: rate)?|mov|mv", _AMOUNT
)
_ENC = _labelled(r"(?:total )?(?:enc|encumbrance)", _AMOUNT)
_BONUS = re.compile(
    rf"\b(?:(?:(?:damage|dam|dmg)\.?\s?(?:bonus|mod(?:ifier)?)|db|dm|bonus(?= [+-]\d?d)){GAP}"
    rf"(?:(?P<value>[+-]? ?{DICE}|[+-]\d\d?\b(?! ?%))|\+?0\b|none|nil|-{{1,2}}(?!\S))|"
    r"no\s(?:damage\s)?bonus)",
    re.I,
)
# People write the two parts of "3+2=5" in either order, so only the sum is used.
_MELEE_SR = _labelled(
    r"(?:melee\s|base\s)?(?:srm?|strike\srank)|msr",
    rf"(?:\d ?\+ ?\d ?= ?)?(?P<total>{NUMBER})",
)
_SKILL = re.compile(
    r"\b(?P<skill>dodge|first\s?aid|rid(?:e|ing)(?: \([a-z ]{1,20}\)| horse)?)"
    rf"{GAP}\(?(?:\d\d?%?\) (?=\d))?(?P<value>-?{CHANCE})(?!d\d|[.,]\d)\)?",
    re.I,
)
_WORDS = {
    key: re.compile(
        rf'\b(?:{label}) ?[:=] ?(?:"(?P<whole>.{{1,200}})"$|(?P<value>[^\n,;(){TAKEN}]{{1,60}}))',
        re.I | re.M,
    )
    for key, label in (("side", "side|team"), ("mount", "mount"), ("body", "^body"))
}
_IN_TURN = re.compile(r"^attacks in turn: (.{1,2000})", re.I | re.M)
_COUNT = re.compile(rf"\b(?:number(?: appearing)?|count) ?[:=] ?(?P<value>{NUMBER})", re.I)
_CON = re.compile(r"\b(?:con|constitution)(?![a-z])", re.I)
_WEAPON_ROW = re.compile(r"(?:%.{0,40}\dd\d|\dd\d.{0,40}%)[^,;.]{0,40}$", re.I)


def take_characteristics(page: Page, start: int, draft: Draft, notes: Notes) -> None:
    lacking: list[str] = []

    def use(found: re.Match[str]) -> bool:
        label = found["label"].lower()
        key = CHARACTERISTICS.get(label)
        if key is None or key in (*draft.keys, *lacking) or found.start() < start:
            return False
        if found.start() > start and page.section(found.start()) in ("another's", "spells"):
            return False
        draft.other_edition |= label.startswith("cha")
        score = None if found["none"] else _score(found, page, draft, notes)
        if score or (score == 0 and key in ("str", "siz", "dex")):
            draft.keys[key] = score
        elif found["none"] != "?":
            lacking.append(key)
        return found["none"] != "?"

    page.take(CHARACTERISTIC, use)
    # A CON that is printed but cannot be read is a slip, not a skeleton's lack.
    is_unprinted = "con" not in draft.keys and not _CON.search(page.text, start)
    is_otherwise_whole = draft.keys.keys() >= {"str", "siz", "dex"}
    if ("con" in lacking and "siz" in draft.keys) or (is_unprinted and is_otherwise_whole):
        draft.keys["con"] = draft.keys["siz"]
        notes.doubt(draft.name, "it has no CON, so its SIZ stands in for that.")
    if "pow" in lacking:
        draft.keys["pow"] = 1
        notes.doubt(draft.name, "it has no POW, so it gets the least that a sheet can have, 1.")


def _score(found: re.Match[str], page: Page, draft: Draft, notes: Notes) -> int:
    if found["score"]:
        if found["other"] and int(found["other"]) not in (int(found["score"]) * n for n in (1, 5)):
            notes.doubt(draft.name, f"of {quoted(found[0])}, the first number is used.")
        return int(found["score"])
    with at(page.place(found.start())):
        roll = dice(found["dice"])
    if found["mean"] and not roll.lowest <= int(found["mean"]) <= roll.highest:
        notes.doubt(draft.name, f"in {quoted(found[0])}, the dice cannot give that score.")
    if found["mean"] and not found["tie"]:
        return int(found["mean"])
    notes.guess(draft.name, "a characteristic given as dice or a range has its average.")
    return (
        (int(found["mean"]) + int(found["upper"]) + 1) // 2 if found["tie"] == "-" else roll.middle
    )


def take_words(page: Page, draft: Draft) -> None:
    """Call this first, since a side or a weapon may be called anything."""
    for key, pattern in _WORDS.items():
        for found in page.find(pattern, "figures", "prose", "another's")[:1]:
            word = found["whole"] or found["value"].strip(" .")
            if key == "mount":
                word = creature_called(word, draft.known) or ""
            if word and not (key == "body" and re.match(r"[\d(-]", word)):
                draft.keys[key] = word
                page.blank([found.span()])
    if turn := _IN_TURN.search(page.text):
        names = turn[1].rstrip(".").split(", ")
        draft.keys["attacks"] = [] if names == ["none"] else names
        page.blank([turn.span()])


def _best(page: Page, pattern: re.Pattern[str], draft: Draft, notes: Notes) -> re.Match[str] | None:
    """Take the match that is likeliest to be his own figure. The others stay unread."""
    found = page.find(pattern, *OWN)
    if pattern in (_WHOLE["hit_points"], _ENC):
        found = [one for one in found if not _WEAPON_ROW.search(page.before(one.start()))]
    if pattern is _MOVE:
        found = [
            one
            for one in found
            if page.section(one.start()) != "runes" or "ment" not in one[0].lower()
        ]
    if not found:
        return None
    best, section = found[0], page.section(found[0].start())
    if pattern is _WHOLE["hit_points"]:
        usual = (draft.keys["con"] + draft.keys["siz"]) / 2
        rivals = [one for one in found if page.section(one.start()) == section]
        best = min(rivals, key=lambda one: abs(int(one["value"]) - usual) > usual / 2)
    if section == "prose":
        notes.doubt(draft.name, f"{quoted(best[0])} is taken from a sentence.")
    page.blank([best.span()])
    return best


def take_figures(page: Page, draft: Draft, notes: Notes) -> None:
    keys, first = draft.keys, partial(_best, page, draft=draft, notes=notes)

    def number_first(found: re.Match[str]) -> bool:
        points = {
            key: int(one[1])
            for key, label in _POINTS.items()
            if (one := re.search(rf"(\d+) ?(?:{label})\b", found[0], re.I))
        }
        if points.keys() & (keys.keys() | labelled) or page.section(found.end() - 1) not in OWN:
            return False
        keys.update(points)
        return True

    rest = _NUMBER_FIRST.sub(TAKEN, page.text)
    labelled = {key for key, pattern in _WHOLE.items() if pattern.search(rest)}
    page.take(_NUMBER_FIRST, number_first)
    draft.fatigue_after_enc = keys.pop("fatigue", None)
    if found := first(_BOTH_RANKS):
        keys |= {"dex_sr": int(found[1]), "siz_sr": int(found[2])}
    for key, pattern in _WHOLE.items():
        if key not in keys and (found := first(pattern)):
            keys[key] = int(found["value"])
    for key, pattern in (("move", _MOVE), ("enc", _ENC)):
        if found := first(pattern):
            keys[key] = float(found["value"].replace(",", "."))
    if found := first(_FATIGUE):
        draft.fatigue_after_enc = int(found["left"])
        if found["enc"]:
            keys.setdefault("enc", float(found["enc"]))
    if found := first(_BONUS):
        with at(page.place(found.start())):
            bonus = dice(found["value"] or "0")
        keys["damage_bonus"] = bonus.text if bonus.groups else str(bonus.constant)
    if found := first(_COUNT):
        draft.count = int(found["value"])


def take_melee_sr(page: Page, draft: Draft, notes: Notes) -> None:
    """Call this once the weapons have taken their own."""
    if found := _best(page, _MELEE_SR, draft, notes):
        draft.melee_sr = int(found["total"])


def take_skills(page: Page, draft: Draft) -> None:
    spans = []
    for found in page.find(_SKILL, *OWN):
        key = {"d": "dodge", "f": "first_aid", "r": "ride"}[found["skill"][0].lower()]
        if key not in draft.keys:
            draft.keys[key] = chance(found["value"])
            spans.append(found.span())
    page.blank(spans)
    draft.dodge_after_enc = draft.keys.pop("dodge", None)
