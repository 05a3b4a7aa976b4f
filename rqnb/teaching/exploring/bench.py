"""Two fighters at a table where the dice are set by hand, so that one rule can be tried alone."""

from collections.abc import Mapping, Sequence
from typing import Any

from rqnb.engine.sources import Fixed
from rqnb.model.blow import Blow
from rqnb.model.dice import Dice
from rqnb.model.state import State
from rqnb.play.fight import Fight
from rqnb.rules.rq3.table import Table
from rqnb.rules.systems import Rules

FIGHTER, FOE = "Fighter", "Foe"
ORDINARY = {"str": 13, "con": 13, "siz": 13, "dex": 13, "luck": 0, "enc": 0}
Sheet = Mapping[str, Any]


def sparring(
    rules: Rules, fighter: Sheet, foe: Sheet | None = None, foes: Sequence[str] = (FOE,)
) -> Fight:
    """Ordinary people, but for these keys. The foes only wait."""
    waiting = {"side": "theirs", "tactics": "passive", **ORDINARY, **(foe or {})}
    everyone = [{"name": FIGHTER, "side": "ours", **ORDINARY, **fighter}]
    everyone += [{"name": name, **waiting} for name in foes]
    return Fight({"combatant": everyone}, rules=rules, seed=0)


def armed(weapon: str, skill: int) -> dict[str, Any]:
    return {"weapons": [{"name": weapon, "attack": skill}]}


def face_of(dice: Dice, wanted: int | None) -> int:
    """The nearest that they can show. Those that no knob sets, a house rule's, fall midway."""
    if wanted is None:
        return (dice.lowest + dice.highest) // 2
    return min(dice.highest, max(dice.lowest, wanted))


class Bench:
    """A table on a copy of the state. `faces` has what the dice show, by purpose."""

    def __init__(self, rules: Rules, state: State, **faces: int) -> None:
        self.faces = faces
        self.dice = Fixed(lambda purpose, dice: face_of(dice, self.faces.get(purpose)))
        self.state = state.copy()
        self.table = Table(rules, self.state, self.dice)
        self.fighter, self.foe = self.state.find(FIGHTER), self.state.find(FOE)

    def blow(self, aim: str | None = None, split: int = 1) -> Blow:
        """Return the fighter's blow at the foe, not yet rolled."""
        return Blow(self.fighter, self.foe, self.fighter.weapons[0], aim, split=split)
