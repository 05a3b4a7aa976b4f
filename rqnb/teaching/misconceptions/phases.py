"""Mistakes in Newton's movement, and in the order of his round."""

from typing import TYPE_CHECKING

from rqnb.model.agenda import Pending, TurnToMove
from rqnb.model.ground import towards
from rqnb.model.state import Combatant, State
from rqnb.rules.newton.movement import place
from rqnb.rules.newton.phases import CHARGE, FIRE, MELEE, RETREAT, PhaseRounds, phase_of
from rqnb.rules.newton.riding import must_overrun
from rqnb.rules.rq3.clock import Axis
from rqnb.rules.rq3.game import HouseRule
from rqnb.rules.rq3.riding import pace
from rqnb.rules.rq3.table import Table
from rqnb.rules.stacking import House
from rqnb.teaching.scenes import Replay

if TYPE_CHECKING:
    from rqnb.rules.systems import Phases

    class Phased(Phases, HouseRule):
        """What `super()` will be, once one of these is laid on a rule set."""
else:

    class Phased(HouseRule):
        systems = ("phases",)


def _in_order(*stages: int) -> Axis:
    return PhaseRounds.axis._replace(phases=tuple((phase_of(one), one) for one in stages))


class NoFive(Phased):
    """That is the sum without the 5 that turns metres per SR into Move Rate."""

    def move_rate(self, who: Combatant) -> float:
        return pace(self, who)


class RiderOnFoot(Phased):
    """That uses the rider's own Move Rate. A rider has the mount's."""

    def move_rate(self, who: Combatant) -> float:
        return super().move_rate(who) - pace(self, who) + who.sheet.move


class FullMoveIsRate(Phased):
    """That is the Move Rate itself. A full move is that multiplied for the terrain."""

    terrain = 1


class AlwaysAFullMove(Phased):
    """That is a full move, which takes an action. With none to spare, Move Rate is the limit."""

    def free_move(self, who: Combatant) -> float:
        return self.full_move(who)


class RetreatIsRate(Phased):
    """That is the whole Move Rate. A retreat is only a part of it."""

    def retreat_move(self, who: Combatant) -> float:
        return self.move_rate(who)


class RetreatIsRunning(Phased):
    """That is a full move, which is for running away. A retreat is far shorter."""

    def retreat_move(self, who: Combatant) -> float:
        return self.move_rate(who) * self.terrain


class RetreatRounded(Phased):
    """Nearly: a retreat is not rounded to whole metres."""

    def retreat_move(self, who: Combatant) -> float:
        return round(super().retreat_move(who))


class ChargesAllTheWay(Phased):
    """That goes all the way. A charge stops on coming adjacent, which is 1 m short."""

    def after_move(self, table: Table, who: Combatant) -> None:
        if isinstance(table.source, Replay) and (met := table.source.events[-1].get("target_id")):
            who.position = table.state.combatants[met].position


class ChargesPast(Phased):
    """That is a whole full move. A charge stops on coming within 1 m of a foe."""

    def after_move(self, table: Table, who: Combatant) -> None:
        if isinstance(table.source, Replay) and table.source.events[-1].get("target_id"):
            start = table.source.events[-1]["from"]
            who.position = (start[0] + self.full_move(who), start[1])


class OverrunsAFullMove(Phased):
    """That is a full move. An overrun is the mount's Move Rate in metres."""

    def after_move(self, table: Table, who: Combatant) -> None:
        if (
            isinstance(table.source, Replay)
            and table.state.stage >= RETREAT
            and must_overrun(self, who)
        ):
            who.position = towards(
                table.source.scene.event["from"], place(who), self.full_move(who)
            )


class MeleeByMeleeRank(Phased):
    """That goes by melee SR, which is not what orders this Melee phase."""

    melee_order = "melee SR"


class MeleeByTotalRank(Phased):
    """That adds melee SR and weapon SR together, which is not what orders this Melee phase."""

    melee_order = "total SR"


class MeleeByDex(Phased):
    """That goes by DEX. In the Melee phase, DEX only breaks ties."""

    def order(self, state: State, who: Combatant, item: Pending) -> tuple[float, ...]:
        usual = super().order(state, who, item)
        return usual[-1:] if item.stage == MELEE else usual


class GreatestRankFirst(Phased):
    """That lets the greatest strike rank go first. In the Melee phase the least does."""

    def order(self, state: State, who: Combatant, item: Pending) -> tuple[float, ...]:
        *others, dex = usual = super().order(state, who, item)
        return (*others[:-1], -others[-1], dex) if item.stage == MELEE and others else usual


class MovesByDex(Phased):
    """That moves them by DEX. The greatest Move Rate moves first, and DEX only breaks ties."""

    def order(self, state: State, who: Combatant, item: Pending) -> tuple[float, ...]:
        usual = super().order(state, who, item)
        return usual[-1:] if isinstance(item.task, TurnToMove) else usual


class SlowestMovesFirst(Phased):
    """That moves the slowest first. The greatest Move Rate does, unless its owner delays."""

    def order(self, state: State, who: Combatant, item: Pending) -> tuple[float, ...]:
        first, *others = usual = super().order(state, who, item)
        return (-first, *others) if isinstance(item.task, TurnToMove) else usual


class ChargeBeforeFire(Phased):
    """That moves before anyone shoots. The Fire phase comes before the Charge phase."""

    axis = _in_order(CHARGE, FIRE, MELEE, RETREAT)


class MeleeFirst(Phased):
    """That strikes too early. The Melee phase comes after both Fire and Charge."""

    axis = _in_order(MELEE, FIRE, CHARGE, RETREAT)


class RetreatBeforeMelee(Phased):
    """That gets away before the blows fall. The Retreat phase comes last."""

    axis = _in_order(FIRE, CHARGE, RETREAT, MELEE)


TOPICS: dict[str, House] = {
    "moving in phases": (
        *(NoFive, RiderOnFoot, FullMoveIsRate, AlwaysAFullMove, ChargesAllTheWay, ChargesPast),
        *(RetreatIsRate, RetreatIsRunning, RetreatRounded, OverrunsAFullMove),
    ),
    "order of phases": (ChargeBeforeFire, MeleeFirst, RetreatBeforeMelee),
    "order in a phase": (
        *(MeleeByMeleeRank, MeleeByTotalRank, MeleeByDex, GreatestRankFirst),
        *(MovesByDex, SlowestMovesFirst),
    ),
}
