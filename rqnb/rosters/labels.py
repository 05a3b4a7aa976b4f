"""The figures that follow a label in a stat block: characteristics, points, skills and spells."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import takewhile

from rqnb.files.spells import MOST_SPELLS, mistaken_for
from rqnb.model.dice import dice
from rqnb.model.errors import at, listed, quoted
from rqnb.model.names import plain
from rqnb.rosters.headings import CHARACTERISTIC
from rqnb.rosters.page import RULE, TAKEN, Line, Page, Section
from rqnb.rosters.reading import Draft, Notes
from rqnb.rosters.words import CHANCE, CHARACTERISTICS, DICE, chance, creature_called

_LABEL = "|".join(CHARACTERISTICS)
_COLUMN = re.compile(rf"{_LABEL}|hp|fp|mp|move?|enc|db|sr|dodge|ap|armou?r", re.I)
_VALUE_FIRST = re.compile(
    rf"(?:^|(?<=[:(])|(?<=[^\d][,:] ))(?:\d{{1,4}} (?:{_LABEL}|hp|fp|mp)\b[,;]? ?){{4,12}}+"
    r"(?![:=( ]{0,3}\d)",
    re.I,
)
_CAPTION = re.compile(
    r"(?:characteristics?|stats?|attributes?|rolls?|dice|range|av(?:g|e|erage)?s?|values?|scores?|"
    r"typical|current|original|base|max(?:imum)?|min(?:imum)?)\b[.:]? ?",
    re.I,
)
_VALUE = re.compile(rf"[+-]?(?:{DICE}|\d)\S{{0,12}}|\({DICE}\)|-{{1,3}}|n/a|none", re.I)
MOST_ROWS = 4


def beside_their_labels(lines: Sequence[Line]) -> list[Line]:
    result = []
    for line in lines:
        turned = _VALUE_FIRST.sub(lambda one: re.sub(r"(\d+) (\w+)", r"\2 \1", one[0]), line.text)
        result.append(line if turned == line.text else Line(line.number, turned))
    filled = [index for index, line in enumerate(lines) if line.text not in ("", RULE)]
    words = [_words(lines[index].text) for index in filled]
    at = 0
    while at < len(filled):
        labels, remark, below = _labels(words, at)
        values, end = _values(words, below, len(labels))
        if len(labels) >= (4 if remark else 3) and sum(v[0].isdigit() for v in values) > 1:
            first = lines[filled[at]].number
            text, doubt = _paired(labels, values, lines[filled[below]].number)
            for index in filled[at:end]:
                result[index] = Line(lines[index].number, "")
            result[filled[at]] = Line(first, " ".join([text, *remark]), doubt=doubt)
            below = end
        at = max(below, at + 1)
    return result


def _words(text: str) -> list[str]:
    caption = _CAPTION.match(text)
    text = text[caption.end() if caption else 0 :].replace(":", " ")
    return re.sub(r"(?<=\d) (?=\([\d])", "", text).split()


def _labels(words: Sequence[list[str]], at: int) -> tuple[list[str], list[str], int]:
    """A row or a stack of labels, any words after them, and the line below."""
    labels: list[str] = []
    while at < len(words) and (more := list(takewhile(_COLUMN.fullmatch, words[at]))):
        remark = words[at][len(more) :]
        if labels and remark:
            break
        labels, at = labels + more, at + 1
        if remark:
            return labels, remark, at
    return labels, [], at


def _values(words: Sequence[list[str]], at: int, width: int) -> tuple[list[str], int]:
    """The values below, on however many lines, and the line after them."""
    values: list[str] = []
    while at < len(words) and len(values) < width * MOST_ROWS:
        is_only_row = not values and len(words[at]) == width > 2
        if not all(map(_VALUE.fullmatch, words[at])) and not is_only_row:
            break
        values, at = values + words[at], at + 1
    return values, at


def _paired(labels: Sequence[str], values: Sequence[str], number: int) -> tuple[str, str]:
    """Each label with its value, and any doubt. A row of scores outranks a row of dice."""
    width, doubt = len(labels), ""
    rows = [values[start : start + width] for start in range(0, len(values), width)]
    scores = [row for row in rows if not re.search(r"\dd\d", " ".join(row), re.I)]
    if len(values) % width:
        scores = [["?"] * width]
        doubt = (
            f"line {number}: it has {len(values):,} values under {width:,} labels, so it is "
            "unclear which is which. Write - for a missing one, or save a table of several "
            "combatants as CSV."
        )
    elif len(scores) > 1:
        doubt = f"there are {len(scores)} rows of characteristics, and only the first is read."
    pairs = zip(labels, (scores or rows)[0], strict=True)
    return " ".join(f"{label} {value}" for label, value in pairs), doubt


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


_SPELL_POINTS = r"(?: ?[ (-]\(?(?P<points>[1-9]\d{0,2}+)(?![%/]|d\d)(?: ?(?:pts?\.?|points?))?\)?)?"
_LISTED = re.compile(
    r"(?:^|(?<=[:,;)]))(?<!\A) ?(?:and )?(?!(?:none|nil|no|see|as|any|all)\b)"
    rf"(?P<name>[^\W\d]{{2,20}}(?:[ '-][^\W\d]{{1,20}}){{0,2}}){_SPELL_POINTS}"
    rf"(?: \((?:var\.?|\d{{1,3}}%)\))?(?= ?(?:[,;.{TAKEN}]|$))",
    re.I | re.M,
)
_SPELT = {"disrupt": "disruption", "demoralise": "demoralize", "healing": "heal"}


def take_spells(page: Page, draft: Draft, notes: Notes) -> None:
    """Call this last, so that a figure in the list's line is not taken for a spell."""
    known = draft.known("spells")
    spells: dict[str, int] = draft.keys.setdefault("spells", {})

    def learn(found: re.Match[str], is_listed: bool) -> bool:
        name = _SPELT.get(found["name"].lower(), found["name"].lower())
        needs_points = name in known and "points" not in known[name]
        if plain(name) in map(plain, spells) or (
            needs_points and not found["points"] and not is_listed
        ):
            return False
        if near := mistaken_for(name, draft.known):
            notes.doubt(draft.name, f"the spell {name} is left out. Is it {near}?")
            return False
        spells[name] = min(int(found["points"] or 1), 100)
        return True

    words = "|".join(map(re.escape, sorted([*known, *_SPELT], key=len, reverse=True)))
    played = re.compile(rf"\b(?P<name>{words})\b{_SPELL_POINTS}", re.I)
    items = [one for one in page.find(_LISTED, "spells") if not _is_heading(one)][:MOST_SPELLS]
    page.blank([one.span() for one in items if learn(one, True)])
    loose = page.find(played, "spells", "figures", "skills")
    loose += [] if items else page.find(played, "prose")
    for found in loose:
        if len(spells) < MOST_SPELLS and learn(found, False):
            page.blank([found.span()])
            if page.section(found.start()) == "prose":
                notes.doubt(draft.name, f"the spell {found['name']} is taken from a sentence.")
    if others := [name for name in spells if name not in known]:
        notes.guess(draft.name, f"the effect of {listed(others)} is left to the GM.")


def _is_heading(found: re.Match[str]) -> bool:
    starts_line = found.string[found.start() - 1] == "\n"
    is_title = re.search(r"(?i)(?:magic|spells?|sorcery|known)$", found["name"])
    return bool(starts_line and is_title and not found["points"])
