"""Setting a fight up, and reading its scripts."""

from collections.abc import Iterable
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from rqnb.files.scenario import ScenarioLike, checked_roster, load_scenario
from rqnb.model.catalogue import Catalogue, catalogue
from rqnb.model.character import Character
from rqnb.model.errors import InputError, at, unknown
from rqnb.model.intent import MOVES, as_intent
from rqnb.model.names import match, plain
from rqnb.model.scenario import Scenario
from rqnb.model.state import Combatant, State
from rqnb.play.party import with_brought
from rqnb.rules.rq3.figures import muster
from rqnb.rules.rq3.in_force import in_force
from rqnb.rules.stacking import python_names, shelf_names
from rqnb.rules.systems import Rules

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
        # A script is written for one roster and one set of rules, and may not fit another.
        dropped = bool(set(scenario.house_rules) - set(shelf_names(type(rules))))
        state = State(off_script=rules.system != scenario.rules or bool(scenario.edits) or dropped)
        strict = not (dropped or shelf_names(type(rules)) or python_names(type(rules)))
        for seat, (id, sheet) in enumerate(sheets.items(), 1):
            with at(f"combatant {seat} ({sheet.name})"):
                state.combatants[id] = muster(rules, _with_known_purposes(sheet, strict), id, seat)
                _check_actions(() if dropped else _scripted_intents(sheet), rules)
        for number, change in enumerate(() if dropped else scenario.gm, 1):
            with at(f"gm entry {number}"):
                _check_actions([("intent", change["intent"])] if "intent" in change else [], rules)
    state.number_namesakes()
    return state


def _scripted_intents(sheet: Character) -> Iterable[tuple[str, object]]:
    for purpose, answers in sheet.script.items():
        for number, intent in enumerate(answers if plain(purpose) == "intent" else (), 1):
            yield f"script intent {number}", intent


def _check_actions(intents: Iterable[tuple[str, object]], rules: Rules) -> None:
    """Only now is it known which actions there are."""
    for place, intent in intents:
        with at(place):
            match("action", as_intent(intent).do, (*in_force(rules).actions, *MOVES))


def _with_known_purposes(sheet: Character, strict: bool) -> Character:
    """A house rule may ask questions of its own; anything else in a script is a slip."""
    known = {plain(purpose): purpose for purpose in PURPOSES}
    for purpose in sheet.script:
        suspect = strict or get_close_matches(purpose, PURPOSES, 1, 0.85)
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


def playable(
    source: ScenarioLike, bring: Iterable[Character] | Character = (), known: Catalogue = catalogue
) -> Scenario:
    scenario = with_brought(load_scenario(source, known), bring)
    if not has_two_sides(scenario):
        raise InputError(f"{scenario.source}: a fight needs combatants on at least two sides.")
    return scenario
