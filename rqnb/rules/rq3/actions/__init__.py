"""The base game's actions. Each is of the kind that a house rule can add."""

from rqnb.rules.rq3.action import Action
from rqnb.rules.rq3.actions.attack import Attack, Shoot
from rqnb.rules.rq3.actions.cast import Cast
from rqnb.rules.rq3.actions.first_aid import FirstAid
from rqnb.rules.rq3.actions.move import Dismount, Go, KeepDistance, Mount
from rqnb.rules.rq3.actions.withdraw import Flee, Leave, Rejoin, Wait

PRINTED_ACTIONS: list[type[Action]] = [Attack, Shoot, Wait, Leave, Flee, Rejoin, FirstAid, Cast]
"""In the order of the menu."""
PRINTED_ACTIONS += [Go, KeepDistance, Dismount, Mount]
