"""The answers to a decision that are worth weighing."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, islice
from typing import Any

from rqnb.files.nodes import Node
from rqnb.model.errors import InputError
from rqnb.model.intent import Intent
from rqnb.model.menu import Menu, Offer
from rqnb.model.state import State
from rqnb.play.answers import asked_at, autoplayer_at
from rqnb.play.text.phrases import Phrases

MOST = 60
NEAREST = 8
"""In a crowd, so many targets are tried."""
MOST_SPLITS = 6


def candidates(node: Node) -> list[tuple[Any, str]]:
    """Each answer with its words, starting with what the kit's tactics would do."""
    prompt, state, autoplayer = asked_at(node), node.state, autoplayer_at(node)
    usual = autoplayer.unscripted(prompt, state).value
    if not prompt.menu:
        choices = sorted(prompt.choices, key=lambda choice: choice.value != usual)
        return [(choice.value, choice.text) for choice in choices]
    who, found = state.combatants[str(prompt.owner)], [usual]
    for intent in _intents(prompt.menu, usual, state, who.id):
        with suppress(InputError):
            if (whole := autoplayer.accept(prompt, intent, state)) not in found:
                found.append(whole)
    words = Phrases(state, node.game.rules)
    worded = {words.intent(one, who): one for one in reversed(found[:MOST])}
    return [(intent, text) for text, intent in reversed(worded.items())]


def _intents(menu: Menu, usual: Intent, state: State, me: str) -> Iterator[Intent]:
    """The plain ones come first, since a crowd has more than can be tried."""
    who, offers = state.combatants[me], [one for one in menu.legal() if one.do != "go"]

    def targets_of(offer: Offer) -> list[str]:
        def remoteness(id: str) -> tuple[bool, float]:
            return id not in usual.targets, who.distance_to(state.combatants[id])

        return sorted(offer.targets, key=remoteness)[:NEAREST]

    # A second weapon is tried on the likeliest target alone.
    best = [offer for offer in offers if offer.do == "cast" or offer is menu.legal(offer.do)[0]]
    for offer in offers:
        if not offer.most_targets:
            yield _taking(offer, ())
        for target in targets_of(offer)[: NEAREST if offer in best else 1]:
            yield _taking(offer, (target,))
    for offer in best:
        for points in offer.points[:-1]:
            yield _taking(offer, tuple(targets_of(offer)[:1]), points=points)
        for many in range(2, offer.most_targets + 1):
            for among in islice(combinations(targets_of(offer), many), MOST_SPLITS):
                yield _taking(offer, among)
    for offer in (one for one in best if one.aims):
        for target in targets_of(offer):
            for location in state.combatants[target].location_hp:
                yield _taking(offer, (target,), aim=location)


def _taking(offer: Offer, targets: tuple[str, ...], **more: Any) -> Intent:
    means: dict[str, Any] = {"spell" if offer.do == "cast" else "weapon": offer.using}
    return Intent(offer.do, targets, **means, **more)
