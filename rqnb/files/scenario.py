"""Scenario files, and character files, which are scenarios with one combatant."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any

import tomli_w
from pydantic import Field

from rqnb.files.changes import checked_intent, read_change
from rqnb.files.characters import ALIASES, CombatantForm, character_table, read_character
from rqnb.files.forms import FORMAT, check_format, parse_toml
from rqnb.files.house_rules import ALIASES as HOUSE_ALIASES
from rqnb.files.house_rules import RulesForm, head_text
from rqnb.files.text import PathLike, decode, read_text, write_unless_taken
from rqnb.model.catalogue import Catalogue, catalogue
from rqnb.model.character import Character
from rqnb.model.dice import whole_number
from rqnb.model.errors import InputError, at, quoted, unknown
from rqnb.model.names import match, plain
from rqnb.model.roster import MOST_COMBATANTS, check_sides, ids_for
from rqnb.model.scenario import Scenario
from rqnb.rules.systems import SYSTEMS

ScenarioLike = Scenario | Mapping[str, Any] | PathLike


class ScenarioForm(RulesForm):
    story: bool = False
    off_script: bool = False
    combatant: list[Any] = []
    gm: Annotated[list[Any], Field(max_length=10_000)] = []


def bundled() -> list[str]:
    names = (entry.name for entry in (files("rqnb.files") / "scenarios").iterdir())
    return sorted(name.removesuffix(".toml") for name in names if name.endswith(".toml"))


def load_scenario(source: ScenarioLike, known: Catalogue = catalogue) -> Scenario:
    """From a path, a bundled name, TOML text, or a dict with a scenario file's keys."""
    if isinstance(source, Scenario):
        return source
    if isinstance(source, Mapping) or (isinstance(source, str) and "\n" in source):
        with at("scenario"):
            table = source if isinstance(source, Mapping) else parse_toml(decode(source))
            return scenario_from(table, "scenario", Path(), known)
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"{quoted(source)} is not a scenario, nor the name or path of one.")
    name, path = os.fspath(source), Path(source).expanduser()
    with at(name):
        if not os.path.isfile(path) and name.casefold() in bundled():  # noqa: PTH113
            text = (files("rqnb.files") / "scenarios" / f"{name.casefold()}.toml").read_text(
                "utf-8"
            )
        elif not os.path.exists(path) and re.fullmatch(r"[\w-]+", name):  # noqa: PTH110
            raise InputError(f"no such file, and an {unknown('bundled scenario', name, bundled())}")
        else:
            text = read_text(path)
        return scenario_from(parse_toml(text), name, path.parent, known)


def scenario_in(data: bytes, name: str, known: Catalogue = catalogue) -> Scenario:
    """From an uploaded file, which has no folder in which to look for others."""
    return scenario_from(parse_toml(decode(data)), name, None, known)


def files_of(path: Path) -> list[Path]:
    """Return a scenario's file and those named by its `from` keys, or none if it is no scenario."""
    try:
        tables = _form_of(parse_toml(read_text(path))).combatant
    except InputError:
        return []
    pairs = (pair for table in tables if isinstance(table, Mapping) for pair in table.items())
    return [path, *(path.parent / str(name) for key, name in pairs if plain(key) == "from")]


def files_holding(scenario: Scenario, folder: Path, known: Catalogue) -> list[Path]:
    """Return the files in a folder that a scenario was read from, going by what they hold."""
    found = []
    for path in folder.glob("*.[tT][oO][mM][lL]"):
        try:
            other = load_scenario(path, known) if path.is_file() else None
        except InputError:
            continue
        # The fight may have had more characters brought to it.
        is_alike = other and (other.title, other.gm) == (scenario.title, scenario.gm)
        if other and is_alike and all(one in scenario.characters for one in other.characters):
            found += files_of(path)
    return found


def _form_of(raw: Mapping[str, Any]) -> ScenarioForm:
    check_format(raw)
    told = ScenarioForm.spelt(raw, HOUSE_ALIASES | {"combatants": "combatant"})
    for key in ("combatant", "gm"):
        if isinstance(told.get(key), Mapping):
            told[key] = [told[key]]
    return ScenarioForm.read(told)


def scenario_from(
    raw: Mapping[str, Any], source: str, folder: Path | None, known: Catalogue = catalogue
) -> Scenario:
    """`folder` is where a combatant's `from` is looked for; with None, it is not allowed."""
    form = _form_of(raw)
    if not form.combatant:
        hint = " A file of house rules is loaded under Try house rules, or with --rules."
        raise InputError("it has no [[combatant]]." + hint * bool(form.house_rules or form.options))
    _check_size(len(form.combatant))
    shelf, known = form.shelf(), form.known(known)
    characters: list[Character] = []
    for seat, table in enumerate(form.combatant, 1):
        with at(_place(seat, table)):
            characters += characters_from(table, known, folder)
        _check_size(len(characters))
    sheets = checked_roster(characters)
    changes = []
    for number, table in enumerate(form.gm, 1):
        with at(f"gm entry {number}"):
            changes.append(read_change(table, sheets))
            if "at" not in changes[-1]:
                raise InputError("`at` is missing.")
    rules = match("rules", form.rules, SYSTEMS)
    return Scenario(
        *(tuple(characters), form.title or "", rules, form.options, tuple(changes), source),
        edits=int(form.off_script),
        story=form.story,
        house_rules=shelf,
        catalogue=form.additions(),
    )


