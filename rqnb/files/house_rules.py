"""Choosing the rules: by name, class or example, or from a file of house rules."""

import os
import warnings
from collections.abc import Mapping
from typing import Any

import tomli_w

from rqnb.files.forms import Form, Name, Title, Whole, line_of_text
from rqnb.files.scenario import FORMAT, check_format, parse_toml
from rqnb.files.text import PathLike, read_text, write_safely
from rqnb.model.catalogue import Catalogue
from rqnb.model.errors import InputError, at, quoted
from rqnb.model.names import match, plain
from rqnb.model.scenario import Scenario
from rqnb.rules.rq3.game import HouseRule
from rqnb.rules.rq3.in_force import in_force
from rqnb.rules.stacking import HouseRulesLike, is_house_rule, read_house_rules, stacked
from rqnb.rules.systems import SYSTEMS, Rules, house_rule_of

RulesLike = PathLike | type[HouseRule] | HouseRule | None


class RulesForm(Form):
    format: Whole = FORMAT
    title: Title = None
    rules: Name = "roundless"
    options: dict[str, Any] = {}


def read_rules(text: str) -> tuple[str, Rules]:
    """The title and the rules in a file of house rules."""
    table = parse_toml(text)
    if not table:
        raise InputError("it is empty.")
    check_format(table)
    form = RulesForm.read(table)
    return form.title or "", SYSTEMS[match("rules", form.rules, SYSTEMS)](**form.options)


def rules_text(rules: Rules, title: str) -> str:
    if name := house_rule_of(rules):
        raise InputError(
            f"{name} is written in Python, so share its cell. A file holds only options."
        )
    with at("title"):
        table = {"format": FORMAT, "title": line_of_text(title), "rules": rules.system}
    return tomli_w.dumps(table | {"options": rules.changed})


def save_rules(rules: Rules, path: PathLike, title: str = "House rules") -> None:
    """Write a named set of options, which `rules=path` and `--rules FILE` read."""
    write_safely(path, rules_text(rules, title))


def rules_for(
    scenario: Scenario,
    given: RulesLike,
    options: Mapping[str, object],
    house_rules: HouseRulesLike = None,
) -> Rules:
    """The scenario's rules or those given, with its options, then theirs, then `options`."""
    if isinstance(given, os.PathLike) or (isinstance(given, str) and "." in given):
        with at(os.fspath(given)):
            given = read_rules(read_text(given))[1]
    kind, theirs = _kind(given or scenario.rules, scenario.rules, house_rules)
    options = {**theirs, **options}
    # One file plays under every system, so it may hold options that only another one has.
    foreign = {plain(name) for rules in SYSTEMS.values() for name in rules.declared}
    foreign -= {plain(name) for name in kind.declared}
    stored = {name: value for name, value in scenario.options.items() if plain(name) not in foreign}
    rules = kind(**stored | dict(options))
    for warning in in_force(rules).unused():
        warnings.warn(warning, stacklevel=3)
    return rules


def catalogue_for(given: RulesLike, house_rules: HouseRulesLike) -> Catalogue:
    """What a scenario may name under these rules. It is needed before the scenario is read."""
    named = given is None or isinstance(given, str | os.PathLike)
    return _kind("roundless" if named else given, "roundless", house_rules)[0].__known__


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
