"""The parts of a stat block, found before any figure is read.

A reader prefers what stands in its own part: `Movement 65` among runes is no Move, and a spell in
a sentence about a bound spirit is not its master's.
"""

import re
from collections.abc import Iterator
from typing import Literal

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
