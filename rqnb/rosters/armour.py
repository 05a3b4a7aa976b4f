"""Armour that is told in words, as against a table of locations."""

import re
from collections.abc import Iterator

from rqnb.model.catalogue import catalogue
from rqnb.model.errors import quoted
from rqnb.model.names import plain
from rqnb.rosters.labels import GAP, OWN_SECTIONS
from rqnb.rosters.locations import has_location, shape_of
from rqnb.rosters.page import TAKEN, Page
from rqnb.rosters.reading import Draft, Notes
from rqnb.rosters.words import LOCATION, locations_called

_SUITS = "|".join(name.replace(" ", " ?") for name in catalogue("armour"))
# A kind of armour from the catalogue, with or without spaces: "ring mail", "cuir-bouilli".
_SUIT = rf"(?:{_SUITS.replace('mail', ' ?mail').replace('cuir', 'cuir[ -]?')})"
SUIT = re.compile(rf"\b{_SUIT}\b", re.I)
# A kind of armour in one place: "plate helm", "ringmail on the body".
_PIECE = re.compile(
    rf"\b(?P<suit>{_SUIT}) (?:on )?(?:the )?(?P<location>{LOCATION}|helm(?:et)?|cap)\b", re.I
)
# A label and one value: "Armour 2", "Armour: thick hide (3 pts)", "AP 4 on the head", "Armour:
# plate".
_ALL_OVER = re.compile(
    rf"\b(?:armou?r(?: points)?|arm|ap){GAP}(?:"
    r"(?:(?:[a-z]{1,15} ){1,3}\((?=\d{1,3}[ a-z.]{0,8}\)\.?$))?"
    r"(?P<points>\d{1,3}+)(?![%/]|d\d|-\d)(?:[ -]?(?:points?|pts?|ap)\b\.?)?\)?"
    rf"(?P<where> (?:on )?(?:the )?(?:{LOCATION})\b(?!{GAP}\d))?|(?P<suit>{_SUIT})\b|none\b)",
    re.I | re.M,
)
# A word which shows that armour may not cover everything.
_PARTIAL = re.compile(
    rf"\b(?:{LOCATION}|helm(?:et)?|breastplate|cuirass|hauberk|greaves|vambraces|elsewhere)\b", re.I
)

# The label that starts a description of armour. "AP" and "ARM" count only where they are unlikely
# to be a weapon's figure or a limb.
_LABEL = re.compile(
    rf"\b(?:armou?r(?: points)?\b|(?-i:AP(?=:)|(?m:^)AP\b(?!/)|ARM(?= \d{{1,3}} ?p))){GAP}", re.I
)
_STUFF = rf"(?:{_SUIT}|skin|hide|fur|scales|leather|padding|natural|worn|armou?r)\b"
# "3", "3 pts of hide", "3 (leather)".
_POINTS = rf"\d{{1,3}}+(?:[ -]?(?:points?|pts?|ap)\b)?(?: (?:of )?{_STUFF}| \({_STUFF}\)){{0,2}}"
_PLACE = rf"\b(?:{LOCATION}|elsewhere|everywhere(?: else)?|rest|others?|all(?: over)?)\b"
_PLACES = rf"{_PLACE}(?:(?:,? and |, | ?[&/] ?)(?:the )?{_PLACE}){{0,9}}"
# One clause of such a description: "head and chest 4", "4 on the head", or a sum such as "2+4".
_CLAUSE = re.compile(
    rf"(?:[,;.]? (?:and |but )?|\)?[,;] | ?[(=] ?)?(?:(?P<before>{_PLACES}){GAP}{_POINTS}|"
    rf"{_POINTS} \(?(?:(?:on|to|for) )?(?:the )?(?P<after>{_PLACES})(?! ?[:=]? ?\d)|"
    rf"{_POINTS}(?:(?: ?\+ ?| plus ){_POINTS}){{0,4}})"
    rf"(?=$|[,;)=]|\.(?!\d)| ?[(={TAKEN}]| and | but | (?-i:[A-Z][A-Za-z ]{{1,12}}):? \d)",
    re.I | re.M,
)
# What is said of armour ends with its sentence, or at the next figure's label.
_NEXT = re.compile(
    r"(?<!\bpt)(?<!\bpts)\. |(?<!,)\n|\Z|"
    rf"(?<=[\w,;)] )(?!(?i:{LOCATION}|helm(?:et)?|{_SUIT})\b)[A-Z][A-Za-z ]{{1,20}}(?::| [+(]?\d)"
)
# A sign, among what is left unread, that there is more to the armour.
_MORE = re.compile(
    rf"(?<![\d.])\d{{1,3}}+(?! ?%| ?enc)|{_PARTIAL.pattern}|\+|"
    rf"\b(?:plus|(?<!all )over|under|except)\b|{TAKEN}(?:,| and| with| or) {_SUIT}\b",
    re.I,
)


