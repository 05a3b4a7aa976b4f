"""Checking an answer against a prompt, wording those given, and dice that are typed ahead."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from rqnb.files.nodes import Answer, Node
from rqnb.model.dice import dice
from rqnb.model.errors import InputError, at, listed
from rqnb.model.intent import Intent
from rqnb.model.prompt import NO_WOUND, SET_UP, Prompt
from rqnb.play.autoplayer import Autoplayer
from rqnb.play.pending import state_to_come
from rqnb.play.text.phrases import Phrases, change_words
from rqnb.rules.newton.movement import Movement
from rqnb.rules.rq3.table import PLAYED_BY


def require_rules(node: Node) -> None:
    if missing := node.game.missing_rule:
        raise InputError(
            f"this fight was played under the house rule {missing}, which is not "
            "loaded, so it can only be read. To play on, pass its class to open_fight."
        )


def require_playable(node: Node) -> None:
    require_rules(node)
    if node.prompt and node.prompt.purpose == SET_UP:
        raise InputError(node.prompt.text)


def asked_at(node: Node) -> Prompt:
    require_playable(node)
    if not node.prompt:
        raise InputError("the fight is over. Undo, restart, or play on with gm(play_on=True).")
    return node.prompt


def free_move_at(node: Node) -> float:
    """Return how far the one who is asked to move can go without it taking an action."""
    rules = node.game.rules
    assert isinstance(rules, Movement)
    return rules.free_move(node.state.combatants[str(asked_at(node).owner)])


def autoplayer_at(node: Node) -> Autoplayer:
    game = node.game
    return Autoplayer(game.rules, game.header.seed, game.header.number, game.tactics)


def intent_at(node: Node, do: object, details: dict[str, object]) -> Intent:
    prompt = asked_at(node)
    if not prompt.menu:
        raise InputError(f"no intent is being asked for. {prompt.text}")
    given = {"do": do, **details} if details and do else details or do
    intent: Intent = autoplayer_at(node).accept(prompt, given, node.state)
    return intent


def users_answer(node: Node, value: object) -> Answer:
    """One that agrees with the script leaves the fight on its script."""
    prompt, state, autoplayer = asked_at(node), node.state, autoplayer_at(node)
    accepted = autoplayer.accept(prompt, value, state)
    try:
        scripted = autoplayer.scripted(prompt, state)
    except InputError:
        scripted = None
    return scripted if scripted and scripted.value == accepted else Answer(accepted, "user")


def kits_answer(node: Node) -> Answer:
    """The script's, or else that of the dice or the tactics."""
    prompt = asked_at(node)
    if prompt.purpose == PLAYED_BY:
        return Answer(_kit_plays(node, str(prompt.owner)), "tactics")
    with at(node.game.scenario.source):
        return autoplayer_at(node).answer(prompt, node.state)


def _kit_plays(node: Node, id: str) -> bool:
    """As `Table.kit_plays` promises. So a fight that is only run agrees with its simulation."""
    if kits := [one for one in node.state.combatants if node.answers_for(one) == "kit"]:
        return id in kits
    return not any(
        (one.by, one.question.owner, one.question.purpose) == ("user", id, "intent")
        for one in answers_back(node)
    )


def is_unattended(node: Node) -> bool:
    """Whether the kit answers the question without stopping for anyone."""
    prompt = node.prompt
    if not (prompt and prompt.owner):
        return False
    answers = node.answers_for(prompt.owner)
    if prompt.purpose == "resolved":
        # The table must get its pause. After a spell, a player's next intent is pause enough.
        return prompt.routine and answers != "kit"
    return prompt.routine or answers == "kit" or (answers == "kit rolls" and bool(prompt.dice))


class Answered(NamedTuple):
    """One answer in the history. `by` is "user", "script", "dice" or "tactics"."""

    number: int
    question: Prompt
    value: Any
    by: str
    said: str

    def __repr__(self) -> str:
        return f"{self.number}. {self.question.text} → {self.said}"


def answered(node: Node) -> Answered | None:
    """The answer that led to this moment, if it was one."""
    answer, before = node.cause.answer, node.parent
    if not (answer and before and before.prompt):
        return None
    said = str(answer.value)
    if "locations" in before.prompt.about and answer.value == NO_WOUND:
        said = "no wound"
    if before.prompt.purpose == PLAYED_BY:
        said = "the kit" if answer.value else "a player"
    if isinstance(answer.value, Intent):
        owner = before.state.combatants[str(before.prompt.owner)]
        said = Phrases(before.state, node.game.rules).intent(answer.value, owner)
    return Answered(node.answered, before.prompt, answer.value, answer.by, said)


def answers_back(node: Node) -> Iterator[Answered]:
    return filter(None, map(answered, node.back()))


def told(node: Node) -> str:
    """What led to this moment, in a line."""
    cause = node.cause
    if one := answered(node):
        return f"{one.question.text} → {one.said}"
    if cause.change:
        return f"GM: {change_words(cause.change, state_to_come(node))}"
    if cause.game:
        return "With " + (", ".join(one.name for one in cause.game.scenario.characters) or "nobody")
    if cause.is_aside and not cause.waiting:
        return "Advancement" if cause.answering is None else "A change of who answers"
    return "Going on"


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
