"""For tables that roll their own blows: the kit keeps only the clocks."""

from typing import Any

from rqnb.engine.options import Option
from rqnb.model.question import Choice
from rqnb.model.state import Combatant, Pending
from rqnb.rules.contest import Blow
from rqnb.rules.first_aid import FirstAid
from rqnb.rules.luck import Luck
from rqnb.rules.magic import Magic
from rqnb.rules.table import Table


class ClockOnly(Magic, Luck, FirstAid):
    clock_only = Option(False, "Ask only for intents and D3s. The GM notes wounds and bleeding.")

    def hand_over(self, table: Table, who: Combatant, item: Pending) -> None:
        """Stop the clock for the table's own rolls, unless his next intent will stop it anyway."""
        routine = not (self.axis.round_length or table.state.actions_of(who))
        done = Choice("done", "Done: go on")
        table.choose(who, "resolved", ["done"], lambda _: done, item=item, routine=routine)
        self.conclude(table, who, item, "at the table")

    def strike(self, table: Table, item: Pending) -> Blow:
        if not self.clock_only:
            return super().strike(table, item)
        blow = self.blow_of(table, item)
        self.approach(table, blow)
        self.hand_over(table, blow.attacker, item)
        return blow

    def on_cast(self, table: Table, who: Combatant, item: Pending) -> None:
        if self.clock_only:
            self.hand_over(table, who, item)
            self.carry_on(table, who, item)
        else:
            super().on_cast(table, who, item)

    def treat(
        self, table: Table, who: Combatant, item: Pending, patient: Combatant, location: str
    ) -> None:
        if self.clock_only:
            self.hand_over(table, who, item)
        else:
            super().treat(table, who, item, patient, location)

    def con_roll(self, table: Table, who: Combatant, times: int, why: str, **about: Any) -> int:
        """The table rolls these too, so a wound bleeds until the GM says that it has stopped."""
        return 0 if self.clock_only else super().con_roll(table, who, times, why, **about)
