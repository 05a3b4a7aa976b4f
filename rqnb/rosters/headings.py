"""Where each stat block starts and ends, whose it is, and how many of them there are."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import dropwhile, pairwise, takewhile
from typing import NamedTuple

from rqnb.model.catalogue import Catalogue, catalogue
from rqnb.model.errors import quoted
from rqnb.rosters.page import RULE, Line, Page, is_heading
from rqnb.rosters.reading import Draft, Notes, check_head_count
from rqnb.rosters.words import CHARACTERISTICS, DICE, NEEDED, is_weapon, locations_called, singular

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


_LABEL = "|".join(CHARACTERISTICS)
_SCORE = r"\d{1,9}+(?![\d%]|d\d|[.,]\d)"
CHARACTERISTIC = re.compile(
    rf"\b(?P<label>{_LABEL})\.? ?[:=]?(?: ?- (?=\d))?\s{{0,2}}(?:"
    rf"\(?(?P<dice>{DICE})\)?(?: ?[:=]? ?\(?(?:(?:avg|ave|average)\.?:? ?)?"
    rf"(?P<mean>\d{{1,4}}+)(?:(?P<tie>-|\.(?=5))(?P<upper>\d{{1,4}}))?(?![\w%/])\)?)?"
    rf"|(?P<score>{_SCORE})(?: \({DICE}\)| ?[(/](?P<other>\d\d?)(?:\)|(?![\d%])))?"
    r"|(?P<none>\?(?!\S)|(?<=\s)(?:-{1,3}|n/a|none)(?![^\s,;])(?! \d)))",
    re.I,
)
_GARBLED = re.compile(rf"\b({_LABEL})\b[ :=.]{{1,3}}(?!(?:{_LABEL}|srm?|and|or)\b|[x×+-])\S", re.I)
# A subheading, as against someone's name, uses the words of a sheet.
_SHEET_WORD = re.compile(
    r"\b(?:weapon|attack|parry|armou?r|location|hit|point|combat|melee|missile|ranged?|skill|spell|"
    r"magic|equipment|gear|kit|item|stat|statistic|attribute|characteristic|derived|detail|damage|"
    r"defen[cs]e|offen[cs]e|dodge|move|movement|special|abilit(?:y|ie)|power|hand|primary|secondary|"
    r"natural|fighting|unarmed|mounted|carried|other|total|fatigue|enc|hp|ap|sr|note|side|body|"
    r"mount|page)s?\b",
    re.I,
)
_TITLE = re.compile(r"((?:\d{1,3} )?[^\W\d][^\d:,(]{1,40}?)(?: ?[x×#]? ?\d{1,3})?(?:$| ?[:,(]| - )")
_AS_ANOTHER = re.compile(r"\W{0,3}(?:(?:stats|same|just) )?(?:as|like) (?:above|[A-Z])")
_DEFENCE = re.compile(r"\b(?:armou?r|hp|hit points|dodge)(?:[ :=]{1,3}\d|:)", re.I)
_ARMED = re.compile(
    r"((?:[^\W\d]{1,20} ){0,2}[^\W\d]{1,20})[ :(]{1,3}\d{1,3}"
    r"(?:(?P<dice>%? (?:damage )?\d[dD]\d)| ?%|/\d)"
)
_HIT_POINTS = re.compile(r"\b(?<!ap/)(?:hp|hit points)[ :=]{0,3}\d", re.I)


@dataclass
class _Scores:
    """A run of characteristics, by the index of its first and last line."""

    first: int
    column: int
    last: int
    keys: set[str] = field(default_factory=set)


class Block(NamedTuple):
    """`heading` is the first line's text, as far as it tells who this is.

    `sure` is false when another line might have been the name.
    """

    lines: Sequence[Line]
    heading: str
    sure: bool
    scores_at: int
    below: int
    """The index of the line after the characteristics."""


def _runs(lines: Sequence[Line]) -> Iterator[_Scores]:
    text = "\n".join(line.text for line in lines)
    run: _Scores | None = None
    index = done = line_start = 0
    for found in CHARACTERISTIC.finditer(text):
        if breaks := text.count("\n", done, found.start()):
            index, line_start = index + breaks, text.rindex("\n", done, found.start()) + 1
        done, key = found.start(), CHARACTERISTICS.get(found["label"].lower(), "")
        is_led = bool(re.fullmatch(r"\D{3,}", text[line_start : found.start()][:80]))
        # A lone "POW 14" may be a bound spirit's, and must not join the block below it.
        if run and (
            key in run.keys
            or (key == "str" and index > run.last and (run.keys <= {"int", "pow"} or is_led))
            or (
                ("str" not in run.keys or run.keys.issuperset(NEEDED))
                and any(line.text for line in lines[run.last + 1 : index])
            )
        ):
            yield run
            run = None
        run = run or _Scores(index, found.start() - line_start, index)
        run.last = index
        run.keys.add(key)
    if run:
        yield run


def split_blocks(lines: Sequence[Line]) -> tuple[Sequence[Line], list[Block]]:
    """The lines before the first block, and the blocks."""
    runs: list[_Scores] = []
    for run in _runs(lines):
        if len(run.keys) >= 3:
            runs.append(run)
            check_head_count(len(runs), f"line {lines[run.first].number}")
    lines = list(lines)
    for seat, (earlier, run) in reversed(list(enumerate(pairwise(runs), 1))):
        if earlier.last == run.first:
            # Two in one paragraph: the second starts with the sentence that his scores are in.
            number, text, *_ = lines[run.first]
            stop = max(text.rfind(mark, 0, run.column) for mark in (". ", "; "))
            cut = stop + 2 if stop > earlier.column * (earlier.first == run.first) else run.column
            lines[run.first : run.first + 1] = [Line(number, text[:cut]), Line(number, text[cut:])]
            run.column -= cut
            for later in runs[seat:]:
                later.first, later.last = later.first + 1, later.last + 1
    floors = [0, *(run.last + 1 for run in runs)]
    heads = [
        find_heading(lines, run.first, run.column, floor)
        for run, floor in zip(runs, floors, strict=False)
    ]
    starts = [*(start for start, _, _ in heads), len(lines)]
    blocks = []
    for run, (start, heading, sure), end in zip(runs, heads, starts[1:], strict=True):
        offset = sum(len(line.text) + 1 for line in lines[start : run.first]) + run.column
        blocks.append(Block(lines[start:end], heading, sure, offset, run.last + 1 - start))
    return lines[: starts[0]], blocks


def missing_from(lines: Sequence[Line]) -> list[str]:
    """The needed characteristics that these lines do not give."""
    found = CHARACTERISTIC.finditer("\n".join(line.text for line in lines))
    given = {CHARACTERISTICS.get(one["label"].lower()) for one in found}
    return [key for key in NEEDED if key not in given]


def _is_armed(text: str) -> bool:
    found = _ARMED.finditer(text) if re.search(r"\d", text) else ()
    return any(one["dice"] or is_weapon(one[1], catalogue) for one in found)


def newcomers(lines: Sequence[Line], start: int) -> Iterator[tuple[int, str, bool]]:
    """Names from `start` on with figures but no characteristics, and if surely someone else's."""
    texts = [line.text[:400] for line in lines]
    armed_at = next((n for n, text in enumerate(texts) if _is_armed(text)), len(texts))
    for index, text in enumerate(texts[start:], start):
        title = _TITLE.match(text)
        if not title or not is_like_a_name(name := title[1].strip()):
            continue
        is_apart, is_alone = not index or texts[index - 1] in ("", RULE), text == name
        if name[0].islower() and not (is_apart and is_alone):
            continue
        if _SHEET_WORD.search(name) or is_heading(text) or is_field(name):
            continue
        if is_weapon(name, catalogue) or locations_called(name) or name.lower() in CHARACTERISTICS:
            continue
        said = text[title.end(1) :]
        is_copy = bool(_AS_ANOTHER.match(said))
        if not FIGURES.search(said):
            if not (is_apart or said.strip(":") == ""):
                continue
            below = dropwhile(lambda text: not text, texts[index + 1 : index + 9])
            said = "\n".join(takewhile(lambda text: text and not is_heading(text), below))
        signs = _is_armed(said) + bool(_DEFENCE.search(said))
        if is_copy or signs + (is_apart or is_alone) > 1:
            yield index, name, is_copy or (is_apart and armed_at < index)


