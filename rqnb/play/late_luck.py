"""Luck that does not stop the table: play goes on as if none were spent, and the offer stands."""

from typing import NamedTuple

from rqnb.files.nodes import Answer, Cause, Node
from rqnb.model.prompt import Prompt
from rqnb.play.playing import Play

_PASSED = Answer(0, "user", automatic=True)


class LuckOffer(NamedTuple):
    """To take it is to correct the answer with this number."""

    number: int
    prompt: Prompt


def pass_over_luck(play: Play) -> None:
    """A script's luck is part of its story, so that still stops."""
    while (asked := play.at.prompt) and asked.purpose == "luck" and asked.scripted is None:
        play.go(Cause(_PASSED))


def luck_on_offer(node: Node) -> list[LuckOffer]:
    """What has been passed over since the user last did anything, the latest first."""
    offers: dict[object, LuckOffer] = {}
    for one in node.back():
        if not (one.cause.automatic or one.cause.is_aside):
            break
        if not (one.parent and (asked := one.parent.prompt) and asked.purpose == "luck"):
            continue
        if one.cause.answer == _PASSED:
            # He is asked again about a roll after his foe spends, and only that asking stands.
            roll = asked.owner, asked.about.get("on"), id(one.parent.step.start)
            offers.setdefault(roll, LuckOffer(one.answered, asked))
        elif one.cause.answer and one.cause.answer.by == "user":
            break
    return list(offers.values())
