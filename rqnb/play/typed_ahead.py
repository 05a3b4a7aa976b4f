"""Dice that are typed with an answer, before they are asked for: a whole blow in one entry."""

import re
from typing import Any

from rqnb.files.nodes import Node
from rqnb.model.dice import dice
from rqnb.model.errors import InputError, at, listed
from rqnb.model.prompt import Prompt

WITH_ATTACK = ("location", "damage", "bonus")


def split_entry(prompt: Prompt, value: object) -> tuple[object, dict[str, object]]:
    """From "41 17 6 2", the attack roll and the rest by purpose."""
    if prompt.purpose != "attack" or not isinstance(value, str):
        return value, {}
    roll, *others = re.split(r"[\s,;]+(?!%)", value.strip())
    if len(others) > len(WITH_ATTACK):
        raise InputError(f"give at most four numbers: attack, {listed(WITH_ATTACK)}.")
    return roll, dict(zip(WITH_ATTACK, others, strict=False))


def checked_ahead(prompt: Prompt, rolls: dict[str, Any]) -> dict[str, Any]:
    """Refuse a number that its dice cannot show now, and not when its turn comes."""
    to_come, checked = prompt.about.get("to_come", {}), {}
    for purpose, typed in rolls.items():
        with at(purpose):
            checked[purpose] = (
                dice(to_come[purpose]).accept(typed) if purpose in to_come else str(typed)
            )
    return checked


def whole_blow_hint(prompt: Prompt) -> str:
    to_come = {"location": "1D20"} | prompt.about.get("to_come", {})
    named = [f"{purpose} ({to_come[purpose]})" for purpose in WITH_ATTACK if purpose in to_come]
    hint = f"You may type it all at once, with spaces between: attack (1D100), {', '.join(named)}."
    if added := dice(to_come.get("damage", "0")).constant:
        hint += f" Include the {added:+} in the damage."
    return hint


def typed_for(node: Node) -> object | None:
    """What was typed earlier in this action for the question that is now asked."""
    entry = entry_for(node)
    return (entry.cause.ahead or {})[node.prompt.purpose] if entry and node.prompt else None


def entry_for(node: Node) -> Node | None:
    """The answer with which that was typed."""
    prompt, passed = node.prompt, set[str]()
    if not (prompt and prompt.dice):
        return None
    for one in node.back():
        asked = one.parent and one.parent.prompt
        if not (one.cause.answer and asked):
            continue
        if asked.key not in node.step.answers:
            return None
        if asked.owner != prompt.owner:
            continue
        # Each is good once, and for that blow alone: an impale's second die is asked for.
        rolls = one.cause.ahead or {}
        if prompt.purpose in rolls and not passed & {prompt.purpose, asked.purpose}:
            return one
        passed.add(asked.purpose)
    return None


def still_ahead(node: Node) -> dict[str, Any]:
    """The dice typed with the attack under way that have not been asked for yet."""
    asked_since: set[str] = set()
    for one in node.back():
        if asked := one.cause.answer and one.parent and one.parent.prompt:
            if asked.key not in node.step.answers:
                break
            if asked.purpose == "attack" and not asked_since & set(WITH_ATTACK):
                return one.cause.ahead or {}
            asked_since.add(asked.purpose)
    return {}
