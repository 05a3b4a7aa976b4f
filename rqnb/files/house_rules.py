"""Choosing the rules: by name, class or example, or from a file of house rules."""

import os
import warnings
from collections.abc import Mapping
from typing import Annotated, Any

import tomli_w
from pydantic import BeforeValidator, Field

from rqnb.files.forms import (
    FORMAT,
    Form,
    Name,
    Title,
    Whole,
    check_format,
    line_of_text,
    parse_toml,
)
from rqnb.files.text import PathLike, read_text, write_unless_taken
from rqnb.model.additions import KINDS, Extended
from rqnb.model.catalogue import Catalogue, catalogue
from rqnb.model.errors import InputError, at, listed, quoted
from rqnb.model.names import match, plain
from rqnb.model.scenario import Scenario
from rqnb.rules.rq3.game import HouseRule
from rqnb.rules.rq3.in_force import in_force
from rqnb.rules.shelf import SHELF, from_shelf, names_in, options_of
from rqnb.rules.stacking import (
    HouseRulesLike,
    holding,
    is_house_rule,
    own_catalogue,
    parts_of,
    python_names,
    read_house_rules,
    shelf_names,
    stacked,
)
from rqnb.rules.systems import SYSTEMS, Rules

ALIASES = {
    **{"house_rule": "house_rules", "house": "house_rules", "bodies": "body"},
    **{kind + "s": kind for kind in ("spell", "weapon", "creature")},
}


class RulesForm(Form):
    format: Whole = FORMAT
    title: Title = None
    rules: Name = "roundless"
    house_rules: Annotated[
        tuple[Name, ...],
        BeforeValidator(lambda given: names_in(given) if isinstance(given, str) else given),
        Field(max_length=100),
    ] = ()
    options: dict[str, Any] = {}
    body: dict[Name, Any] = {}
    spell: dict[Name, Any] = {}
    weapon: dict[Name, Any] = {}
    armour: dict[Name, Any] = {}
    creature: dict[Name, Any] = {}

    def shelf(self) -> tuple[str, ...]:
        with at("house_rules"):
            return tuple(dict.fromkeys(match("house rule", one, SHELF) for one in self.house_rules))

    def additions(self) -> dict[str, Any]:
        return {kind: getattr(self, kind) for kind in KINDS if getattr(self, kind)}

    def known(self, already: Catalogue) -> Catalogue:
        extended = Extended(already)
        extended.add(self.additions())
        return extended


def head_text(table: Mapping[str, Any]) -> str:
    """As TOML, with what is empty left out, and the house rules on one line."""
    filled = {key: value for key, value in table.items() if value}
    shelf = ", ".join(f'"{name}"' for name in filled.pop("house_rules", ()))
    plain: dict[str, Any] = {
        key: filled.pop(key) for key in ("format", "title", "rules", "story") if key in filled
    }
    text = tomli_w.dumps(plain) + f"house_rules = [{shelf}]\n" * bool(shelf)
    return text + ("\n" + tomli_w.dumps(filled)) * bool(filled)


RulesLike = PathLike | type[HouseRule] | HouseRule | None


def read_rules(text: str) -> tuple[str, Rules]:
    """The title and the rules in a file of house rules."""
    table = parse_toml(text)
    if not table:
        raise InputError("it is empty.")
    check_format(table)
    if {"combatant", "combatants"} & set(map(plain, table)):
        raise InputError("it is a scenario, not a set of rules. Open it under Save or open.")
    form = RulesForm.read(table, ALIASES)
    form.known(catalogue)
    house = (*map(from_shelf, form.shelf()), *holding(form.additions()))
    kind = stacked(SYSTEMS[match("rules", form.rules, SYSTEMS)], house)
    return form.title or "", _made(kind, form.options)


def rules_text(rules: Rules, title: str) -> str:
    kind = type(rules)
    if names := python_names(kind):
        raise InputError(
            f"{listed(names)} is written in Python, so share its cell. A file holds only options, "
            "the shelf's rules and additions to the catalogue."
        )
    with at("title"):
        table = {"format": FORMAT, "title": line_of_text(title), "rules": rules.system}
    house = {"house_rules": shelf_names(kind), "options": rules.changed, **own_catalogue(kind)}
    return head_text(table | house)


def save_rules(
    rules: Rules, path: PathLike, title: str = "House rules", *, overwrite: bool = False
) -> None:
    """Write a named set of rules, which `rules=path` and `--rules FILE` read.

    A file that holds something else needs `overwrite`.
    """
    write_unless_taken(path, rules_text(rules, title), overwrite)


def rules_for(
    scenario: Scenario,
    given: RulesLike,
    options: Mapping[str, object],
    house_rules: HouseRulesLike = None,
    *,
    with_its_own: bool = True,
) -> Rules:
    """The scenario's rules or those given, with its options, then theirs, then `options`.

    House rules add up too, unless the scenario's own are not wanted.
    """
    kind, theirs = _kind(_read(given) or scenario.rules, scenario.rules, house_rules)
    base, house = parts_of(kind)
    its_own = map(from_shelf, scenario.house_rules if with_its_own else ())
    kind = stacked(stacked(base, tuple(its_own)), house)
    kind = stacked(kind, holding(own_catalogue(kind), scenario.catalogue))
    # One file plays under every system, so it may hold options that only other rules have.
    others = [*SYSTEMS.values(), *map(from_shelf, scenario.house_rules)]
    foreign = {plain(name) for rules in others for name in rules.declared}
    foreign -= {plain(name) for name in kind.declared}
    stored = {name: value for name, value in scenario.options.items() if plain(name) not in foreign}
    rules = _made(kind, stored | theirs | dict(options))
    for warning in in_force(rules).unused():
        warnings.warn(warning, stacklevel=3)
    return rules


def _made(kind: type[Rules], options: Mapping[str, object]) -> Rules:
    """The options of a house rule that this system passes over are passed over with it."""
    known = {plain(name) for name in kind.declared}
    idle = {plain(name) for one in parts_of(kind)[1] for name in one.declared} - known
    for name in (name for name in options if plain(name) not in known | idle):
        for rule in SHELF:
            if plain(name) in map(plain, options_of(from_shelf(rule))):
                raise InputError(f"{name} is an option of the house rule {rule}, which is not on.")
    return kind(**{name: value for name, value in options.items() if plain(name) not in idle})


def _read(given: RulesLike) -> RulesLike:
    if isinstance(given, os.PathLike) or (isinstance(given, str) and "." in given):
        with at(os.fspath(given)):
            return read_rules(read_text(given))[1]
    return given


def names_a_system(given: RulesLike) -> bool:
    return isinstance(given, str) and "." not in given


def catalogue_for(given: RulesLike, house_rules: HouseRulesLike) -> Catalogue:
    """What a scenario may name under these rules. It is needed before the scenario is read."""
    named = given is None or names_a_system(given)
    return _kind("roundless" if named else _read(given), "roundless", house_rules)[0].__known__


def _kind(given: Any, system: str, more: HouseRulesLike) -> tuple[type[Rules], dict[str, Any]]:
    """The class, and the options that any instance has changed."""
    house, options = read_house_rules(more)
    if is_house_rule(given):
        own, changed = read_house_rules(given)
        given, house, options = system, own + house, changed | options
    if isinstance(given, Rules):
        given, options = type(given), given.changed | options
    elif isinstance(given, str):
        given = SYSTEMS[match("rules", given, SYSTEMS)]
    elif not (isinstance(given, type) and issubclass(given, Rules)):
        raise InputError(f"{quoted(given)} is not a rule set, nor the name of one.")
    return stacked(given, house), options
