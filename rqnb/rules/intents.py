"""Entering and leaving the fight, tiring in it, and saying what one means to do."""

from collections.abc import Sequence
from typing import Any

from rqnb.model.intent import Intent
from rqnb.model.menu import Menu, Offer
from rqnb.model.state import Combatant, Effect, Pending, Stage
from rqnb.model.terms import Term
from rqnb.rules.skills import Skills
from rqnb.rules.table import Table

DEED_OF = {"attack": "attack", "load": "shoot", "fire": "shoot", "cast": "cast"}
"""The intent behind each kind of action that needs a target and a means."""

WAIT, FLEE, LEAVE, REJOIN = (Offer(do) for do in ("wait", "flee", "leave", "rejoin"))


class Intents(Skills):
    def begin(self, table: Table, changes: Sequence[dict[str, Any]]) -> None:
        """Lay out the agenda of a fight that has not started. It asks nothing."""
        for who in table.state.combatants.values():
            self.schedule(table, "enter", who, [Term("enters", who.sheet.enters)], Stage.ENTRY)
        for change in changes:
            self.schedule_change(table, change)
        self.set_time_limit(table)

    def schedule_change(self, table: Table, change: dict[str, Any]) -> None:
        stage = Stage.GM_AFTER if change.get("after") else Stage.GM
        self.schedule(table, "gm", None, [Term("at", change["at"])], stage, **change)

    def on_enter(self, table: Table, who: Combatant, item: Pending) -> None:
        who.lurking = table.state.time if who.sheet.ambush else None
        self.enter(table, who)

    def enter(self, table: Table, who: Combatant) -> None:
        again, who.status = who.status != "coming", "in"
        tires = self.schedule(table, "fatigue", who, self.clock_terms(table, "fatigue"))
        table.record(
            "enter", who, again=again, ambush=self.in_ambush(table, who), next_terms=tires.terms
        )
        self.ask_intent(table, who)
        for foe in table.state.foes(who):
            self.relieve(table, foe)

    def in_ambush(self, table: Table, who: Combatant) -> bool:
        return who.lurking == table.state.time

    def on_fatigue(self, table: Table, who: Combatant, item: Pending) -> None:
        who.fatigue_points -= 1
        tires = self.schedule(table, "fatigue", who, self.clock_terms(table, "fatigue"))
        table.record("fatigue", who, fatigue_points=who.fatigue_points, next_terms=tires.terms)
        if self.is_helpless(who):
            self.disturb(table, who)

    def take_out(self, table: Table, who: Combatant, reason: str) -> None:
        """He is no longer in the fight. His wounds and spells keep their clocks while he lives."""
        table.record("out", who, reason=reason, was=who.status)
        who.status, who.intent, who.penalties = reason, None, ()
        stopping = [
            item
            for item in table.state.agenda
            if item.owner == who.id
            and (item.stage != Stage.CLOCK or item.kind == "fatigue" or reason == "dead")
        ]
        self.cancel(table, stopping)
        if reason == "dead":
            who.bleeding.clear()
        self.disturb(table, who)

    def disturb(self, table: Table, who: Combatant) -> None:
        """Something has befallen him: whoever's pending action that spoils must think again."""
        state = table.state
        for item in state.agenda.copy():
            if item.kind in DEED_OF and who.id in (item.owner, item.details["target"]):
                actor = state.combatants[str(item.owner)]
                if not self.still_possible(table, actor, item):
                    self.rethink(table, actor)

    def possible_targets(self, table: Table, who: Combatant, item: Pending) -> list[str]:
        """Whom he could now make this action's target."""
        return [
            id
            for offer in self.offers(table, who)
            if offer[:2] == (DEED_OF[item.kind], item.details["using"]) and not offer.why_not
            for id in offer.targets
        ]

    def still_possible(self, table: Table, who: Combatant, item: Pending) -> bool:
        return item.details["target"] in self.possible_targets(table, who, item)

    def rethink(self, table: Table, who: Combatant) -> None:
        self.ask_intent(table, who)

    def ask_intent(self, table: Table, who: Combatant) -> None:
        state = table.state
        for item in state.agenda:
            if item.due > state.time:
                break
            if item.owner == who.id and item.kind == "intent":
                return
        if who.status in ("in", "left"):
            self.schedule(table, "intent", who, self.now(table), Stage.INTENT)

    def on_intent(self, table: Table, who: Combatant, item: Pending) -> None:
        who.actions += 1
        who.asked = {}
        self.declare(table, who, table.choose(who, "intent", lambda: self.menu(table, who)))

    def menu(self, table: Table, who: Combatant) -> Menu:
        defences = [weapon.name for weapon in who.weapons if weapon.parry is not None]
        defences += [] if who.sheet.dodge is None else ["dodge"]
        return Menu(tuple(self.offers(table, who)), tuple(defences))

    def offers(self, table: Table, who: Combatant) -> list[Offer]:
        """What he may intend. Each file of rules adds its own."""
        if who.status == "in":
            return [WAIT, LEAVE, FLEE]
        return [WAIT, REJOIN] if who.status == "left" and not table.state.playing_on else [WAIT]

    def declare(self, table: Table, who: Combatant, intent: Intent) -> None:
        table.record("intent", who, intent=intent)
        if intent.do == "rejoin":
            self.cancel(table, table.state.actions_of(who))
            self.enter(table, who)
        else:
            self.plan(table, who, intent)
        who.intent = intent

    def plan(self, table: Table, who: Combatant, intent: Intent) -> None:
        """Put a new intent's actions on the agenda. `who.intent` is still the old one."""
        raise NotImplementedError

    def penalty_terms(self, who: Combatant) -> list[Term]:
        """Use up the penalties that were waiting for his next action."""
        terms, who.penalties = list(who.penalties), ()
        return terms

    def postpone(self, table: Table, who: Combatant, penalty: Term) -> None:
        """Delay his next action."""
        raise NotImplementedError

    def carry_on(self, table: Table, who: Combatant, item: Pending) -> None:
        """He has done `item`, and is still able to act."""
        raise NotImplementedError

    def conclude(
        self, table: Table, who: Combatant, item: Pending, outcome: str, **fields: Any
    ) -> None:
        """Log how an action came out. The timeline draws its bar from this."""
        table.record("outcome", who, item=item, outcome=outcome, **fields)
        who.lurking = who.lurking if item.details.get("turn") else None

    def on_flee(self, table: Table, who: Combatant, item: Pending) -> None:
        self.conclude(table, who, item, "away")
        self.take_out(table, who, "fled")

    def on_leave(self, table: Table, who: Combatant, item: Pending) -> None:
        intent = who.intent
        self.conclude(table, who, item, "away")
        self.take_out(table, who, "left")
        if intent and intent.do == "first aid":
            self.plan(table, who, intent)
            who.intent = intent
        else:
            self.carry_on(table, who, item)

    def affect(
        self, table: Table, who: Combatant, name: str, effect: Effect, rounds: int | None
    ) -> None:
        """Lay an effect on him, in place of any of that name, for some rounds or for good."""
        self.cancel(table, self.wearing_off(table, who, name))
        who.effects[name] = effect
        terms = None if rounds is None else self.rounds_terms(table, rounds)
        if terms:
            self.schedule(table, "wear off", who, terms, effect=name)
        table.record("effect", who, effect=name, traits=effect.traits, next_terms=terms)
        self.disturb(table, who)

    def wearing_off(self, table: Table, who: Combatant, name: str) -> list[Pending]:
        clocks = table.state.pending("wear off", who)
        return [item for item in clocks if item.details["effect"] == name]

    def on_wear_off(self, table: Table, who: Combatant, item: Pending) -> None:
        self.lift(table, who, item.details["effect"])

    def lift(self, table: Table, who: Combatant, name: str) -> None:
        self.cancel(table, self.wearing_off(table, who, name))
        del who.effects[name]
        table.record("wear off", who, effect=name)
        self.relieve(table, who)

    def relieve(self, table: Table, who: Combatant) -> None:
        """One who waited only for want of a foe to strike may now be able to."""
        if who.intent and who.intent.until_foe:
            self.ask_intent(table, who)
