"""Setting a fight up, and reading its scripts."""

from collections.abc import Iterable
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from rqnb.files.scenario import ScenarioLike, checked_roster, load_scenario
from rqnb.model.character import Character
from rqnb.model.errors import InputError, at, unknown
from rqnb.model.names import plain
from rqnb.model.scenario import Scenario
from rqnb.model.state import Combatant, State
from rqnb.play.party import with_brought
from rqnb.rules.combat import Rules
from rqnb.rules.systems import house_rule_of

PURPOSES = (
    *("intent", "delay", "aim_delay", "split_delay", "attack", "chart", "location", "damage"),
    *("bonus", "parry", "dodge", "con", "luck", "starting_luck", "tie", "fumble", "mishap"),
    *(
        "victim",
        "first_aid",
        "healing",
        "casting",
        "resistance",
        "harm",
        "move",
        "retreat",
        "target",
        "resolved",
    ),
)


def starting_state(scenario: Scenario, rules: Rules) -> State:
    """Everyone mustered, with nothing on the agenda yet."""
    with at(scenario.source):
        sheets = checked_roster(scenario.characters)
        # A script is written for one way of keeping time, and may not fit another.
        state = State(off_script=rules.system != scenario.rules)
        for seat, (id, sheet) in enumerate(sheets.items(), 1):
            with at(f"combatant {seat} ({sheet.name})"):
                state.combatants[id] = rules.muster(_with_known_purposes(sheet, rules), id, seat)
    state.number_namesakes()
    return state


def _with_known_purposes(sheet: Character, rules: Rules) -> Character:
    """A house rule may ask questions of its own; anything else in a script is a slip."""
    known = {plain(purpose): purpose for purpose in PURPOSES}
    for purpose in sheet.script:
        suspect = not house_rule_of(rules) or get_close_matches(purpose, PURPOSES, 1, 0.85)
        if plain(purpose) not in known and suspect:
            raise unknown("script purpose", purpose, PURPOSES)
    script = {known.get(plain(purpose), purpose): queue for purpose, queue in sheet.script.items()}
    return replace(sheet, script=script)


def next_scripted(who: Combatant, purpose: str) -> Any:
    """Take the next answer off his queue for this purpose; None if it is empty."""
    queue, used = who.sheet.script.get(purpose, ()), who.script_used.get(purpose, 0)
    if used >= len(queue):
        return None
    who.script_used[purpose] = used + 1
    return queue[used]


def has_two_sides(scenario: Scenario) -> bool:
    return len({sheet.side for sheet in scenario.characters}) > 1


def playable(source: ScenarioLike, bring: Iterable[Character] | Character = ()) -> Scenario:
    scenario = with_brought(load_scenario(source), bring)
    if not has_two_sides(scenario):
        raise InputError(f"{scenario.source}: a fight needs combatants on at least two sides.")
    return scenario
