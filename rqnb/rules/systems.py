"""Choosing a rule set by name, class or example."""

from collections.abc import Mapping

from rqnb.model.errors import InputError, quoted
from rqnb.model.names import match, plain
from rqnb.model.scenario import Scenario
from rqnb.rules.classic import Classic
from rqnb.rules.combat import Rules
from rqnb.rules.phases import Phases
from rqnb.rules.roundless import Roundless

SYSTEMS: dict[str, type[Rules]] = {rules.system: rules for rules in (Roundless, Phases, Classic)}

RulesLike = str | type[Rules] | Rules | None


def rules_for(scenario: Scenario, given: RulesLike, options: Mapping[str, object]) -> Rules:
    """The scenario's rules or those given, with its options, then theirs, then `options`."""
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


def house_rule_of(rules: Rules) -> str | None:
    """The name of its class, unless that is one of the kit's own."""
    return None if type(rules) in SYSTEMS.values() else type(rules).__name__