def _is_another(paragraph: Sequence[Line]) -> bool:
    """A name runs on into a few characteristics, and there are hit points again."""
    text = " ".join(line.text for line in paragraph)
    return bool(re.match(r"[A-Z]{3,20} [^:\d]{0,80}\d", text) and re.search(r"\bHP\b", text))


def stranger_in(lines: Sequence[Line]) -> int | None:
    """The index of the line that starts someone else, whose characteristics cannot be read."""
    missing, has_hit_points = set(NEEDED).difference(missing_from(lines)), False
    for index, (_, text, *_) in enumerate(lines):
        scores = [
            CHARACTERISTICS.get(one["label"].lower()) for one in CHARACTERISTIC.finditer(text)
        ]
        if text and not missing:
            above = lines[index - 1].text
            named = bool(above) and is_like_a_name(above) and not FIGURES.search(above)
            apart = named and index > 1 and lines[index - 2].text in ("", RULE)
            labels = {CHARACTERISTICS.get(word.lower()) for word in _GARBLED.findall(text)}
            second_life = has_hit_points and _HIT_POINTS.match(text)
            if apart and (second_life or len(labels.intersection(NEEDED)) > 1):
                return index - 1
            if (
                not above
                and scores
                and has_hit_points
                and not CHARACTERISTIC.match(text)
                and _is_another(lines[index : index + 2])
            ):
                return index
            if len(labels) - len(scores) > 2 and _GARBLED.match(text):
                return index - (named and not CHARACTERISTIC.search(above))
        missing.difference_update(scores)
        has_hit_points = has_hit_points or bool(_HIT_POINTS.search(text))
    return None
