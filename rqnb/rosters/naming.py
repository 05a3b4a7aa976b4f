"""Whose a stat block is, and how many of them there are."""

import re
from collections.abc import Sequence

from rqnb.model.catalogue import Catalogue
from rqnb.model.errors import quoted
from rqnb.rosters.draft import Draft
from rqnb.rosters.page import RULE, Line, Page
from rqnb.rosters.reading import Notes
from rqnb.rosters.sections import is_heading
from rqnb.rosters.words import singular

FIGURES = re.compile(
    r"\d ?%|\dd\d|(?<![\d/])\d{1,3}/\d{1,3}(?![\d/])|"
    r"\b(?:hp|fp|mp|sr|ap|points|move|fatigue|dodge|armou?r|enc|int|pow)[ :=]{0,3}\d|"
    r"^(?:skills?|spells?|weapons?|armou?r|notes?|treasure|equipment|[a-z]{0,9} ?magic)\b ?[:(]",
    re.I,
)
_FIELDS = (
    r"side|team|species|race|creature|number|count|subject|from|date|player|age|sex|gender|clan|"
    r"tribe|cult|culture|home ?land|occupation|profession|social class|religion|body|"
    r"rank|name ?list"
)
_NOT_A_NAME = re.compile(
    r"(?:(?:characteristics?|attributes?|stats?|statistics|averages?|avg|value|score|roll|dice|"
    r"block|game|rq\w?|runequest|character|sheet)\W{0,3}){1,5}$|"
    rf"(?:{_FIELDS}) ?:|(?:code|quote):$|"
    r"(?:race|(?:cult )?rank|species|age|sex|gender|name ?list)(?: \w+){1,3}$|"
    # What comes along when a web page is copied.
    r".{0,60}\b(?:print|comments?|share|log ?in|sign in|repl(?:y|ies)|posted|views|likes|edit)\b",
    re.I,
)
_FIELD = re.compile(rf"(?:{_FIELDS})\b|.{{1,30}} (?:none|no|yes|n/a)$", re.I)
_NAME_LABEL = re.compile(
    r"(?:character |npc )?name\b ?[:=]? ?|.{0,80}?\s(?:\s|(?<=[|,;] ))name ?: ?", re.I
)
_NAME_END = re.compile(rf"(?<=.)(?:[,(\[|]| - |: |\t| {{3}}| (?:{_FIELDS})(?: ?:| \d))", re.I)
_ROLE = re.compile(r"^(?:an?|male|female|chapter|encounter|scene|part)\b| of ", re.I)
_PARTICLES = {"the", "of", "de", "van", "von", "and", "son", "a", "al"}
_NUMBERS = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_COUNTS = (
    re.compile(r"(?:^| |\()[x×] ?(\d{1,9})\b\)?", re.I),
    re.compile(r"^(\d{1,9}) ?[x×] ", re.I),
    re.compile(
        rf"^(\d{{1,3}}|{'|'.join(_NUMBERS)}) (?:identical )?"
        r"(?=[^,(]{1,60}(?:s|kin|men|broo)\b ?(?:[,(:]|$|of ))",
        re.I,
    ),
    re.compile(r"(?<=[sn]) \(([1-9]\d{0,2})(?: of them| identical)?\)", re.I),
)
FURTHEST_NAME = 30


def find_heading(
    lines: Sequence[Line], first: int, column: int, floor: int
) -> tuple[int, str, bool]:
    """The index of the line that names a block, the words on it that do, and if surely so."""
    lead = lines[first].text[:column].strip(" ,;:-(")
    if figures := FIGURES.search(lead):
        lead = lead[: figures.start()].strip(" ,;:-(")
    if lead and not _NOT_A_NAME.match(lead):
        return first, re.split(r"(?<=\w{4}[.!?]) (?=\w)", lead)[-1].rstrip("."), True
    for index in range(first - 1, floor - 1, -1):
        if _NAME_LABEL.match(_as_spaced(lines[index]).replace("\t", "  ")):
            return index, _as_spaced(lines[index]), True
    found = _candidates(lines, first, floor)
    if not found:
        return first, "", True
    # A short line that stands on the figures is not outranked by a title further up.
    touching = [one for one in found if one[1] == 0]
    likely = touching if any(rank < 3 for rank, _, _ in touching) else found
    rank, paragraph, index = min(likely)
    rivals = sum(one[0] == rank or (one[0] < 3 and one[1] < paragraph) for one in likely)
    rivals += rank > 1 and min(found)[0] == 0
    return index, _as_spaced(lines[index]), rivals == 1 and rank < 4