def take_clauses(page: Page) -> dict[str, int]:
    """Read armour such as "4 on head and chest, 2 elsewhere" or "2+4".

    Return its points by the word for each location, with `all` for the rest.
    """
    for label in page.find(_LABEL, "figures", "prose"):
        worn: dict[str, int] = {}
        end, is_sum = label.end(), False
        while clause := _CLAUSE.match(page.text, end):
            terms = [int(term) for term in re.findall(r"\d+", clause[0])]
            places = re.findall(_PLACE, (clause["before"] or clause["after"] or "all").lower())
            told = {word if locations_called(word) else "all": sum(terms) for word in places}
            if any(worn.get(word, points) != points for word, points in told.items()):
                break
            worn |= told
            end = clause.end()
            is_sum |= len(terms) > 1
        # A lone number may be a weapon's, or start a list, so it waits for their readers.
        if is_sum or worn.keys() - {"all"}:
            page.blank([(label.start(), end)])
            return worn
    return {}


def _partly_read(page: Page) -> Iterator[str]:
    """Yield each description of armour that has something left unread."""
    for label in _LABEL.finditer(page.whole):
        rest = page.whole[label.end() : label.end() + 200]
        end = label.end() + next(_NEXT.finditer(rest)).start()
        is_heading = "\n" in label[0] and ":" not in label[0]
        is_his = page.section(label.start()) == "figures" and not is_heading
        if is_his and _MORE.search(page.text[label.end() : end]):
            yield " ".join((label[0] + rest.partition("\n")[0]).split())


def take_armour(page: Page, elsewhere: int | None, draft: Draft, notes: Notes) -> None:
    """Read the armour of the locations that have no row into the draft.

    `elsewhere` is what `take_clauses` found for them. Call this once the weapons have their AP.
    """
    armour: dict[str, int | str] = draft.keys["armour"]
    shape = shape_of(draft)
    if all(name in armour or place.part + "s" in armour for name, place in shape.locations.items()):
        return

    if elsewhere is not None:
        armour["all"] = elsewhere
    doubts = []

    def cover(found: re.Match[str], names: tuple[str, ...], worn: int | str) -> bool:
        bare = [name for name in names if name not in armour and has_location(shape, name)]
        if not bare or page.section(found.start()) not in OWN_SECTIONS:
            return False
        armour.update(dict.fromkeys(bare, worn))
        return True

    def piece(found: re.Match[str]) -> bool:
        return cover(found, locations_called(found["location"]) or ("head",), plain(found["suit"]))

    def all_over(found: re.Match[str]) -> bool:
        where = locations_called(re.sub("(?i)^ (on )?(the )?", "", found["where"] or ""))
        worn = plain(found["suit"] or "") or int(found["points"] or 0)
        if not cover(found, where or ("all",), worn):
            return False
        rest = found.string[found.end() :][:200].partition("\n")[0].partition(". ")[0]
        if _PARTIAL.search(found[0] + rest) and not where:
            doubts.append(f"armour of {worn} is put everywhere, but may cover less.")
        return True

    page.take(_PIECE, piece)
    page.take(_ALL_OVER, all_over)
    how = "only some of the" if armour else "no"
    doubts += [f"{how} armour was read from {quoted(said)}." for said in _partly_read(page)]
    hide = draft.known("creatures")[draft.species]["hide"] if draft.species else 0
    if hide and not armour:
        armour |= hide if isinstance(hide, dict) else {"all": hide}
        notes.guess(draft.name, f"no armour was read, so it has the usual {draft.species} hide.")
    elif not armour:
        worn = re.search(r"(?im)^armou?r ?:(?! ?(?:none|nil|-)) ?\S.*", page.text)
        unread = [worn] if worn else page.find(SUIT, "figures")
        doubts += [f"no armour was read from {quoted(one[0])}." for one in unread]
        if not doubts:
            notes.guess(draft.name, "no armour was read.")
    if doubts:
        notes.doubt(draft.name, doubts[0])
