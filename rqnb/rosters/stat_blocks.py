"""Stat blocks, read by their labels and not by their layout."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice, pairwise

from rqnb.model.catalogue import Catalogue
from rqnb.model.errors import InputError, listed, quoted
from rqnb.rosters.armour import SUIT, take_armour, take_clauses
from rqnb.rosters.checks import further_scores, unread
from rqnb.rosters.headings import (
    Block,
    Newcomer,
    missing_from,
    newcomers,
    split_blocks,
    start_draft,
    stranger_in,
)
from rqnb.rosters.labels import (
    beside_their_labels,
    take_characteristics,
    take_figures,
    take_melee_sr,
    take_skills,
    take_spells,
    take_words,
)
from rqnb.rosters.locations import (
    lacking,
    settle_way_round,
    shape_of,
    share_out,
    take_lists,
    take_locations,
)
from rqnb.rosters.page import RULE, Line, Page, tidy_lines
from rqnb.rosters.reading import Draft, Notes
from rqnb.rosters.settling import Cast
from rqnb.rosters.weapon_lines import take_loose_weapons
from rqnb.rosters.weapon_tables import take_weapon_tables
from rqnb.rosters.words import NEEDED, creature_called, is_natural, kindred_weapon

HUMAN_MOVE_IN_OTHER_EDITIONS = 8
MOST_OTHERS = 20
# Headings that only RuneQuest Glorantha's blocks have.
_GLORANTHA = re.compile(r"^(?:(?:[a-z]{1,9} )?runes|passions|rune points) ?(?::|$)", re.I | re.M)
_SPECIES = re.compile(r"\b(?:species|race|creature) ?: ?([a-z ]{1,20})", re.I)


def read_blocks(text: str, cast: Cast, known: Catalogue, notes: Notes) -> None:
    """Add the combatant of each stat block in the text to the cast, if it can be read."""
    preamble, blocks = split_blocks(beside_their_labels(tidy_lines(text)))
    if not blocks:
        raise _no_combatant(preamble)
    for place, said in Page(preamble).left_over():
        notes.skip(place, said)
    for other in islice(newcomers(preamble, 0), MOST_OTHERS):
        notes.doubt("Left out", _why_unread(preamble[other.line :]))
    drafts: list[Draft] = []
    for seat, block in enumerate(blocks, 1):
        others = list(islice(newcomers(block.lines, block.below), MOST_OTHERS))
        # His own lines end where someone else surely starts.
        starts = [other.line for other in others if other.is_sure] + [stranger_in(block.lines)]
        end = min(filter(None, starts), default=len(block.lines))
        read = partial(_read_block, block._replace(lines=block.lines[:end]), seat, known)
        if draft := cast.try_to_add(read, notes):
            drafts.append(draft)
            _report_others(block.lines, end, others, draft, notes)
        else:
            _skip(block.lines, notes)
    for rider, mount in pairwise(drafts):
        if "ride" in rider.keys and mount.keys.get("body") == "four-legged":
            notes.guess(
                mount.name,
                f"it fights by itself. To have {rider.name} ride instead, remove it, and set the "
                "rider's mount.",
            )


def _no_combatant(lines: Sequence[Line]) -> InputError:
    missing = [key.upper() for key in missing_from(lines)]
    if 0 < len(missing) < len(NEEDED):
        return InputError(f"no combatant was found, for want of {listed(missing)}.")
    return InputError(
        "no combatant was found. A stat block needs STR, CON, SIZ and DEX, each with its "
        "number; a spreadsheet needs a header row with those and `name`."
    )


def _report_others(
    lines: Sequence[Line], end: int, others: Sequence[Newcomer], draft: Draft, notes: Notes
) -> None:
    """Note a doubt for each other name in a block, of which the lines before `end` were read."""
    cuts = {end, len(lines)}
    for other in others:
        if other.line < end:
            place = f"{quoted(other.name)} on line {lines[other.line].number}"
            why = "may be another combatant, but the figures there are read as this one's."
            notes.doubt(draft.name, f"{place} {why}")
        else:
            cuts.add(other.line)
    for first, last in pairwise(sorted(cuts)):
        notes.doubt("Left out", _why_unread(lines[first:last]))
        _skip(lines[first:last], notes)


def _why_unread(lines: Sequence[Line]) -> str:
    missing = listed(key.upper() for key in missing_from(lines) or NEEDED)
    return (
        f"line {lines[0].number}: {quoted(lines[0].text)} is taken to start another combatant, "
        f"whose {missing} cannot be read."
    )


def _skip(lines: Sequence[Line], notes: Notes) -> None:
    for line in lines:
        if line.text not in ("", RULE):
            notes.skip(f"line {line.number}", line.text)


def _read_block(block: Block, seat: int, known: Catalogue, notes: Notes) -> Draft:
    """Return the draft of one block. The order matters, since each step blanks what it takes."""
    page = Page(block.lines)
    draft = start_draft(page, block.heading, seat, known, notes)
    if not block.sure:
        notes.doubt(
            draft.name, f"the name is taken from {draft.place}, but another line may be it."
        )
    take_words(page, draft)
    take_characteristics(page, block.scores_at, draft, notes)
    doubts = [line.doubt for line in block.lines if line.doubt]
    if missing := [key.upper() for key in NEEDED if key not in draft.keys]:
        if doubts:
            raise InputError(doubts[0])
        scores = page.whole[block.scores_at :].partition("\n")[0]
        raise InputError(
            f"{page.place(block.scores_at)} ({draft.name[:40]}): no whole number was found for "
            f"{listed(missing)} among the characteristics that start {quoted(scores)}."
        )
    for doubt in doubts:
        notes.doubt(draft.name, doubt)
    draft.other_edition |= bool(_GLORANTHA.search(page.whole))
    take_skills(page, draft)
    take_weapon_tables(page, draft, notes)
    worn = take_clauses(page)
    take_locations(page, worn, draft, notes)
    lists = take_lists(page)
    take_figures(page, draft, notes)
    take_loose_weapons(page, draft, notes)
    take_melee_sr(page, draft, notes)
    draft.species = next(_species(page, block.heading, draft), None)
    if draft.species and "body" not in draft.keys:
        draft.keys["body"] = known("creatures")[draft.species]["body"]
    elif not (draft.species or "body" in draft.keys or draft.keys["armour"]) and _is_beast(draft):
        notes.doubt(draft.name, "no locations were read, so it has a humanoid's body.")
    share_out(lists, draft, notes)
    settle_way_round(draft, notes)
    take_armour(page, worn.get("all"), draft, notes)
    take_spells(page, draft, notes)
    _settle_move(draft, notes)
    # Weapons from tables were read before the others.
    draft.weapons.sort(key=lambda weapon: int(weapon.place.removeprefix("line ")))
    for doubt in chain(further_scores(page), unread(page, draft)):
        notes.doubt(draft.name, doubt)
    for place, said in page.left_over():
        notes.skip(f"{place} ({draft.name})", said)
    draft.passage = tuple(page.marked())
    return draft


def _species(page: Page, heading: str, draft: Draft) -> Iterator[str]:
    """Yield the creatures that a block may be, by its `Species:`, its heading or its name.

    A man may be called Wolf, so the creature has to fit the locations, weapons and armour.
    """
    species = _SPECIES.search(page.text)
    words = [species[1]] if species else []
    words += re.split(r"[,()\[\]]", heading[:400])[1:]
    words.append(draft.name.rstrip("0123456789# "))
    held = {kindred_weapon(one.name) for one in draft.weapons if not is_natural(one.name)}
    is_armed = bool(held - {None, "kick"})
    # A Brown Bear is a bear, but Olav the Bear is not.
    if not is_armed and not re.search(r"(?i) (?:the|of) ", words[-1]):
        words += [" ".join(words[-1].split()[-most:]) for most in (2, 1)]
    for kind in filter(None, (creature_called(word, draft.known) for word in words)):
        name = draft.known("creatures")[kind]["body"]
        parts = {row["part"] for row in draft.known("bodies")[name].values()}
        can_be_equipped = "arm" in parts or not (is_armed or SUIT.search(page.text))
        printed = draft.keys["armour"].keys() | draft.keys["location_hp"].keys()
        if can_be_equipped and not lacking(name, printed, draft):
            yield kind


def _is_beast(draft: Draft) -> bool:
    return bool(draft.weapons) and all(is_natural(weapon.name) for weapon in draft.weapons)


def _settle_move(draft: Draft, notes: Notes) -> None:
    """Supply a Move that is not printed, or convert one from another edition."""
    shape = shape_of(draft)
    is_quadruped = len(shape.parts["leg"]) == 4
    kind = draft.species or ("horse" if is_quadruped else "human")
    usual, printed = draft.known("creatures")[kind]["move"], draft.keys.get("move")
    if printed is None:
        draft.keys["move"] = usual
        article = "an" if kind[0] in "aeiou" else "a"
        notes.guess(draft.name, f"no Move is given, so it is {article} {kind}'s {usual}.")
    elif draft.other_edition and kind != "horse" and 5 < printed <= 12:
        scaled = round(printed * usual / HUMAN_MOVE_IN_OTHER_EDITIONS)
        move = usual if draft.species else scaled
        draft.keys["move"] = move
        notes.guess(draft.name, f"Move {printed:g} is another edition's, and is read as {move}.")
