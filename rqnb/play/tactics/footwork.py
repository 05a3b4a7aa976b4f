"""The usual tactics for the Charge and Retreat phases: they carry out the round's intent."""

from rqnb.model.ground import REACH
from rqnb.model.intent import Intent
from rqnb.model.menu import Offer
from rqnb.model.state import Combatant
from rqnb.rules.newton.movement import Movement, outpaces
from rqnb.rules.rq3.turn import Turn


def movement_of(turn: Turn) -> Movement:
    assert isinstance(turn.in_force.rules, Movement)
    return turn.in_force.rules


def manoeuvre(turn: Turn) -> Intent:
    me = turn.me
    if turn.purpose == "move":
        offer = _means_to_strike(turn, me) and turn.first("charge")
        return _close(turn, offer) if offer else Intent("hold")
    if turn.going(me):
        return Intent("run" if turn.first("run") else "retreat")
    return Intent("retreat" if _wheels(turn) else "hold")


def _means_to_strike(turn: Turn, who: Combatant) -> bool:
    return bool(who.intent and turn.in_force.actions[who.intent.do].timing == "blow")


def _close(turn: Turn, offer: Offer) -> Intent:
    target = turn.state.combatants[turn.best_target(offer.targets)]
    if turn.first("delay") and _worth_waiting_for(turn, target, offer.metres):
        return Intent("delay")
    return Intent("charge", (target.id,))


def _worth_waiting_for(turn: Turn, target: Combatant, reach: float) -> bool:
    """A slower foe, now out of reach, who will walk into it but not as far as him."""
    if not (_means_to_strike(turn, target) and turn.state.pending("charge", target)):
        return False
    rules, gap = movement_of(turn), turn.me.distance_to(target) - REACH
    rate = rules.move_rate(target)
    return rules.move_rate(turn.me) > rate and reach < gap <= reach + rate * rules.terrain


def _wheels(turn: Turn) -> bool:
    """A lancer caught at a standstill backs off, if he is fast enough to charge next round."""
    me = turn.me
    lancer = me.sheet.mount and any(weapon.couched for weapon in me.weapons)
    near = turn.state.engaged_with(me) if lancer and _means_to_strike(turn, me) else []
    return bool(near) and outpaces(movement_of(turn), me, near)
