"""Mistakes in Newton's movement, and in the order of his round."""

from rqnb.model.agenda import Pending, TurnToMove
from rqnb.model.ground import towards
from rqnb.model.state import Combatant, State
from rqnb.rules.newton.movement import place
from rqnb.rules.newton.phases import CHARGE, FIRE, MELEE, RETREAT, PhaseRounds, phase_of
from rqnb.rules.newton.riding import must_overrun
from rqnb.rules.rq3.clock import Axis
from rqnb.rules.rq3.riding import pace
from rqnb.rules.rq3.table import Table
from rqnb.teaching.misconceptions.base import OnPhases, misconception
from rqnb.teaching.scenes import Replay


def _in_order(*stages: int) -> Axis:
    return PhaseRounds.axis._replace(phases=tuple((phase_of(one), one) for one in stages))


@misconception(
    "moving in phases", states="move_rate", otherwise="That takes metres per SR for the Move Rate."
)
class NoFive(OnPhases):
    """That is the sum without the 5 that turns metres per SR into Move Rate."""

    def move_rate(self, who: Combatant) -> float:
        return pace(self, who)


@misconception("moving in phases", states="move_rate", otherwise="")
class RiderOnFoot(OnPhases):
    """That uses the rider's own Move Rate. A rider has the mount's."""

    def move_rate(self, who: Combatant) -> float:
        return super().move_rate(who) - pace(self, who) + who.sheet.move


@misconception("moving in phases", states="full_move")
class FullMoveIsRate(OnPhases):
    """That is the Move Rate itself. A full move is that multiplied for the terrain."""

    terrain = 1


@misconception(
    "moving in phases", states="free_move", otherwise="That is a full move, which takes an action."
)
class AlwaysAFullMove(OnPhases):
    """That is a full move, which takes an action. With none to spare, Move Rate is the limit."""

    def free_move(self, who: Combatant) -> float:
        return self.full_move(who)


@misconception("moving in phases", states="retreat_move")
class RetreatIsRate(OnPhases):
    """That is the whole Move Rate. A retreat is only a part of it."""

    def retreat_move(self, who: Combatant) -> float:
        return self.move_rate(who)


@misconception("moving in phases", states="retreat_move")
class RetreatIsRunning(OnPhases):
    """That is a full move, which is for running away. A retreat is far shorter."""

    def retreat_move(self, who: Combatant) -> float:
        return self.move_rate(who) * self.terrain


@misconception("moving in phases")
class RetreatRounded(OnPhases):
    """Nearly: a retreat is not rounded to whole metres."""

    def retreat_move(self, who: Combatant) -> float:
        return round(super().retreat_move(who))


@misconception("moving in phases")
class ChargesAllTheWay(OnPhases):
    """That goes all the way. A charge stops on coming adjacent, which is 1 m short."""

    def after_move(self, table: Table, who: Combatant) -> None:
        if isinstance(table.source, Replay) and (met := table.source.events[-1].get("target_id")):
            who.position = table.state.combatants[met].position


@misconception("moving in phases")
class ChargesPast(OnPhases):
    """That is a whole full move. A charge stops on coming within 1 m of a foe."""

    def after_move(self, table: Table, who: Combatant) -> None:
        if isinstance(table.source, Replay) and table.source.events[-1].get("target_id"):
            start = table.source.events[-1]["from"]
            who.position = (start[0] + self.full_move(who), start[1])


@misconception("moving in phases")
class OverrunsAFullMove(OnPhases):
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


@misconception("order in a phase")
class MeleeByMeleeRank(OnPhases):
    """That goes by melee SR, which is not what orders this Melee phase."""

    melee_order = "melee SR"


@misconception("order in a phase")
class MeleeByTotalRank(OnPhases):
    """That adds melee SR and weapon SR together, which is not what orders this Melee phase."""

    melee_order = "total SR"


@misconception("order in a phase", states="order", otherwise="")
class MeleeByDex(OnPhases):
    """That goes by DEX. In the Melee phase, DEX only breaks ties."""

    def order(self, state: State, who: Combatant, item: Pending) -> tuple[float, ...]:
        usual = super().order(state, who, item)
        return usual[-1:] if item.stage == MELEE else usual


@misconception("order in a phase", states="order", otherwise="")
class GreatestRankFirst(OnPhases):
    """That lets the greatest strike rank go first. In the Melee phase the least does."""

    def order(self, state: State, who: Combatant, item: Pending) -> tuple[float, ...]:
        *others, dex = usual = super().order(state, who, item)
        return (*others[:-1], -others[-1], dex) if item.stage == MELEE and others else usual


@misconception("order in a phase", states="order", otherwise="")
class MovesByDex(OnPhases):
    """That moves them by DEX. The greatest Move Rate moves first, and DEX only breaks ties."""

    def order(self, state: State, who: Combatant, item: Pending) -> tuple[float, ...]:
        usual = super().order(state, who, item)
        return usual[-1:] if isinstance(item.task, TurnToMove) else usual


@misconception("order in a phase", states="order", otherwise="")
class SlowestMovesFirst(OnPhases):
    """That moves the slowest first. The greatest Move Rate does, unless its owner delays."""

    def order(self, state: State, who: Combatant, item: Pending) -> tuple[float, ...]:
        first, *others = usual = super().order(state, who, item)
        return (-first, *others) if isinstance(item.task, TurnToMove) else usual


@misconception("order of phases", states="axis", otherwise="")
class ChargeBeforeFire(OnPhases):
    """That moves before anyone shoots. The Fire phase comes before the Charge phase."""

    axis = _in_order(CHARGE, FIRE, MELEE, RETREAT)


@misconception("order of phases", states="axis", otherwise="")
class MeleeFirst(OnPhases):
    """That strikes too early. The Melee phase comes after both Fire and Charge."""

    axis = _in_order(MELEE, FIRE, CHARGE, RETREAT)


@misconception("order of phases", states="axis", otherwise="")
class RetreatBeforeMelee(OnPhases):
    """That gets away before the blows fall. The Retreat phase comes last."""

    axis = _in_order(FIRE, CHARGE, RETREAT, MELEE)
