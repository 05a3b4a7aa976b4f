"""The usual tactics for the Charge and Retreat phases: they carry out the round's intent."""

from rqnb.model.ground import REACH, SLACK
from rqnb.model.intent import Intent
from rqnb.model.state import Combatant
from rqnb.play.tactics.turn import Turn, going


def manoeuvre(turn: Turn) -> Intent:
    me = turn.me
    attacking = me.intent and me.intent.do == "attack"
    if turn.purpose == "move":
        return _close(turn) if attacking and turn.legal("charge") else Intent("hold")
    if going(me):
        return Intent("run" if turn.legal("run") else "retreat")
    return Intent("retreat" if attacking and _wheels(turn) else "hold")


def _close(turn: Turn) -> Intent:
    offer = turn.legal("charge")[0]
    target = turn.state.combatants[turn.best_target(offer.targets)]
    if turn.legal("delay") and _worth_waiting_for(turn, target, offer.metres):
        return Intent("delay")
    return Intent("charge", (target.id,))


def _worth_waiting_for(turn: Turn, target: Combatant, reach: float) -> bool:
    """A slower foe, now out of reach, who will walk into it but not as far as him."""
    rates, gap = turn.about["rates"], turn.me.distance_to(target) - REACH
    coming = target.intent and target.intent.do == "attack" and turn.state.pending("charge", target)
    stride = rates[target.id] * turn.about["terrain"]
    return bool(coming and rates[turn.me.id] > rates[target.id] and reach < gap <= reach + stride)


def _wheels(turn: Turn) -> bool:
    """A lancer caught at a standstill backs off, if he is fast enough to charge next round."""
    me, rates = turn.me, turn.about["rates"]
    near = [foe for foe in turn.foes if me.distance_to(foe) <= REACH + SLACK]
    lancer = me.sheet.mount and any(weapon.couched for weapon in me.weapons)
    lead = min((rates[me.id] - rates[foe.id] for foe in near), default=-1)
    return bool(lancer and near and lead >= turn.about["outpace_by"])
