"""Turning what a rule records into an event of JSON values."""

import math
from collections.abc import Mapping
from typing import Any

from rqnb.model.agenda import Pending, PlannedAction
from rqnb.model.blow import Blow
from rqnb.model.character import Weapon
from rqnb.model.intent import Intent
from rqnb.model.state import Combatant, State
from rqnb.model.terms import Chance, Level
from rqnb.rules.rq3.clock import Clock


def flattened(fields: Mapping[str, Any], state: State, clock: Clock) -> dict[str, Any]:
    """The fields as JSON values, with the rules' own objects spread over plain keys."""
    flat: dict[str, Any] = {}
    for key, value in fields.items():
        if isinstance(value, Combatant):
            flat |= {key: value.name, key + "_id": value.id}
        elif isinstance(value, Chance):
            flat |= {"skill": value.value, "skill_terms": value.terms, "divisors": value.divisors}
        elif isinstance(value, Pending):
            flat |= {"action": value.kind, "due": value.due, "terms": value.terms}
            if isinstance(plan := value.task, PlannedAction):
                if plan.target:
                    flat |= {"target": state.combatants[plan.target].name, "target_id": plan.target}
                flat |= {key: one for key, one in (("using", plan.using), ("aim", plan.aim)) if one}
            flat |= clock.place_words(state, value)
        elif isinstance(value, Intent):
            names = [state.combatants[id].name for id in value.targets]
            flat |= value.stated() | {"targets": names, "target_ids": value.targets}
        elif isinstance(value, Blow):
            if value.wounds:
                flat |= {"location": value.location, "damage": value.damage}
        else:
            flat[key] = value
    return {key: plain_value(value) for key, value in flat.items()}


def plain_value(value: object) -> Any:
    if isinstance(value, Combatant | Weapon):
        return value.name
    if isinstance(value, Mapping):
        return {str(key): plain_value(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain_value(item) for item in value]
    if isinstance(value, Level) or (isinstance(value, float) and not math.isfinite(value)):
        return str(value)
    return value if value is None or isinstance(value, str | int | float) else str(value)
