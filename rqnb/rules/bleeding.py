"""Osborn's bleeding: any location below 0, until a CON roll stops it or a blow reopens it."""

from rqnb.engine.options import Option
from rqnb.model.state import Combatant, Pending
from rqnb.rules.blows import Blows
from rqnb.rules.contest import Blow
from rqnb.rules.table import Table


class Bleeding(Blows):
    osborn_bleeding = Option(True, "Osborn's bleeding, in place of RuneQuest 3's.")
    bleeding_clock = Option(
        "location",
        "Osborn's bleeding keeps one clock for each location, or one for each character.",
        among=("location", "character"),
    )

    def bleeds(self, who: Combatant, location: str) -> bool:
        if not self.osborn_bleeding:
            return super().bleeds(who, location)
        return who.location_hp[location] < 0

    def sharing_clock(self, who: Combatant, location: str) -> list[str]:
        """The open wounds that start and stop together with this one."""
        if self.osborn_bleeding and self.bleeding_clock == "character":
            return list(who.bleeding)
        return [location] if location in who.bleeding else []

    def start_bleeding(self, table: Table, who: Combatant, location: str) -> None:
        together = self.sharing_clock(who, location)
        if all(who.bleeding[name] != "flowing" for name in together):
            super().start_bleeding(table, who, location)
        who.bleeding.update(dict.fromkeys([*together, location], "flowing"))

    def close_wound(self, table: Table, who: Combatant, location: str) -> None:
        others = [name for name in self.sharing_clock(who, location) if name != location]
        agenda = table.state.agenda
        for item in table.state.pending("bleed", who) if others else ():
            # The shared clock runs on for the wounds that are still open.
            agenda[agenda.index(item)] = item._replace(details={"location": others[0]})
        super().close_wound(table, who, location)

    def on_bleed(self, table: Table, who: Combatant, item: Pending) -> None:
        if not self.osborn_bleeding:
            super().on_bleed(table, who, item)
            return
        location = item.details["location"]
        self.lose_blood(table, who, location)
        if who.status == "dead":
            return
        if self.con_roll(table, who, self.con_multiplier, "stop", location=location):
            who.bleeding.update(dict.fromkeys(self.sharing_clock(who, location), "stopped"))
            table.record("staunched", who, location=location, for_good=False)
        else:
            self.wind_bleeding(table, who, location, fresh=False)

    def aftermath(self, table: Table, blow: Blow) -> None:
        super().aftermath(table, blow)
        who = blow.attacker
        tried: list[str] = []
        for location in list(who.bleeding) if blow.attack else ():
            if who.bleeding[location] == "stopped" and location not in tried:
                tried += self.sharing_clock(who, location)
                if not self.con_roll(table, who, self.con_multiplier, "strain", location=location):
                    self.start_bleeding(table, who, location)
