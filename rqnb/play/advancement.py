"""What a character's ticks, luck and experience rolls come to, from the entries made for him."""

from dataclasses import replace
from typing import Any, NamedTuple

from rqnb.files.nodes import Entries, Event, Node
from rqnb.model.character import Character
from rqnb.play.party import carried
from rqnb.rules.osborn.advancement import skill_of, with_skill
from rqnb.rules.rq3.figures import muster
from rqnb.rules.systems import Rules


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
