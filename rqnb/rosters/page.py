"""The text of a stat block: tidied, divided into sections, and blanked as it is read.

A reader prefers what stands in its own section: `Movement 65` among runes is no Move, and a spell
in a sentence about a bound spirit is not its master's.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import accumulate, groupby
from typing import Literal, NamedTuple

from rqnb.model.catalogue import catalogue

Section = Literal["figures", "skills", "spells", "runes", "prose", "another's"]

_OTHERS = (
    r"spirits?(?! (?:magic|spells?|combat|screen|block))|ghosts?|familiars?|fetch|all(?:y|ies)|"
    r"matri(?:x|ces)|crystals?"
)
_HEADINGS: dict[Section, str] = {
    "another's": rf"(?:[a-z]{{2,9}} )?(?:{_OTHERS}|horse|steed|pet|magic items?)",
    "spells": r"(?:[a-z]{2,9} )?(?:magic|spells?)(?: known)?|sorcery",
    "skills": r"(?:[a-z]{2,13} )?skills?|spirit combat|languages?|lores?|agility|communication|"
    r"knowledge|manipulation|perception|stealth",
    "runes": r"(?:[a-z]{2,9} )?runes|run(?:e|ic) affinities|passions|(?:personality )?traits",
    "prose": r"notes?|treasures?|description|background|history|tactics|personality|possessions",
    "figures": r"(?:[a-z]{2,9} )?(?:weapons?|attacks?|armou?r|locations?)|combat|equipment|"
    r"characteristics?|attributes?|stat(?:s|istics|[ -]?block)?|derived|details|movement",
}
_AFTER_HEADING = r"(?: ?\([^()\n]{0,24}\)| [+-]?\d{1,3}%)?(?: ?[:=]|$|(?<=[)%]) )"
# A category of skills has a signed modifier, whatever it is called.
_CATEGORY = re.compile(r"[a-z]{3,14}(?: weapons)? \(?[+-]\d\d?%\)?(?::|$)", re.I)
_HEADING = re.compile(
    f"{_CATEGORY.pattern}|(?:{'|'.join(_HEADINGS.values())}){_AFTER_HEADING}", re.I
)
_SENTENCE = re.compile(r".+?(?:(?<!\b\w)(?<!\bpt)(?<!\bpts)[.!?] (?=[A-Z])|$)")
_SMALL_WORD = re.compile(
    r"\b(?:he|she|it|they|his|her|its|their|him|is|are|was|has|have|can|will|may|which|who|that|"
    r"when|if|the|an?|to|by|with|from|for|in)\b(?![ %:]{0,2}[\d-]+ P)",
    re.I,
)
_ANOTHERS = re.compile(rf"\b(?:{_OTHERS}|ring|amulet|horse|mount|servant|pet)\b", re.I)
_RUNE = re.compile(r"\b(?:stasis|harmony|disorder|fertility|illusion|truth)\b", re.I)
_LABELLED = re.compile(r"[A-Z][\w ]{1,20}:|(?i:weapon|move|hit points|hp)\b")
WRAPPED_AT = 55


def sections(text: str) -> Iterator[tuple[int, Section]]:
    """Where each sentence or line starts, and the part that it belongs to."""
    under: Section = "figures"
    running: Section | None = None
    start = 0
    for line in text.split("\n"):
        # A spirit that has a heading to itself may have spells under it.
        is_its_own = under == "another's" and re.match(r"(?i)[a-z ]{0,9}(?:magic|spells):", line)
        if is_its_own:
            yield start, under
            start += len(line) + 1
            continue
        if not line.strip("-") or _LABELLED.match(line):
            # A heading on a line of its own may have a gap below it.
            is_bare = text[max(0, start - 2) : start] == ":\n" and not line
            under, running = under if is_bare else "figures", None
        for sentence in _SENTENCE.finditer(line):
            said = sentence[0].strip()
            if heading := _HEADING.match(said):
                running = _section_headed(heading[0])
                under = running if heading.end() == len(line) else "figures"
            yield start + sentence.start(), _section_of(said, running or under, bool(heading))
            running = None if said.endswith((".", "!", "?")) else running
        if not line.endswith(",") and len(line) < WRAPPED_AT:
            running = None
        start += len(line) + 1


def is_heading(line: str) -> bool:
    """Whether the line starts a part that is not his figures."""
    heading = _HEADING.match(line)
    return heading is not None and _section_headed(heading[0]) != "figures"


def _section_headed(heading: str) -> Section:
    if _CATEGORY.match(heading):
        return "skills"
    return next(
        section
        for section, words in _HEADINGS.items()
        if re.match(f"(?:{words}){_AFTER_HEADING}", heading, re.I)
    )


def _section_of(sentence: str, within: Section, is_headed: bool) -> Section:
    if is_headed or within == "another's":
        return within
    small = len(_SMALL_WORD.findall(sentence))
    if small and _ANOTHERS.search(sentence):
        return "another's"
    if _RUNE.search(sentence) and within == "figures":
        return "runes"
    return "prose" if small > 1 and within == "figures" else within


TAKEN = "\0"
"""Stands in for text that has been read. `decode` lets none through."""

RULE = "---"

_LETTERS = str.maketrans(
    {"ﬁ": "fi", "ﬂ": "fl", "ﬀ": "ff", "ﬃ": "ffi", "ﬄ": "ffl", "−": "-", "＋": "+", "％": "%"}
    | dict.fromkeys("│┃", "|")
    | dict.fromkeys("\u00ad\u200b\ufeff`", "")
)
_MARKUP = re.compile(
    r"\*\*|(?<!_)__(?!_)|\[/?(?:b|i|u|code|quote|size|color|list|center|spoiler)(?:=[^\]]{0,40})?\]",
    re.I,
)
# Dots or dashes that lead the eye along a row, boxes to tick, and the marks of footnotes.
_ORNAMENT = re.compile(
    r"\.{2,}+|(?: \.){3,}+|…|(?<=\w)-{2,}+|_{3,}+|\[[ xX*✓✔_]?\]|\([ _]?\)|[☐☑☒□■✓✔]|"
    r"(?<=[\d%)])[*†‡¹²³]++(?!\d)"
)
_MARGIN = re.compile(r"(?:> ?){1,9}|#{1,6} |[-•·+] (?=[^\W\d]|[12]H)")
# Markdown and TeX write a range of the D20 as 1--4.
_RANGE = re.compile(r"\b([01]?\d)-{2,3}(?=(?:[01]?\d|20)\b(?! ?%))")
_DASH = re.compile(r"[–—‐‑‒](?![^\W\d])|(?<![^\W\d])[–—‐‑‒]")


class Line(NamedTuple):
    """`spaced` is the text as it was lined up. `doubt` is about how it was rewritten."""

    number: int
    text: str
    spaced: str = ""
    doubt: str = ""


def tidy_lines(text: str) -> list[Line]:
    """Lines without markup or runs of spaces, and with what a line break cut in two mended."""
    lines: list[tuple[int, list[str]]] = []
    spaced: dict[int, str] = {}
    cells_above = 0
    for number, raw in enumerate(text.translate(_LETTERS).split("\n"), 1):
        if not raw and lines and lines[-1][1] == [""]:
            continue
        cells = re.split(
            r"\|" if "|" in raw else "\t", raw.strip(" ").strip("|") if "|" in raw else raw
        )
        # An empty cell keeps its column, but tabs may also be there only to line things up.
        if len(cells) > 2 and ("|" in raw or len(cells) == cells_above):
            first = next((n for n, cell in enumerate(cells) if cell.strip()), len(cells))
            cells = [cell.strip() or "-" for cell in cells[first:]]
        elif all(map(str.strip, cells[1:])):
            cells_above = len(cells)
        bare = _RANGE.sub(r"\1-", _DASH.sub("-", _MARKUP.sub("", "\t".join(cells))))
        if bare.strip("_ "):
            bare = _ORNAMENT.sub(lambda found: " " * len(found[0]), bare)
        if margin := _MARGIN.match(bare.lstrip()):
            bare = bare.lstrip()[margin.end() :]
        line, spaced[number] = " ".join(bare.split()), bare.rstrip()
        if len(line) > 2 and not line.strip("-=_*~#:+ ─═"):
            if "|" not in raw:
                lines.append((number, [RULE]))
            continue
        above = lines[-1][1] if lines else [""]
        if re.fullmatch(r"[^\W\d]-[a-z]", above[-1][-2:] + line[:1]):
            above[-1:] = [above[-1][:-1], line]
        elif above[-1].endswith("+") and line[:1].isdigit():
            above.append(line)
        elif line and _is_cut_weapon(above[-1], line):
            above.append(" " + line)
        else:
            lines.append((number, [line]))
    return [
        Line(number, "".join(parts), spaced[number] if len(parts) == 1 and parts != [RULE] else "")
        for number, parts in lines
    ]


@cache
def _cut_weapons() -> set[tuple[str, ...]]:
    """A line that ends "a round" may well be followed by one that starts "Shield"."""
    return {tuple(name.split()) for name in catalogue("weapons")} - {("round", "shield")}


def _is_cut_weapon(above: str, below: str) -> bool:
    return (above.rpartition(" ")[2].lower(), below.partition(" ")[0].lower()) in _cut_weapons()


class Page:
    """One combatant's text. What has been read is blanked, so nothing is read twice."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self.source = lines
        self.starts = [0, *accumulate(len(line.text) + 1 for line in lines)]
        self.whole = self.text = "\n".join(line.text for line in lines)
        self._sections: list[tuple[int, Section]] = [(-1, "figures"), *sections(self.whole)]

    def index(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    def place(self, offset: int) -> str:
        return f"line {self.source[self.index(offset)].number}"

    def section(self, offset: int) -> Section:
        after = bisect_right(self._sections, offset, key=lambda pair: pair[0])
        return self._sections[after - 1][1]

    def find(self, pattern: re.Pattern[str], *within: Section) -> list[re.Match[str]]:
        """The matches in these parts of the block, with those of the first part first."""
        found = (one for one in pattern.finditer(self.text) if self.section(one.start()) in within)
        return sorted(found, key=lambda one: within.index(self.section(one.start())))

    def before(self, offset: int, most: int = 120) -> str:
        """What is printed before this on its line, whether it has been read or not."""
        return self.whole[max(0, offset - most) : offset].rpartition("\n")[2]

    def take(self, pattern: re.Pattern[str], use: Callable[[re.Match[str]], bool]) -> None:
        """Offer each match to `use`, and blank those that it accepts."""
        self.blank([found.span() for found in pattern.finditer(self.text) if use(found)])

    def blank(self, spans: Sequence[tuple[int, int]]) -> None:
        parts, done = [], 0
        for start, end in sorted(spans):
            start, end = max(start, done), max(end, done)
            parts += [self.text[done:start], re.sub(".", TAKEN, self.text[start:end])]
            done = end
        self.text = "".join(parts) + self.text[done:]

    def lines(self) -> Iterator[tuple[int, str]]:
        return zip(self.starts, self.text.split("\n"), strict=False)

    def left_over(self) -> Iterator[tuple[str, str]]:
        """The place and text of what nobody has read, without headings and punctuation."""
        for start, line in self.lines():
            pieces = (piece.strip(" ,;.:/") for piece in line.split(TAKEN) if piece)
            if said := [piece for piece in pieces if _says_something(piece)]:
                yield self.place(start), " ... ".join(said)

    def marked(self) -> Iterator[tuple[str, bool]]:
        """The text in runs, each with whether it was read, and lined up as it was pasted."""
        for line, (_, left) in zip(self.source, self.lines(), strict=False):
            marks = (now == TAKEN for was, now in zip(line.text, left, strict=True) if was != " ")
            shown = (line.spaced or line.text).expandtabs()
            letters = [(letter, not letter.isspace() and next(marks)) for letter in shown]
            for is_read, run in groupby(letters, key=lambda pair: pair[1]):
                yield "".join(letter for letter, _ in run), is_read
            yield "\n", False


_HEADING_WORDS = re.compile(
    r"\b(?:hit|locations?|melee|missile|points|pts|d20|armou?r|ap|hp|weapons?|attacks?|skills?|"
    r"spells?|spirit|battle|magic|knows|and|characteristics?|attributes|stats|average|name)\b",
    re.I,
)


def _says_something(piece: str) -> bool:
    return any(letter.isalnum() for letter in _HEADING_WORDS.sub("", piece))
