"""The three ways of keeping time, by name."""

from rqnb.rules.classic import Classic
from rqnb.rules.combat import Rules
from rqnb.rules.phases import Phases
from rqnb.rules.roundless import Roundless

SYSTEMS: dict[str, type[Rules]] = {rules.system: rules for rules in (Roundless, Phases, Classic)}


def house_rule_of(rules: Rules) -> str | None:
    """The name of its class, unless that is one of the kit's own."""
    return None if type(rules) in SYSTEMS.values() else type(rules).__name__
