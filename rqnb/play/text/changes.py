"""A change by the GM in a few words, for when it has not happened yet."""

from typing import Any

from rqnb.model.errors import listed
from rqnb.model.state import State

_WORDS = {
    "edit": "a new sheet",
    "ask": "a new intent",
    "intent": "a new intent",
    "first": "goes first",
    "remove": "is removed",
    "bring_back": "is brought back",
    "penalty": "a penalty of {}",
    "start": "{} starts",
    "end": "{} ends",
    "clear": "{} ends",
    "damage": "{} damage",
    "heal": "{} healed",
    "spend_luck": "{} luck spent",
    "note": "the note “{}”",
    "stop": "the fight stops",
    "play_on": "the fight goes on",
}


def change_words(change: dict[str, Any], state: State) -> str:
    if "join" in change:
        return f"{listed(sheet['name'] for sheet in change['join'])} to join"
    parts = [words.format(change[key]) for key, words in _WORDS.items() if key in change]
    if "bleed" in change:
        parts.append("bleeding starts" if change["bleed"] else "bleeding stops")
    who = f"{state.label(change['who'])}, " if change.get("who") in state.combatants else ""
    return who + listed(parts) + (f" ({change['location']})" if "location" in change else "")