def _as_spaced(line: Line) -> str:
    return line.spaced.strip() or line.text


def _candidates(lines: Sequence[Line], first: int, floor: int) -> list[tuple[int, int, int]]:
    """The lines that might be the name: how unlikely each is, its paragraph and its index."""
    found: list[tuple[int, int, int]] = []
    paragraph, passed_figures = 0, False
    for index in range(first - 1, max(floor, first - FURTHEST_NAME) - 1, -1):
        text = lines[index].text
        if text in ("", RULE):
            if (passed_figures and floor) or (text == RULE and found):
                break
            paragraph += 1
        elif FIGURES.search(text) and (floor or len(text.split()) < 20):
            if found:
                break
            passed_figures = True
        elif not (_NOT_A_NAME.match(text) or is_heading(text) or _is_in_a_form(lines, index)):
            found.append((_unlikeness(text), paragraph, index))
    return [one for one in found if one[0] < 4] or [
        one for one in found[:1] if len(_NAME_END.split(lines[one[2]].text)[0].split()) <= 8
    ]


def is_field(words: str) -> bool:
    return bool(re.fullmatch(_FIELDS, words, re.I))


def _is_in_a_form(lines: Sequence[Line], index: int) -> bool:
    """A form's labels may have no colon. "Cult Leader" is a name, unless it is amid a form."""
    above = lines[index - 1].text if index else ""
    is_listed = _FIELD.match(above) or _FIELD.match(lines[index + 1].text)
    has_name = any(line.text for line in lines[max(0, index - 9) : index])
    is_titled = not above and lines[index].text.istitle()
    return bool(_FIELD.match(lines[index].text) and is_listed and has_name and not is_titled)


def _unlikeness(text: str) -> int:
    name = _NAME_END.split(text, maxsplit=1)[0]
    if not is_like_a_name(text):
        return 4
    if all(not word[0].islower() or word in _PARTICLES for word in name.split()):
        return 1 if _ROLE.search(name) else 0
    return 2 if len(name.split()) <= 3 - text.endswith(")") and not name[0].islower() else 3


def is_like_a_name(text: str) -> bool:
    short = len(re.split(r"[,(\[]| - ", text, maxsplit=1)[0].split()) <= 6
    return short and text[-1] not in ".!?" and text[0] not in "*_(" and not text.isdigit()


def named(page: Page, heading: str, seat: int, known: Catalogue, notes: Notes) -> Draft:
    """A name stops at a comma, a bracket or the next label, and may say how many there are."""
    label = _NAME_LABEL.match(name := heading[:400].replace("\t", "   "))
    name, count, told = name[label.end() :].lstrip(" \t:") if label else name, 1, ""
    if whole := re.fullmatch(r'"(.+)"', name):
        name = whole[1]
    else:
        if found := next(filter(None, (pattern.search(name) for pattern in _COUNTS)), None):
            told, number = found[0], found[1].casefold()
            count = _NUMBERS.index(number) + 2 if number in _NUMBERS else int(number)
            name = f"{name[: found.start()]},{name[found.end() :]}".lstrip(", ")
        if label:
            name = re.split(r"\s{2}| [^\W\d]{2,20} ?:", name)[0]
        name = " ".join(_NAME_END.split(name)[0].split()).strip(" :*_")
    for read in (told, whole[0] if whole else name):
        start = page.text.find(read, 0, page.starts[1])
        page.blank([(start, start + len(read))] if start >= 0 else [])
    if not name:
        name = f"Combatant {seat}"
        notes.doubt(name, "no name was found above the characteristics.")
    if count != 1:
        # A number in brackets may as well be an age or a footnote.
        say = notes.doubt if re.fullmatch(r" \(\d+\)", told) else notes.guess
        say(name := singular(name), f"{quoted(told.strip())} is taken to mean {count} of these.")
    return Draft(name, page.place(0), known, count=count)
