"""A fight written out as a scenario, with all that was prepared for it."""

from dataclasses import replace
from typing import Any

import tomli_w

from rqnb.files.nodes import Game, Node
from rqnb.files.scenario import load_scenario, scenario_text
from rqnb.model.character import Character
from rqnb.model.errors import InputError
from rqnb.model.roster import ids_for
from rqnb.model.scenario import Scenario
from rqnb.play.start import starting_state
from rqnb.rules.shelf import from_shelf
from rqnb.rules.stacking import own_catalogue, shelf_names, stacked
from rqnb.rules.systems import SYSTEMS, Rules

NOT_ENTRIES = {"join", "edit", "remove", "spend_luck"}
"""Changes that the exported roster already shows, or that a scenario has no key for."""


def as_scenario_text(node: Node) -> str:
    """Return the TOML for the present roster and rules, with the scripts and the GM's entries."""
    game, kind = node.game, type(node.game.rules)
    line = list(node.back())[::-1]
    cast, added = _cast(line), _prepared_changes(line)
    scenario = replace(
        game.scenario,
        characters=cast,
        rules=kind.system,
        options=_options(game),
        gm=(*game.scenario.gm, *added),
        house_rules=shelf_names(kind),
        catalogue=own_catalogue(kind),
    )
    sheets = tuple(who.sheet for who in node.state.combatants.values())
    is_recast = len(cast) != len(sheets) or sheets != tuple(
        who.sheet for who in line[0].state.combatants.values()
    )
    has_departed = bool(line[0].state.off_script or is_recast or added)
    scenario = replace(scenario, edits=int(has_departed and any(one.script for one in cast)))
    if _fits(scenario, game.rules):
        return scenario_text(scenario)
    return _with_misfits_as_comments(scenario, game.rules)


def _cast(line: list[Node]) -> tuple[Character, ...]:
    """Return everyone's sheet, except for those whom the user has removed."""
    node, game = line[-1], line[-1].game
    changes = [one.cause.change for one in line if one.cause.change]
    by_user = [change.get("who") for change in changes if "remove" in change]
    scenario_removes = any("remove" in entry for entry in game.scenario.gm)
    sheets = {
        id: replace(
            who.sheet,
            answers=node.answers_for(id),
            tactics=game.header.tactics.get(id, who.sheet.tactics),
        )
        for id, who in node.state.combatants.items()
        if who.status != "removed" or (scenario_removes and id not in by_user)
    }
    if ids_for(list(sheets.values())) == list(sheets):
        return tuple(sheets.values())
    # The GM's entries know them by ids that would otherwise move up.
    return tuple(replace(sheet, id=id) for id, sheet in sheets.items())


def _prepared_changes(line: list[Node]) -> list[dict[str, Any]]:
    """Return as entries the changes that the GM made before play began, or gave a time."""
    entries = []
    for node in line:
        change, before = node.cause.change, node.parent
        if not change or not before or change.keys() & NOT_ENTRIES:
            continue
        if "at" in change:
            entries.append(change)
        elif not any(one.cause.by_user or one.is_held for one in before.back()):
            entries.append({"at": before.state.time, **change})
    return entries


def _options(game: Game) -> dict[str, Any]:
    """Return the options that differ from the usual, and the scenario's for other systems."""
    kind = type(game.rules)
    usual = stacked(SYSTEMS[kind.system], tuple(map(from_shelf, shelf_names(kind)))).declared
    foreign = {name for system in SYSTEMS.values() for name in system.declared} - usual.keys()
    options = {name: value for name, value in game.scenario.options.items() if name in foreign}
    for name, value in vars(game.rules).items():
        if name in usual and value != usual[name].default:
            options[name] = value
    return options


def _fits(scenario: Scenario, rules: Rules) -> bool:
    try:
        starting_state(load_scenario(scenario_text(scenario), rules.__known__), rules)
    except InputError:
        return False
    return True


def _with_misfits_as_comments(scenario: Scenario, rules: Rules) -> str:
    """Keep as comments the scripts and entries that name someone or something now gone."""
    cast = [replace(sheet, script={}) for sheet in scenario.characters]
    bare = replace(scenario, characters=tuple(cast), gm=())
    entries: list[dict[str, Any]] = []
    misfits: list[dict[str, Any]] = []
    for entry in scenario.gm:
        if _fits(replace(bare, gm=(entry,)), rules):
            entries.append(entry)
        else:
            misfits.append({"gm": [entry]})
    for seat, sheet in enumerate(scenario.characters):
        unscripted, cast[seat] = cast[seat], sheet
        if sheet.script and not _fits(replace(bare, characters=tuple(cast)), rules):
            cast[seat] = unscripted
            misfits.append({"name": sheet.name, "script": sheet.script})
    text = scenario_text(replace(scenario, characters=tuple(cast), gm=tuple(entries)))
    if misfits:
        text += "\n# These no longer fit the roster or the rules.\n"
    for misfit in misfits:
        text += "".join(f"# {row}\n" for row in tomli_w.dumps(misfit).split("\n") if row)
    return text
