"""The intent that a player's form starts from, and what in it still needs his word."""

from collections.abc import Collection
from typing import NamedTuple

from rqnb.files.nodes import Answer, Node
from rqnb.model.errors import InputError
from rqnb.model.intent import Intent
from rqnb.play.answers import asked_at, intent_at, kits_answer
from rqnb.rules.rq3.in_force import in_force


class Preset(NamedTuple):
    intent: Intent
    before: Intent | None = None
    """His last intent, if this one is the kit's idea and must be held against it."""
    is_his_own: bool = False

    def is_unchosen(self, intent: Intent, named: Collection[str] = ()) -> bool:
        """Return whether `intent` has an action, weapon or target that only the kit has changed.

        `named` is what he has typed a word for: "do", "using" or "target".
        """
        if not self.before:
            return False
        if _means(intent) != _means(self.before):
            return _means(intent) == _means(self.intent) and not {"do", "using"} & set(named)
        is_new_target = set(intent.targets) != set(self.before.targets)
        return is_new_target and intent.targets == self.intent.targets and "target" not in named


def _means(intent: Intent) -> tuple[str, str | None]:
    return intent.do, intent.spell or intent.weapon


def suggested(node: Node, otherwise: str) -> Answer:
    """Return what the script or the tactics would say."""
    try:
        return kits_answer(node)
    except InputError:
        # A script that cannot be followed is reported when it is asked to answer.
        return Answer(Intent(otherwise), "tactics")


def preset_at(node: Node) -> Preset:
    """Return the script's intent, or else the blow that he last chose, or else the tactics'."""
    kits, last = suggested(node, "wait"), _last_intent(node)
    if kits.by == "script" or not last:
        return Preset(kits.value)
    before: Intent = last.value
    if last.by == "user" and in_force(node.game.rules).actions[before.do].strikes:
        again = _again(before, kits.value, node)
        if again:
            return Preset(again, before, is_his_own=True)
    return Preset(kits.value, before)


def _again(before: Intent, kits: Intent, node: Node) -> Intent | None:
    """Return the same blow if he can strike it: at the same foe, or failing that at another."""
    if _means(kits) == _means(before) and kits.targets == before.targets:
        return kits
    for targets in (before.targets, ()):
        try:
            return intent_at(node, Intent(before.do, targets, before.weapon), {})
        except InputError:
            continue
    return None


def _last_intent(node: Node) -> Answer | None:
    owner = asked_at(node).owner
    for one in node.back():
        asked = one.parent.prompt if one.parent and one.cause.answer else None
        if asked and (asked.owner, asked.purpose) == (owner, "intent"):
            return one.cause.answer
    return None
