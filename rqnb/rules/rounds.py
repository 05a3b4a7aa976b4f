"""What the two systems with rounds share: an intent and two actions each, and slow missiles."""

from typing import Any

from rqnb.engine.options import Option
from rqnb.model.character import Weapon
from rqnb.model.menu import Menu
from rqnb.model.question import Choice
from rqnb.model.state import Combatant, Pending, Stage, State
from rqnb.model.terms import Chance
from rqnb.rules.combat import Rules
from rqnb.rules.contest import Blow
from rqnb.rules.intents import DEED_OF
from rqnb.rules.table import Table

ACTION_OF = {"attack": "attack", "fire": "missile", "load": "missile", "cast": "missile"}
"""Which of the round's actions each entry on the agenda takes. A spell counts as the missile."""


class Rounds(Rules):
    luck = False
    osborn_bleeding = False
    osborn_aiming = False
    actions_per_round = Option(2, "How many actions each has in a round.", between=(1, 5))
    round_limit = Option(100, "The round after which a fight is a draw.", between=(1, 10_000))

    def new_round(self, table: Table) -> None:
        for who in table.state.combatants.values():
            who.used, who.parry_shares, who.planned, who.heading = {}, 1, False, None
            self.ask_intent(table, who)

    def relieve(self, table: Table, who: Combatant) -> None:
        """He is asked again next round in any case."""

    def carry_on(self, table: Table, who: Combatant, item: Pending) -> None:
        """His next intent waits for the next round."""

    def rethink(self, table: Table, who: Combatant) -> None:
        if not table.state.pending("retarget", who):
            self.schedule(table, "retarget", who, self.now(table), Stage.INTENT)

    def turned(self, state: State, item: Pending, target: str) -> dict[str, Any]:
        """The details of an action turned on another, who may have no such location to aim at."""
        aim = item.details["aim"]
        return {
            "target": target,
            "aim": aim if aim in state.combatants[target].location_hp else None,
        }

    def menu(self, table: Table, who: Combatant) -> Menu:
        """One who changes his mind in mid-round gets no more actions by it."""
        menu = super().menu(table, who)
        if not who.used:
            return menu
        spent = len(who.used) >= self.actions_per_round
        barred = [do for kind, do in DEED_OF.items() if spent or ACTION_OF[kind] in who.used]
        offers = (
            offer._replace(why_not="no action is left for it") if offer.do in barred else offer
            for offer in menu.offers
        )
        return menu._replace(offers=tuple(offers))

    def conclude(
        self, table: Table, who: Combatant, item: Pending, outcome: str, **fields: Any
    ) -> None:
        if item.kind in ACTION_OF and not item.details.get("paid"):
            who.used[ACTION_OF[item.kind]] = 0
        super().conclude(table, who, item, outcome, **fields)

    def spare_actions(self, state: State, who: Combatant) -> int:
        """What is left after those he has taken, and those that his intent has spoken for."""
        meant = {
            ACTION_OF[item.kind]
            for item in (*state.underway, *state.agenda)
            if item.owner == who.id and item.kind in ACTION_OF and not item.details.get("paid")
        }
        return self.actions_per_round - len(meant.union(who.used))

    def defence_action(self, blow: Blow, weapon: Weapon | None) -> str:
        """The name under which a defence counts. Each name is good once a round."""
        return "parry" if weapon else "dodge"

    def may_defend(self, table: Table, blow: Blow, weapon: Weapon | None) -> bool:
        who, action = blow.defender, self.defence_action(blow, weapon)
        if action in who.used:
            return who.used[action] > 0
        return self.spare_actions(table.state, who) > 0

    def defences(self, table: Table, blow: Blow) -> list[tuple[Weapon | None, Chance]]:
        found = super().defences(table, blow)
        return [pair for pair in found if self.may_defend(table, blow, pair[0])]

    def defend(self, table: Table, blow: Blow) -> None:
        fresh = blow.defence is None
        super().defend(table, blow)
        if fresh and blow.defence:
            self.use_defence(table, blow, blow.defence.weapon)

    def use_defence(self, table: Table, blow: Blow, weapon: Weapon | None) -> None:
        blow.defender.used[self.defence_action(blow, weapon)] = 0

    def is_ready(self, weapon: Weapon) -> bool:
        """One that shoots every round is loaded as part of the shot."""
        return weapon.loaded or weapon.rounds_per_shot < 2

    def on_load(self, table: Table, who: Combatant, item: Pending) -> None:
        who.rounds_loading += 1
        if who.rounds_loading < who.weapon(item.details["using"]).rounds_per_shot - 1:
            self.conclude(table, who, item, "goes on")
        else:
            who.rounds_loading = 0
            super().on_load(table, who, item)

    def choose_target(
        self, table: Table, who: Combatant, among: list[str], optional: bool = False
    ) -> str | None:
        """Whom he strikes instead. The nearest is first, which is what tactics take."""
        state = table.state
        ids = sorted(among, key=lambda id: round(who.distance_to(state.combatants[id]), 3))
        options: list[str | None] = [None, *ids] if optional else [*ids]
        if len(options) < 2:
            return options[0] if options else None

        def explain(id: str | None) -> Choice:
            return Choice(id, state.label(id) if id else "Nobody: keep the action to defend")

        chosen: str | None = table.choose(who, "target", options, explain, optional=optional)
        return chosen
