"""The agenda: what happens next, who wins a tie, and when the fight is over."""

from bisect import bisect_left, insort
from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

from rqnb.engine.options import Declared, Option
from rqnb.model.state import Combatant, Pending, Stage, State
from rqnb.model.terms import Term, total
from rqnb.rules.table import Table


class Axis(NamedTuple):
    """How a rule set counts time, for those who draw or word it."""

    unit: str
    round_length: int = 0
    phases: tuple[tuple[str, int], ...] = ()


class Agenda(Declared):
    """Takes entries off the agenda in order. A way of keeping time fills in the last methods."""

    system: ClassVar[str]
    axis: ClassVar[Axis]

    ties = Option(
        "roll-off",
        "Blows at one time and of equal DEX: an even roll-off, or all land together.",
        among=("roll-off", "simultaneous"),
    )

    def schedule(
        self,
        table: Table,
        kind: str,
        who: Combatant | None,
        terms: Sequence[Term],
        stage: int = Stage.CLOCK,
        /,
        **details: Any,
    ) -> Pending:
        """Put an entry on the agenda at the time that `terms` add up to."""
        state = table.state
        due = total(terms)
        if due < state.time:
            terms, due = [*terms, Term("not before now", state.time - due)], state.time
        state.serial += 1
        owner = who.id if who else None
        item = Pending(due, stage, 0, state.serial, kind, owner, tuple(terms), details)
        insort(state.agenda, item)
        return item

    def wind_up(
        self,
        table: Table,
        kind: str,
        who: Combatant,
        terms: Sequence[Term],
        stage: int = Stage.ACTION,
        /,
        **details: Any,
    ) -> Pending:
        """Schedule an action, and log its sum."""
        item = self.schedule(table, kind, who, terms, stage, **details)
        table.record("schedule", who, item=item)
        return item

    def cancel(self, table: Table, items: Sequence[Pending]) -> None:
        for item in items:
            table.state.agenda.remove(item)
            if item.is_action and item.owner and not item.details.get("turn"):
                table.record("cancel", table.state.combatants[item.owner], item=item)

    def now(self, table: Table) -> list[Term]:
        """The first term of every delay: the time that it counts from."""
        return [Term("now", table.state.time)]

    def step(self, table: Table) -> None:
        """Carry out the next entry on the agenda."""
        state = table.state
        due, stage = state.agenda[0][:2]
        state.stage = stage if due > state.time else max(state.stage, stage)
        state.time = due
        first = self.first_in_line(state)
        if len(first) > 1:
            self.roll_off(table, first)
            return
        item = first[0]
        state.agenda.remove(item)
        state.underway = (item,)
        who = state.combatants[item.owner] if item.owner else None
        getattr(self, "on_" + item.kind.replace(" ", "_"))(table, who, item)
        state.underway = ()
        # All of one time's clocks fall together, so that two can bleed to death at once.
        clocks = (item.due, Stage.CLOCK)
        if not (item[:2] == clocks and state.agenda and state.agenda[0][:2] == clocks):
            self.test_end(table)

    def first_in_line(self, state: State) -> list[Pending]:
        """The next entry, or several if only a roll-off can part them."""
        first = state.agenda[0]
        if len(state.agenda) == 1 or state.agenda[1][:3] != first[:3]:
            return [first]
        if not (first.is_action or first.stage == Stage.INTENT):
            return [first]
        rivals: dict[str | None, tuple[tuple[float, ...], Pending]] = {}
        for item in state.agenda:
            if item[:3] != first[:3]:
                break
            if item.owner and item.owner not in rivals:
                rivals[item.owner] = self.order(state, state.combatants[item.owner], item), item
        best = min(order for order, _ in rivals.values())
        return [item for order, item in rivals.values() if order == best]

    def order(self, state: State, who: Combatant, item: Pending) -> tuple[float, ...]:
        """Among those due together, the least goes first: the slow speak and the quick act."""
        return (-who.dex_sr, who.dex) if item.stage == Stage.INTENT else (-who.dex,)

    def roll_off(self, table: Table, tied: list[Pending]) -> None:
        rivals = [table.state.combatants[str(item.owner)] for item in tied]
        first = table.roll(rivals[0], "tie", f"1D{len(tied)}", rivals=rivals, routine=True) - 1
        self.put_first(table.state, tied[first])
        if tied[first].is_action and self.ties == "roll-off":
            table.record("tie", rivals[first], rivals=rivals)

    def put_first(self, state: State, item: Pending) -> None:
        rank = state.agenda[bisect_left(state.agenda, item[:2])].rank - 1
        state.agenda.remove(item)
        insort(state.agenda, item._replace(rank=rank))

    def test_end(self, table: Table) -> None:
        state = table.state
        if state.over:
            return
        if state.playing_on:
            busy = (Stage.AT_ONCE, Stage.INTENT, Stage.ACTION)
            if not any(i.stage in busy or i.kind in ("bleed", "hazard") for i in state.agenda):
                self.end(table, state.winner, "tended")
            return
        side = None
        for who in state.combatants.values():
            if who.status in ("in", "coming") and who.side != side:
                if side is not None:
                    return
                side = who.side
        self.end(table, side, "beaten")

    def end(self, table: Table, winner: str | None, reason: str) -> None:
        table.state.over = True
        table.state.winner = winner
        table.record("end", None, winner=winner, reason=reason)

    def on_time_limit(self, table: Table, who: None, item: Pending) -> None:
        self.end(table, table.state.winner, "time limit")

    def set_time_limit(self, table: Table) -> None:
        self.cancel(table, [item for item in table.state.agenda if item.kind == "time limit"])
        terms = [*self.now(table), Term("time limit", self.longest_fight())]
        self.schedule(table, "time limit", None, terms, Stage.LIMIT)

    def longest_fight(self) -> int:
        raise NotImplementedError

    def clock_terms(self, table: Table, kind: str) -> list[Term]:
        """When a clock of this kind (bleed, fatigue, hazard) that starts now will next fall."""
        raise NotImplementedError

    def rounds_terms(self, table: Table, rounds: int) -> list[Term]:
        """When something that lasts this many rounds will end."""
        raise NotImplementedError

    def when(self, state: State) -> str:
        """The present, in the game's words."""
        return f"{self.axis.unit} {state.time}"

    def stamp(self, state: State) -> dict[str, Any]:
        """What every event says about the present, beside its time."""
        return {}
