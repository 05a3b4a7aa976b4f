"""A stat block's spells: those in its list, or else those that the kit plays, wherever they are."""

import re

from rqnb.files.spells import MOST_SPELLS, mistaken_for
from rqnb.model.errors import listed
from rqnb.model.names import plain
from rqnb.rosters.draft import Draft
from rqnb.rosters.page import TAKEN, Page
from rqnb.rosters.reading import Notes

_POINTS = r"(?: ?[ (-]\(?(?P<points>[1-9]\d{0,2}+)(?![%/]|d\d)(?: ?(?:pts?\.?|points?))?\)?)?"
_LISTED = re.compile(
    r"(?:^|(?<=[:,;)]))(?<!\A) ?(?:and )?(?!(?:none|nil|no|see|as|any|all)\b)"
    rf"(?P<name>[^\W\d]{{2,20}}(?:[ '-][^\W\d]{{1,20}}){{0,2}}){_POINTS}"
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
    played = re.compile(rf"\b(?P<name>{words})\b{_POINTS}", re.I)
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
