"""A blow with a melee weapon, and a shot or a throw. Each clock sees to the loading."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from rqnb.model.ground import REACH
from rqnb.model.intent import Intent
from rqnb.model.menu import Offer
from rqnb.model.state import Combatant, State
from rqnb.rules.rq3 import several_attacks
from rqnb.rules.rq3.action import Action
from rqnb.rules.rq3.riding import is_a_charge

if TYPE_CHECKING:
    from rqnb.rules.rq3.turn import Turn


class Attack(Action):
    """A melee blow, or a creature's several attacks in turn."""

    aims = splits = True
    urgency = 30

    def offers(self, state: State, who: Combatant) -> Iterable[Offer]:
        singly = Action.offers(self, state, who)
        if not who.sheet.attacks:
            return singly
        return several_attacks.offered(self.rules, state, who, list(singly))

    def wanted(self, turn: Turn) -> Intent | None:
        offer = turn.first(self.do)
        if offer and turn.me.riding:
            # A lance for the charge, and anything else with no room for one.
            gap = min(map(turn.me.distance_to, turn.foes)) - REACH
            has_room = is_a_charge(turn.me, gap)
            lances = [weapon.name for weapon in turn.me.weapons if weapon.couched]
            offer = min(
                turn.legal(self.do),
                key=lambda one: (one.using == "kick", (one.using in lances) != has_room),
            )
        return turn.intent(offer) if offer else None

    @classmethod
    def noun(cls, target: str, using: str | None, aim: str | None) -> str:
        return f"blow at {target}" + (f"'s {aim}" if aim else "")

    @classmethod
    def verb(cls, targets: str, intent: Intent) -> str:
        text = "split an attack between" if len(intent.targets) > 1 and intent.weapon else "attack"
        return f"{text} {targets}{cls._means(intent)}"


class Shoot(Action):
    """A shot or a throw."""

    timing = "shot"
    step = "fire"
    aims = True
    urgency = 40

    def wanted(self, turn: Turn) -> bool:
        """Shoot at range, or when he has nothing but his feet to fight with."""
        if not turn.first(self.do):
            return False
        blow = turn.first("attack")
        return not blow or blow.using == "kick" or not turn.engaged

    @classmethod
    def noun(cls, target: str, using: str | None, aim: str | None) -> str:
        return f"shot at {target}" + (f"'s {aim}" if aim else "")

    @classmethod
    def verb(cls, targets: str, intent: Intent) -> str:
        return f"shoot at {targets}{cls._means(intent)}"
