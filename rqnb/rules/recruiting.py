"""Adding a combatant, or changing his sheet, in the middle of a fight."""

from typing import Any

from rqnb.model.character import Character
from rqnb.model.roster import free_id
from rqnb.model.state import Combatant, Stage
from rqnb.model.terms import Term
from rqnb.rules.gm import GameMaster, Refused
from rqnb.rules.table import Table

DERIVED = (
    *("sheet", "name", "side", "str", "con", "siz", "dex", "pow", "dex_sr", "siz_sr"),
    *("damage_bonus", "enc", "max_hit_points", "max_location_hp"),
)
SPENT = ("hit_points", "fatigue_points", "magic_points")


class Recruiting(GameMaster):
    def gm_join(self, table: Table, nobody: None, change: dict[str, Any]) -> None:
        state = table.state
        self.reopen(table)
        for fields in change["join"]:
            sheet, seat = Character.from_fields(fields), len(state.combatants) + 1
            id = sheet.id if sheet.id and sheet.id not in state.combatants else None
            who = self.muster(sheet, id or free_id(seat, state.combatants), seat)
            state.combatants[who.id] = who
            state.number_namesakes()
            table.record("gm", who, did="join")
            self.schedule(table, "enter", who, [Term("enters", sheet.enters)], Stage.ENTRY)

    def gm_edit(self, table: Table, who: Combatant, change: dict[str, Any]) -> None:
        """What he has lost or spent stays lost, and is counted from the new figures."""
        sheet = Character.from_fields(change["edit"])
        if sheet.body != who.sheet.body:
            raise Refused(
                f"{who.name} cannot change bodies in a fight. Remove him and add another."
            )
        old, new = (self.muster(one, who.id, who.seat) for one in (who.sheet, sheet))
        for name in SPENT:
            setattr(who, name, getattr(who, name) + getattr(new, name) - getattr(old, name))
        for location, points in new.location_hp.items():
            who.location_hp[location] += points - old.location_hp[location]
        # A weapon that the change leaves alone keeps its wear, and stays loaded.
        who.weapons = tuple(
            who.weapon(one.name) if one in old.weapons else one for one in new.weapons
        )
        who.luck = who.luck if sheet.luck == old.sheet.luck else new.luck
        who.position = who.position if new.position in (None, old.position) else new.position
        for name in DERIVED:
            setattr(who, name, getattr(new, name))
        table.state.number_namesakes()
        table.record("gm", who, did="edit")
        if who.status == "coming":
            self.cancel(table, table.state.pending("enter", who))
            self.schedule(table, "enter", who, [Term("enters", sheet.enters)], Stage.ENTRY)
        else:
            self.take_stock(table, who)
            self.disturb(table, who)
