"""What a character carries from one fight to the next: his luck, ticks and improved skills."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from rqnb.files.nodes import Entries, Event, Node
from rqnb.model.character import Character
from rqnb.model.errors import InputError, quoted
from rqnb.model.names import plain
from rqnb.model.scenario import Scenario
from rqnb.model.state import Combatant
from rqnb.rules.osborn.advancement import skill_of, with_skill
from rqnb.rules.rq3.figures import muster
from rqnb.rules.systems import Rules

PLACING = ("side", "id", "enters", "ambush", "position", "script", "answers")
"""What belongs to a scenario rather than to the character."""


def carried(who: Combatant, rules: Rules) -> Character:
    unrolled = who.sheet.luck is None and (not rules.luck or who.status == "coming")
    return replace(
        who.sheet,
        luck=None if unrolled else who.luck,
        ticks=who.ticks,
        enters=0,
        ambush=False,
        position=None,
        script={},
    )


def with_brought(scenario: Scenario, bring: Iterable[Character] | Character) -> Scenario:
    """Each takes the place of the combatant of his name, or else joins his own side."""
    roster = list(scenario.characters)
    for sheet in bring if isinstance(bring, Iterable) else [bring]:
        if not isinstance(sheet, Character):
            raise InputError(
                f"{quoted(sheet)} is not a character from Fight.character or load_character."
            )
        seats = [n for n, one in enumerate(roster) if plain(one.name) == plain(sheet.name)]
        if len(seats) > 1:
            seats = [n for n in seats if sheet.id and roster[n].id == sheet.id]
            if not seats:
                raise InputError(
                    f"several combatants are called {sheet.name}; give this one an `id`."
                )
        if seats:
            placing = {key: getattr(roster[seats[0]], key) for key in PLACING}
            roster[seats[0]] = replace(sheet, **placing)
        else:
            roster.append(sheet)
    return replace(scenario, characters=tuple(roster))


class Progress(NamedTuple):
    sheet: Character
    allowed: int | None = None
    """How many rolls the GM allows, once he has ended the adventure."""
    events: tuple[Event, ...] = ()

    @property
    def character(self) -> Character:
        return self.sheet if self.allowed is None else replace(self.sheet, ticks=())


def progress_of(rules: Rules, sheet: Character, entries: Entries) -> Progress:
    """An entry holds its result, so it stands even if the sheet under it changes."""
    progress = Progress(sheet)
    for entry in entries:
        progress = _after(rules, progress, entry)
    return progress


def advanced(node: Node, id: str) -> Progress:
    rules = node.game.rules
    sheet = carried(node.state.combatants[id], rules)
    return progress_of(rules, sheet, node.advancement.get(id, ()))


def _after(rules: Rules, progress: Progress, entry: dict[str, Any]) -> Progress:
    sheet, allowed, events = progress
    who = muster(rules, sheet, "c1", 1)
    for skill, percent in entry.get("learnt", {}).items():
        sheet = with_skill(who, skill, percent)
    ticks = tuple(dict.fromkeys((*sheet.ticks, *entry.get("ticks", ()))))
    if roll := entry.get("roll"):
        tick = roll["tick"]
        if roll["gain"] and (before := skill_of(who, tick)) is not None:
            sheet = with_skill(who, tick, before + roll["gain"])
        ticks, events = tuple(one for one in ticks if one != tick), (*events, roll)
    sheet = replace(sheet, ticks=ticks, luck=entry.get("luck", sheet.luck))
    return Progress(sheet, entry.get("allowed", allowed), events)
