"""Choosing the rules: by name, class or example, or from a file of house rules."""

import os
from collections.abc import Mapping
from typing import Any

import tomli_w

from rqnb.files.forms import Form, Name, Title, Whole, line_of_text
from rqnb.files.scenario import FORMAT, check_format, parse_toml
from rqnb.files.text import PathLike, read_text, write_safely
from rqnb.model.errors import InputError, at, quoted
from rqnb.model.names import match, plain
from rqnb.model.scenario import Scenario
from rqnb.rules.combat import Rules
from rqnb.rules.systems import SYSTEMS, house_rule_of

RulesLike = PathLike | type[Rules] | Rules | None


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


def rules_for(scenario: Scenario, given: RulesLike, options: Mapping[str, object]) -> Rules:
    """The scenario's rules or those given, with its options, then theirs, then `options`."""
    if isinstance(given, os.PathLike) or (isinstance(given, str) and "." in given):
        with at(os.fspath(given)):
            given = read_rules(read_text(given))[1]
    if isinstance(given, Rules):
        kind, options = type(given), {**given.changed, **options}
    elif given is None or isinstance(given, str):
        kind = SYSTEMS[match("rules", given or scenario.rules, SYSTEMS)]
    elif isinstance(given, type) and issubclass(given, Rules):
        kind = given
    else:
        raise InputError(f"{quoted(given)} is not a rule set, nor the name of one.")
    # One file plays under every system, so it may hold options that only another one has.
    foreign = {plain(name) for rules in SYSTEMS.values() for name in rules.declared}
    foreign -= {plain(name) for name in kind.declared}
    stored = {name: value for name, value in scenario.options.items() if plain(name) not in foreign}
    return kind(**stored | dict(options))