def _check_size(combatants: int) -> None:
    if combatants > MOST_COMBATANTS:
        raise InputError(f"it has {combatants:,} combatants; the limit is {MOST_COMBATANTS}.")


def characters_from(table: object, known: Catalogue, folder: Path | None = None) -> list[Character]:
    """One, or as many as its `count` says, numbered from 1."""
    if not isinstance(table, Mapping):
        return [_character(table, folder, known)]
    with at("count"):
        count = whole_number(next((table[key] for key in table if plain(key) == "count"), 1))
        if not 1 <= count <= MOST_COMBATANTS:
            raise InputError(f"it should be 1 to {MOST_COMBATANTS}, not {count}.")
    one = _character({key: table[key] for key in table if plain(key) != "count"}, folder, known)
    if count == 1:
        return [one]
    return [
        replace(one, name=f"{one.name} {number}", id=one.id and f"{one.id} {number}")
        for number in range(1, count + 1)
    ]


def _place(seat: int, table: object) -> str:
    keys = table.items() if isinstance(table, Mapping) else ()
    name = next((f" ({str(value)[:40]})" for key, value in keys if plain(key) == "name"), "")
    return f"combatant {seat}{name}"


def _character(table: object, folder: Path | None, known: Catalogue) -> Character:
    if isinstance(table, Character):
        return table
    if isinstance(table, Mapping) and (keys := [key for key in table if plain(key) == "from"]):
        if folder is None:
            raise InputError("`from` names another file, which only a scenario on disk can do.")
        stored = character_table(_character_in(folder / str(table[keys[0]]), known))
        rest = {key: value for key, value in table.items() if key != keys[0]}
        table = stored | CombatantForm.spelt(rest, ALIASES)
    return read_character(table, known)


def checked_roster(characters: Iterable[Character]) -> dict[str, Character]:
    """The characters by id, once their ids differ and their scripts name only what exists."""
    characters = list(characters)
    ids = ids_for(characters)
    if repeated := [id for id in ids if ids.count(id) > 1]:
        raise InputError(f"two combatants have the id {quoted(repeated[0])}.")
    sheets = dict(zip(ids, characters, strict=True))
    check_sides(characters)
    for seat, sheet in enumerate(characters, 1):
        with at(f"combatant {seat} ({sheet.name})"):
            for purpose, answers in sheet.script.items():
                for number, intent in enumerate(answers if plain(purpose) == "intent" else (), 1):
                    with at(f"script intent {number}"):
                        checked_intent(intent, sheet, sheets)
    return sheets


def scenario_table(scenario: Scenario) -> dict[str, Any]:
    """The scenario as a file's keys and values."""
    named = [change.get(key) for change in scenario.gm for key in ("who", "away_from")]
    characters = [
        replace(sheet, id=id) if id in named else sheet
        for id, sheet in zip(ids_for(scenario.characters), scenario.characters, strict=True)
    ]
    table = {
        "format": FORMAT,
        "title": scenario.title,
        "rules": scenario.rules,
        "story": scenario.story,
        "off_script": bool(scenario.edits),
        "house_rules": list(scenario.house_rules),
        "options": scenario.options,
        **scenario.catalogue,
        "combatant": [character_table(sheet) for sheet in characters],
        "gm": list(scenario.gm),
    }
    return {key: value for key, value in table.items() if value}


def scenario_text(scenario: Scenario) -> str:
    table = scenario_table(scenario)
    combatants = table.pop("combatant", [])
    blocks = [head_text(table)]
    for combatant in combatants:
        # Written one at a time, or a short one would be folded into a single line.
        block = tomli_w.dumps({"combatant": combatant})
        blocks.append(re.sub(r"(?m)\A\[combatant\]$", "[[combatant]]", block))
    return "\n".join(blocks)


def load_character(path: PathLike) -> Character:
    """The character in a file that `save_character` wrote."""
    return _character_in(path, catalogue)


def _character_in(path: PathLike, known: Catalogue) -> Character:
    with at(os.fspath(path)):
        characters = scenario_from(parse_toml(read_text(path)), "", None, known).characters
        if len(characters) > 1:
            raise InputError(f"it holds {len(characters)} combatants, not one character.")
    return characters[0]


def save_character(character: Character, path: PathLike, *, overwrite: bool = False) -> None:
    """Write a character, with his skills, luck and ticks, for the next fight.

    His own file is brought up to date. A file that holds anything else needs `overwrite`.
    """
    text = scenario_text(Scenario((character,)))
    write_unless_taken(path, text, overwrite or _holds_only(path, character.name))


def _holds_only(path: PathLike, name: str) -> bool:
    """Return whether a file has a character of this name, and no scenario or comment."""
    if not os.path.isfile(Path(path).expanduser()):  # noqa: PTH113
        return False
    try:
        text = read_text(path)
        table = parse_toml(text)
        is_his = load_character(path).name == name
    except InputError:
        return False
    has_comment = "#" in text.replace(name, "")
    return is_his and set(map(plain, table)) <= {"format", "rules", "combatant"} and not has_comment
