"""Where each stat block starts, and whose it is."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, takewhile
from typing import NamedTuple

from rqnb.files.rosters.draft import check_head_count
from rqnb.files.rosters.page import RULE, Line
from rqnb.files.rosters.words import CHARACTERISTICS, DICE, NEEDED
from rqnb.model.errors import InputError

_LABEL = "|".join(CHARACTERISTICS)
_SCORE = r"\d{1,9}+(?![\d%]|d\d|[.,]\d)"
CHARACTERISTIC = re.compile(
    rf"\b(?P<label>{_LABEL})\.? ?[:=]?(?: ?- )?\s?(?:"
    rf"\(?(?P<dice>{DICE})\)?(?: ?[:=]? ?\(?(?:(?:avg|ave|average)\.?:? ?)?"
    rf"(?P<mean>\d{{1,4}}+)(?:(?P<tie>-|\.(?=5))(?P<upper>\d{{1,4}}))?(?![\w%/])\)?)?"
    rf"|(?P<score>{_SCORE})(?: \({DICE}\))?)",
    re.I,
)
_COLUMN = re.compile(rf"{_LABEL}|hp|fp|mp|move?|enc|db|sr|dodge|ap|armou?r", re.I)
_VALUE_FIRST = re.compile(
    rf"(?:^|(?<=[:(])|(?<=[^\d][,:] ))(?:\d{{1,4}} (?:{_LABEL}|hp|fp|mp)\b[,;]? ?){{4,12}}+"
    r"(?![:=( ]{0,3}\d)",
    re.I,
)
_FIGURES = re.compile(
    r"\d ?%|\dd\d|\d/\d|\b(?:hp|fp|mp|sr|ap|points|move|fatigue|dodge|armou?r|enc)[ :=]{0,3}\d|"
    r"^(?:skills?|spells?|weapons?|armou?r|notes?|treasure|equipment|[a-z]{0,9} ?magic)\b ?[:(]",
    re.I,
)
_NOT_A_NAME = re.compile(
    r"(?:(?:characteristics?|attributes?|stats?|statistics|averages?|avg|value|score|roll|dice)"
    r"\W{0,3}){1,5}$|(?:side|team|species|race|creature|number|count|subject|from|date) ?:",
    re.I,
)
_GARBLED = re.compile(rf"\b({_LABEL})\b[ :=.]{{1,3}}(?!(?:{_LABEL}|srm?|and|or)\b|[x×+-])\S", re.I)
_HIT_POINTS = re.compile(r"\b(?<!ap/)(?:hp|hit points)[ :=]{0,3}\d", re.I)
NAME_LABEL = re.compile(r"name\b ?[:=]? ?", re.I)
FURTHEST_NAME = 12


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


def beside_their_labels(lines: Sequence[Line]) -> list[Line]:
    """Rewrite "14 STR 13 CON", and a row of labels over a row of values, as "STR 14 CON 13"."""
    result = [Line(number, _VALUE_FIRST.sub(_label_first, text)) for number, text in lines]
    for index, (number, text) in enumerate(lines):
        words = text.replace(":", " ").split()
        labels = list(takewhile(_COLUMN.fullmatch, words))
        remark = words[len(labels) :]
        if len(labels) < (4 if remark else 3):
            continue
        below = [n for n in range(index + 1, min(index + 3, len(lines))) if lines[n].text != RULE]
        values = lines[below[0]].text.replace(" (", "(").split() if below else []
        if remark and sum(map(str.isdigit, values)) < 3:
            continue
        if len(values) != len(labels) and sum(map(str.isdigit, values)) > 2:
            raise InputError(
                f"line {lines[below[0]].number}: it has {len(values):,} values under "
                f"{len(labels):,} labels, so it is unclear which is which. Write - for a missing "
                "one, or save a table of several combatants as CSV."
            )
        if len(values) == len(labels):
            pairs = (f"{label} {value}" for label, value in zip(labels, values, strict=True))
            result[index] = Line(number, " ".join([*pairs, *remark]))
            result[below[0]] = Line(lines[below[0]].number, "")
    return result


def _label_first(found: re.Match[str]) -> str:
    return re.sub(r"(\d+) (\w+)", r"\2 \1", found[0])


def _runs(lines: Sequence[Line]) -> Iterator[_Scores]:
    text = "\n".join(line.text for line in lines)
    run: _Scores | None = None
    index = done = line_start = 0
    for found in CHARACTERISTIC.finditer(text):
        if breaks := text.count("\n", done, found.start()):
            index, line_start = index + breaks, text.rindex("\n", done, found.start()) + 1
        done, key = found.start(), CHARACTERISTICS.get(found["label"].lower(), "")
        # A lone "POW 14" may be a bound spirit's, and must not join the block below it.
        if run and (
            key in run.keys
            or (key == "str" and index > run.last and run.keys <= {"int", "pow"})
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
            number, text = lines[run.first]
            stop = max(text.rfind(mark, 0, run.column) for mark in (". ", "; "))
            cut = stop + 2 if stop > earlier.column * (earlier.first == run.first) else run.column
            lines[run.first : run.first + 1] = [Line(number, text[:cut]), Line(number, text[cut:])]
            run.column -= cut
            for later in runs[seat:]:
                later.first, later.last = later.first + 1, later.last + 1
    floors = [0, *(run.last + 1 for run in runs)]
    heads = [_heading(lines, run, floor) for run, floor in zip(runs, floors, strict=False)]
    starts = [*(start for start, _, _ in heads), len(lines)]
    blocks = []
    for run, (start, heading, sure), end in zip(runs, heads, starts[1:], strict=True):
        offset = sum(len(line.text) + 1 for line in lines[start : run.first]) + run.column
        blocks.append(Block(lines[start:end], heading, sure, offset))
    return lines[: starts[0]], blocks


def stranger_in(lines: Sequence[Line]) -> int | None:
    """The index of the line that starts someone else, whose characteristics cannot be read."""
    missing, has_hit_points = set(NEEDED), False
    for index, (_, text) in enumerate(lines):
        scores = [
            CHARACTERISTICS.get(one["label"].lower()) for one in CHARACTERISTIC.finditer(text)
        ]
        if text and not missing:
            above = lines[index - 1].text
            named = bool(above) and _is_like_a_name(above) and not _FIGURES.search(above)
            apart = named and index > 1 and lines[index - 2].text in ("", RULE)
            labels = {CHARACTERISTICS.get(word.lower()) for word in _GARBLED.findall(text)}
            second_life = has_hit_points and _HIT_POINTS.match(text)
            if apart and (second_life or len(labels.intersection(NEEDED)) > 1):
                return index - 1
            if len(labels) - len(scores) > 2 and _GARBLED.match(text):
                return index - (named and not CHARACTERISTIC.search(above))
        missing.difference_update(scores)
        has_hit_points = has_hit_points or bool(_HIT_POINTS.search(text))
    return None


def _heading(lines: Sequence[Line], run: _Scores, floor: int) -> tuple[int, str, bool]:
    """The index of the line that names a block, the words on it that do, and if surely so."""
    above = range(run.first - 1, max(floor, run.first - FURTHEST_NAME) - 1, -1)
    lead = lines[run.first].text[: run.column].strip(" ,;:-(")
    if figures := _FIGURES.search(lead):
        lead = lead[: figures.start()].strip(" ,;:-(")
    if lead and not _NOT_A_NAME.match(lead):
        return run.first, re.split(r"(?<=\w{4}[.!?]) (?=\w)", lead)[-1].rstrip("."), True
    for index in above:
        if NAME_LABEL.match(lines[index].text):
            return index, lines[index].text, True
    paragraph: list[int] = []
    doubtful: list[int] = []
    passed_figures = False
    for index in above:
        text = lines[index].text
        if text in ("", RULE):
            if paragraph or (passed_figures and floor):
                break
        elif _FIGURES.search(text) or CHARACTERISTIC.search(text):
            if paragraph or doubtful:
                break
            passed_figures = True
        elif not _NOT_A_NAME.match(text):
            (paragraph if _is_like_a_name(text) else doubtful).append(index)
    capitals = [index for index in paragraph if not lines[index].text[0].islower()]
    for index in (capitals or paragraph)[-1:] or doubtful[:1]:
        return index, lines[index].text, len(capitals or paragraph) == 1
    return run.first, "", True


def _is_like_a_name(text: str) -> bool:
    short = len(re.split(r"[,(\[]| - ", text, maxsplit=1)[0].split()) <= 6
    return short and text[-1] not in ".!?" and text[0] not in "*_(" and not text.isdigit()
