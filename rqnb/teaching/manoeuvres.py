"""What each of a rider's manoeuvres is worth: the same fights without it, and with it."""

from typing import Any

from rqnb.model.ground import REACH
from rqnb.model.intent import Intent
from rqnb.model.names import match
from rqnb.play.tactics import sensible
from rqnb.rules.rq3.action import Deed
from rqnb.rules.rq3.game import HouseRule
from rqnb.rules.rq3.riding import is_a_charge
from rqnb.rules.rq3.table import Table
from rqnb.rules.rq3.turn import Tactic, Turn
from rqnb.studies.comparisons import Comparison
from rqnb.studies.studies import compare


def manoeuvring(turn: Turn) -> Any:
    """Have a rider retreat from any melee, and ride off if he is too near to charge."""
    me = turn.me
    if me.riding and turn.purpose == "retreat" and turn.engaged and not turn.going(me):
        return Intent("retreat")
    if me.riding and turn.purpose == "move" and turn.first("keep distance"):
        foe = min(turn.foes, key=me.distance_to)
        if not is_a_charge(me, me.distance_to(foe) - REACH):
            return Intent("keep distance", (foe.id,))
    return sensible(turn)


def never_delaying(turn: Turn) -> Any:
    """Manoeuvre, but have a rider charge at once where he would have delayed."""
    move = manoeuvring(turn)
    return Intent("charge") if turn.me.riding and move == Intent("delay") else move


def never_retreating(turn: Turn) -> Any:
    """Manoeuvre, but have a rider stand his ground where he would have retreated."""
    move = manoeuvring(turn)
    return Intent("hold") if turn.me.riding and move == Intent("retreat") else move


class NoOverrun(HouseRule):
    """A rider who has charged stops dead beside his foe."""

    def after_action(self, table: Table, deed: Deed) -> None:
        deed.who.met = False


MANOEUVRES: dict[str, tuple[Tactic, list[type[HouseRule]], dict[str, Any]]] = {
    "delaying": (never_delaying, [], {"tactics": manoeuvring}),
    # A retreat would make up for most of a lost overrun, so here there is none either way.
    "overrunning": (never_retreating, [NoOverrun], {"house_rules": []}),
    "retreating": (never_retreating, [], {"tactics": manoeuvring}),
}
"""For each: the tactics and the house rules that do without it, and the change that brings it."""


def what_pays(manoeuvre: str, fights: int | None = None, seed: int | None = None) -> Comparison:
    """Play `cavalry` without and with the riders' "delaying", "overrunning" or "retreating".

    `fights` and `seed` are as for `compare`.
    """
    tactics, rules, change = MANOEUVRES[match("manoeuvre", manoeuvre, MANOEUVRES)]
    return compare("cavalry", change, fights, seed=seed, house_rules=rules, tactics=tactics)
