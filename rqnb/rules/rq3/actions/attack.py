"""A blow with a melee weapon."""

from rqnb.engine.action import Action
from rqnb.engine.turn import Turn
from rqnb.model.intent import Intent


class Attack(Action):
    aims = splits = True
    urgency = 30

    def wanted(self, turn: Turn) -> Intent | None:
        offer = turn.first(self.do)
        if offer and turn.me.sheet.mount:
            # A lance for the charge, and anything else at a standstill.
            lances = [weapon.name for weapon in turn.me.weapons if weapon.couched]
            offer = min(
                turn.legal(self.do),
                key=lambda one: (one.using == "kick", (one.using in lances) == turn.engaged),
            )
        return turn.intent(offer) if offer else None

    @classmethod
    def noun(cls, target: str, using: str | None, aim: str | None) -> str:
        return f"blow at {target}" + (f"'s {aim}" if aim else "")

    @classmethod
    def verb(cls, targets: str, intent: Intent) -> str:
        text = "split an attack between" if len(intent.targets) > 1 else "attack"
        return f"{text} {targets}{cls._means(intent)}"
