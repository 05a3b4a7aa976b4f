"""What the game master can change in a fight."""

from dataclasses import replace
from typing import Any

from rqnb.model.catalogue import catalogue
from rqnb.model.errors import InputError, unknown
from rqnb.model.intent import as_intent
from rqnb.model.names import match
from rqnb.model.state import Combatant, Pending, Stage
from rqnb.model.terms import Term
from rqnb.rules.hazards import Hazards
from rqnb.rules.table import Table

ORDER = (
    *("note", "play_on", "bring_back", "intent", "ask", "penalty", "first"),
    *("start", "end", "damage", "heal", "bleed", "clear", "remove", "stop"),
)
"""The keys that make a change, in the order in which one entry's keys are applied."""


class Refused(InputError):
    """A change that does not fit the fight as it now stands."""


class GameMaster(Hazards):
    def interject(self, table: Table, change: dict[str, Any]) -> None:
        """Put a change on the agenda: for its stated time, or else ahead of everything."""
        if "at" in change:
            self.schedule_change(table, change)
        else:
            self.schedule(table, "gm", None, self.now(table), Stage.AT_ONCE, **change)

    def on_gm(self, table: Table, nobody: None, item: Pending) -> None:
        change = item.details
        who = table.state.combatants[change["who"]] if "who" in change else None
        try:
            for key in ("join", "edit", *ORDER):
                if key in change and not (key == "damage" and "start" in change):
                    getattr(self, "gm_" + key)(table, who, change)
        except Refused as refusal:
            # The dice may have felled someone before his entry in the scenario comes up.
            table.record("refused", who, reason=str(refusal), at_once="at" not in change)

    def require(self, who: Combatant, *able: str) -> None:
        if who.status not in able:
            state = {"coming": "has not entered yet", "in": "is in the fight"}
            raise Refused(f"{who.name} {state.get(who.status, f'is out ({who.status})')}.")

    def require_alive(self, who: Combatant) -> None:
        if who.status in ("dead", "coming"):
            self.require(who)

    def gm_note(self, table: Table, who: Combatant | None, change: dict[str, Any]) -> None:
        table.record("note", who, text=f"GM: {change['note']}")

    def gm_stop(self, table: Table, who: None, change: dict[str, Any]) -> None:
        if table.state.over:
            raise Refused("the fight is already over.")
        self.end(table, table.state.winner, "stopped")

    def gm_play_on(self, table: Table, who: None, change: dict[str, Any]) -> None:
        state = table.state
        if not state.over:
            raise Refused("the fight is not over.")
        state.over, state.playing_on = False, True
        table.record("gm", None, did="play on")
        self.set_time_limit(table)
        self.cancel(table, [item for item in state.agenda if item.kind in ("gm", "enter")])
        for one in state.combatants.values():
            if one.status == "in":
                self.take_out(table, one, "left")
        for one in state.combatants.values():
            if not state.actions_of(one):
                self.ask_intent(table, one)

    def gm_bring_back(self, table: Table, who: Combatant, change: dict[str, Any]) -> None:
        self.require(who, "coming", "left", "fled", "removed")
        if reason := self.felled(who):
            raise Refused(f"{who.name} is too badly hurt ({reason}); heal him first.")
        state = table.state
        table.record("gm", who, did="bring back")
        self.reopen(table)
        self.cancel(table, state.actions_of(who))
        if who.status == "coming":
            self.cancel(table, state.pending("enter", who))
            self.schedule(table, "enter", who, self.now(table), Stage.ENTRY)
        else:
            self.enter(table, who)

    def reopen(self, table: Table) -> None:
        state = table.state
        if state.over or state.playing_on:
            state.over, state.playing_on, state.winner = False, False, None
            self.set_time_limit(table)

    def gm_remove(self, table: Table, who: Combatant, change: dict[str, Any]) -> None:
        self.require(who, "coming", "in", "left")
        self.take_out(table, who, "removed")

    def gm_ask(self, table: Table, who: Combatant, change: dict[str, Any]) -> None:
        self.require(who, "in", "left")
        self.require_going(table)
        self.ask_intent(table, who)

    def require_going(self, table: Table) -> None:
        if table.state.over:
            raise Refused("the fight is over.")

    def gm_intent(self, table: Table, who: Combatant, change: dict[str, Any]) -> None:
        self.require(who, "in", "left")
        self.require_going(table)
        intent = as_intent(change["intent"])
        if who.intent and who.intent.do == intent.do and not intent.targets:
            intent = replace(intent, targets=who.intent.targets)
        try:
            intent = self.menu(table, who).accept(intent, who, table.state)
        except InputError as error:
            raise Refused(str(error)) from None
        self.cancel(table, table.state.pending("intent", who))
        self.declare(table, who, intent)

    def gm_penalty(self, table: Table, who: Combatant, change: dict[str, Any]) -> None:
        self.require(who, "coming", "in", "left")
        self.require_going(table)
        table.record("gm", who, did="penalty", penalty=change["penalty"])
        self.postpone(table, who, Term("penalty", change["penalty"]))

    def gm_first(self, table: Table, who: Combatant, change: dict[str, Any]) -> None:
        actions = table.state.actions_of(who)
        if not actions:
            raise Refused(f"{who.name} has no action pending.")
        self.put_first(table.state, actions[0])
        table.record("gm", who, did="first", due=actions[0].due)

    def location_in(self, who: Combatant, change: dict[str, Any]) -> str | None:
        return (
            match("location", change["location"], who.location_hp) if "location" in change else None
        )

    def gm_start(self, table: Table, who: Combatant, change: dict[str, Any]) -> None:
        self.require_alive(who)
        name = change["start"]
        damage = change.get("damage") or catalogue("hazards")[name]["damage"]
        held = change.get("hold_breath", False)
        self.start_hazard(table, who, name, damage, self.location_in(who, change), held)

    def gm_end(self, table: Table, who: Combatant, change: dict[str, Any]) -> None:
        clocks = self.hazards(table, who, change["end"])
        if not clocks:
            running = [item.details["name"] for item in self.hazards(table, who)]
            raise Refused(str(unknown(f"recurring damage on {who.name}", change["end"], running)))
        self.cancel(table, clocks)
        table.record("gm", who, did="end", name=change["end"])

    def gm_damage(self, table: Table, who: Combatant, change: dict[str, Any]) -> None:
        self.require_alive(who)
        self.suffer(table, who, "the GM's ruling", change["damage"], self.location_in(who, change))

    def gm_heal(self, table: Table, who: Combatant, change: dict[str, Any]) -> None:
        self.require_alive(who)
        self.heal(table, who, self.location_in(who, change), change["heal"])

    def gm_bleed(self, table: Table, who: Combatant, change: dict[str, Any]) -> None:
        self.require_alive(who)
        location = self.location_in(who, change) or self.worst_wound(who)
        if change["bleed"]:
            self.start_bleeding(table, who, location)
        elif location in who.bleeding:
            self.close_wound(table, who, location)
        else:
            raise Refused(f"{who.name}'s {location} is not bleeding.")

    def gm_clear(self, table: Table, who: Combatant, change: dict[str, Any]) -> None:
        """End a spell or a mishap early, as when a dropped weapon is handed back."""
        try:
            name = match(f"effect on {who.name}", change["clear"], who.effects)
        except InputError as error:
            raise Refused(str(error)) from None
        self.lift(table, who, name)
