"""Tactics: functions that make a combatant's decisions when nobody else does."""

from collections.abc import Iterable
from typing import Any

from rqnb.model.catalogue import catalogue
from rqnb.model.intent import Intent
from rqnb.model.menu import Offer
from rqnb.model.state import Combatant
from rqnb.play.tactics.footwork import manoeuvre
from rqnb.play.tactics.turn import Tactic, Turn, going

GRAVE_RISK = 1 / 3
"""A blow is worth luck when it would fell him in this share of hit locations."""


def sensible(turn: Turn) -> Any:
    """Fights with his best weapon, shoots at range, binds wounds when free, hoards his luck."""
    if turn.purpose in ("move", "retreat"):
        return manoeuvre(turn)
    if turn.purpose == "target" and not turn.about["optional"]:
        return turn.best_target([choice.value for choice in turn.choices])
    if turn.purpose == "intent":
        return _persist(turn) or _tend(turn) or _use_magic(turn) or _give_up(turn) or _fight(turn)
    if turn.purpose == "luck":
        return _save_himself(turn)
    return turn.choices[0].value


def stubborn(turn: Turn) -> Any:
    """Never leaves, flees or casts."""
    fighting = turn.purpose == "intent" and turn.me.status == "in"
    return _persist(turn) or _fight(turn) if fighting else None


def aiming(turn: Turn) -> Any:
    """Aims every blow at the head."""
    intent = sensible(turn)
    if turn.menu and intent.do in ("attack", "shoot") and turn.menu.offer_for(intent).aims:
        intent.aim = "head"
    return intent


def splitting(turn: Turn) -> Any:
    """Splits his attack among as many as he may."""
    intent = sensible(turn)
    if turn.menu and intent.do == "attack":
        offer = turn.menu.offer_for(intent)
        left = [id for id in offer.targets if id not in intent.targets]
        while len(intent.targets) < offer.most_targets:
            intent.targets += (turn.best_target(left),)
            left.remove(intent.targets[-1])
    return intent


def casting(turn: Turn) -> Any:
    """Casts spells for as long as he safely can, even at arm's length."""
    return _persist(turn) or _use_magic(turn, eager=True) if turn.purpose == "intent" else None


def passive(turn: Turn) -> Any:
    """Only defends."""
    return Intent("wait") if turn.purpose == "intent" else None


def evasive(turn: Turn) -> Any:
    """Under phase rounds, keeps his distance with his free move, and backs out of any melee."""
    if turn.purpose == "move" and (offers := turn.legal("keep distance")):
        metres = min(turn.about["free"], offers[0].metres)
        return Intent("keep distance", (turn.best_target(offers[0].targets),), metres=metres)
    return (
        Intent("retreat")
        if turn.purpose == "retreat" and turn.engaged and not going(turn.me)
        else None
    )


TACTICS: dict[str, Tactic] = {
    tactic.__name__: tactic
    for tactic in (sensible, stubborn, aiming, splitting, casting, evasive, passive)
}


def _save_himself(turn: Turn) -> int:
    """The fewest points that take a blow out of the grave class, or failing that lessen it most."""
    if turn.about.get("on") not in ("parry", "dodge"):
        return 0
    choices = turn.choices
    best = min(choices, key=lambda one: one.risk if one.risk >= GRAVE_RISK else 0)
    return int(best.value)


def _bleeding(who: Combatant) -> bool:
    return "flowing" in who.bleeding.values()


def _persist(turn: Turn) -> Intent | None:
    """Where there are rounds he is asked again each time, but waiting and fleeing go on."""
    intent = turn.me.intent
    if not intent or intent.until_foe:
        return None
    lasting = intent.do == "wait" or (going(turn.me) and turn.me.status == "in")
    if not (lasting and turn.menu and turn.legal(intent.do)):
        return None
    means = intent.defend_with if intent.defend_with in turn.menu.defences else None
    return Intent(intent.do, defend_with=means, defend_against=intent.defend_against)


def _tend(turn: Turn) -> Intent | None:
    me, state = turn.me, turn.state
    if me.status == "in":
        # Were the last of a side to leave, the fight would be lost.
        free = me.bleeding and _bleeding(me) and not state.threats_to(me)
        if free and turn.legal("first aid") and not all(map(going, state.friends(me))):
            return Intent("first aid", (me.id,))
        return None
    patients = [me, *state.combatants.values()] if state.playing_on else [me]
    for offer in turn.legal("first aid"):
        for one in patients:
            if one.side == me.side and _bleeding(one) and one.id in offer.targets:
                return Intent("first aid", (one.id,))
    return Intent("rejoin" if turn.legal("rejoin") else "wait")


def _give_up(turn: Turn) -> Intent | None:
    """With his weapon arm gone and only his feet left, he runs if he can."""
    me = turn.me
    if not me.crippled or not me.sheet.weapons:
        return None
    parts = {me.body.locations[name].part for name in me.crippled}
    armed = [one for one in (*turn.legal("attack"), *turn.legal("shoot")) if one.using != "kick"]
    if parts == {"arm"} and not armed and turn.foes and turn.legal("flee"):
        return Intent("flee")
    return None


def _fight(turn: Turn) -> Intent:
    blows, shots = turn.legal("attack"), turn.legal("shoot")
    if shots and (not blows or blows[0].using == "kick" or not turn.engaged):
        return Intent("shoot", (turn.best_target(shots[0].targets),), shots[0].using)
    if blows:
        if turn.me.sheet.mount:
            # A lance for the charge, and anything else at a standstill.
            lances = [weapon.name for weapon in turn.me.weapons if weapon.couched]
            blows.sort(key=lambda one: (one.using == "kick", (one.using in lances) == turn.engaged))
        return Intent("attack", (turn.best_target(blows[0].targets),), blows[0].using)
    return Intent("wait", until_foe=True)


def _use_magic(turn: Turn, eager: bool = False) -> Intent | None:
    """Heal the crippled; and with time to spare, or no weapon, prepare or strike by magic."""
    me = turn.me
    if not me.sheet.spells:
        return None
    armed = any(one.using != "kick" for one in (*turn.legal("attack"), *turn.legal("shoot")))
    at_leisure = eager or not armed or not turn.engaged
    for offer in sorted(turn.legal("cast"), key=lambda one: one.using != "heal"):
        spell = catalogue("spells")[str(offer.using)]
        # His last magic point would leave him unconscious.
        points = max((cost for cost in offer.points if cost < me.magic_points), default=0)
        targets = list(_worth_casting_on(turn, offer, spell, at_leisure, eager or not armed))
        if points and targets:
            target = turn.best_target(targets) if spell["on"] == "foe" else targets[0]
            return Intent("cast", (target,), spell=offer.using, points=points)
    return None


def _worth_casting_on(
    turn: Turn, offer: Offer, spell: dict[str, Any], at_leisure: bool, keen: bool
) -> Iterable[str]:
    me = turn.me
    others = [turn.state.combatants[id] for id in offer.targets if id != me.id]
    if "heals" in spell:
        patients = [me, *others] if at_leisure else [me]
        return (one.id for one in patients if one.crippled)
    if spell["on"] == "foe":
        wanted = keen or (at_leisure and not turn.legal("shoot"))
        return (one.id for one in others if wanted and offer.using not in one.effects)
    return [me.id] if at_leisure and offer.using not in me.effects else []
