"""A shot or a throw. Each way of keeping time sees to the loading."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rqnb.model.intent import Intent
from rqnb.rules.rq3.action import Action

if TYPE_CHECKING:
    from rqnb.rules.rq3.turn import Turn


class Shoot(Action):
    timing = "shot"
    step = "fire"
    aims = True
    urgency = 40

    def wanted(self, turn: Turn) -> bool:
        """At range, or with nothing but his feet to fight with."""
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
