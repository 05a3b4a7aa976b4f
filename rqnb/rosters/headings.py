"""Where each stat block starts and ends."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import dropwhile, pairwise, takewhile
from typing import NamedTuple

from rqnb.model.catalogue import catalogue
from rqnb.rosters.draft import check_head_count
from rqnb.rosters.naming import FIGURES, find_heading, is_field, is_like_a_name
from rqnb.rosters.page import RULE, Line
from rqnb.rosters.sections import is_heading
from rqnb.rosters.words import CHARACTERISTICS, DICE, NEEDED, is_weapon, locations_called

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
