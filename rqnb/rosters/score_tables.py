"""Characteristics printed apart from their labels, rewritten as "STR 14 CON 13"."""

import re
from collections.abc import Sequence
from itertools import takewhile

from rqnb.rosters.page import RULE, Line
from rqnb.rosters.words import CHARACTERISTICS, DICE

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
