"""Kelwyn Osborn's roundless combat (1991): every action has its own wind-up, and a D3."""

from typing import Any

from rqnb.engine.options import Option
from rqnb.model.character import Weapon
from rqnb.model.dice import dice, die_name
from rqnb.model.intent import Intent
from rqnb.model.state import Combatant, Pending
from rqnb.model.terms import Term, total
from rqnb.rules.agenda import Axis
from rqnb.rules.contest import Blow
from rqnb.rules.strike_ranks import AMBUSH, StrikeRanks
from rqnb.rules.table import Table

SPAN = (1, 1_000)


class Roundless(StrikeRanks):
    """Strike ranks that count on from the start of the fight, with no rounds."""

    system = "roundless"
    axis = Axis("SR")

    delay_die = Option("1D3", "The die added to the strike ranks of every action.")
    aim_die = Option("1D3", "The die added for aiming a blow.")
    aim_delay = Option(3, "The strike ranks added for aiming, beside the die.")
    split_die = Option("1D3", "The die between the blows of a split attack.")
    split_delay = Option(1, "The strike ranks between split blows, beside the die.")
    mastery = Option(True, "One strike rank less for each full 100% of attack skill.")
    bleed_every = Option(12, "Strike ranks between the ticks of a bleeding wound.", between=SPAN)
    fatigue_every = Option(12, "Strike ranks between losses of a fatigue point.", between=SPAN)
    hazard_every = Option(12, "Strike ranks between ticks of other recurring damage.", between=SPAN)
    first_aid_takes = Option(12, "Strike ranks for one try at First Aid.", between=SPAN)
    round_length = Option(
        12, "Strike ranks that a fumble or spell counts as a round.", between=SPAN
    )
    time_limit = Option(1200, "The strike rank at which a fight is a draw.", between=(1, 100_000))

    def longest_fight(self) -> int:
        return self.time_limit

    def clock_terms(self, table: Table, kind: str) -> list[Term]:
        return [*self.now(table), Term("interval", getattr(self, kind + "_every"))]

    def rounds_terms(self, table: Table, rounds: int) -> list[Term]:
        label = f"{rounds} round{'s' * (rounds != 1)}"
        return [*self.now(table), Term(label, rounds * self.round_length)]

    def attack_terms(self, table: Table, attacker: Combatant, weapon: Weapon) -> list[Term]:
        terms = super().attack_terms(table, attacker, weapon)
        saved = min((weapon.attack or 0) // 100, total(terms) - attacker.dex_sr)
        if self.mastery and saved > 0:
            terms.append(Term("mastery", -saved))
        return terms + self.delay_terms(table, attacker, "attack")

    def action_terms(self, table: Table, who: Combatant, action: str) -> list[Term]:
        """How long it takes to load, fire, flee or leave, or to begin a spell."""
        return [Term("DEX SR", who.dex_sr), *self.delay_terms(table, who, action)]

    def delay_terms(self, table: Table, who: Combatant, action: str) -> list[Term]:
        return self.die_terms(table, who, "delay", self.delay_die, "", action=action)

    def aim_terms(self, table: Table, who: Combatant) -> list[Term]:
        die = self.die_terms(table, who, "aim_delay", self.aim_die, "aim ")
        return [*die, Term("aim", self.aim_delay)]

    def split_terms(self, table: Table, who: Combatant, nth: int) -> list[Term]:
        """How long after the blow before it the `nth` of a split falls, counting from 2."""
        die = self.die_terms(table, who, "split_delay", self.split_die, "split ", nth)
        return [*die, Term("split", self.split_delay)]

    def die_terms(
        self,
        table: Table,
        who: Combatant,
        purpose: str,
        die: str,
        prefix: str,
        nth: int = 0,
        action: str = "attack",
    ) -> list[Term]:
        """Roll a delay. A change of mind on the same strike rank keeps it, or all would reroll."""
        if die == "0":
            return []
        if who.delay_rolled_at != table.state.time:
            who.delay_rolls, who.delay_rolled_at = {}, table.state.time
        name = f"{purpose} {nth}"
        if name not in who.delay_rolls:
            who.delay_rolls[name] = table.roll(who, purpose, die, action=action, nth=nth)
        label = die_name(die) if dice(die).groups else "delay"
        return [Term(prefix + label, who.delay_rolls[name])]

    def most_blows(self, table: Table, who: Combatant, weapon: Weapon) -> int:
        left = self.split_under_way(table, who)
        if left and left[0].details["using"] == weapon.name:
            return len(left)
        return len(table.state.combatants)

    def split_under_way(self, table: Table, who: Combatant) -> list[Pending]:
        """The blows left of a split attack whose first has been struck."""
        if not who.intent or who.intent.do != "attack":
            return []
        left = table.state.pending("attack", who)
        return left if left and left[0].details["nth"] > 1 else []

    def plan(self, table: Table, who: Combatant, intent: Intent) -> None:
        pending, old = table.state.actions_of(who), who.intent
        if pending and old and self.keeps_time(old, intent):
            self.retarget(table, who, intent, pending)
            return
        self.cancel(table, pending)
        if intent.do == "attack":
            self.plan_attack(table, who, intent)
        elif intent.do == "shoot":
            self.plan_shot(table, who, intent)
        elif intent.do == "cast":
            terms = self.action_terms(table, who, "cast")
            terms.insert(1, Term("magic points", intent.points or 0))
            self.start(table, "cast", who, intent, terms)
        elif intent.do == "first aid" and who.status == "left":
            self.start(table, "first aid", who, intent, [Term("First Aid", self.first_aid_takes)])
        elif intent.do != "wait":
            action = "flee" if intent.do == "flee" else "leave"
            self.start(table, action, who, intent, self.action_terms(table, who, action))

    def keeps_time(self, old: Intent, new: Intent) -> bool:
        """New targets, a split or another defence leave a pending action where it is."""
        return (old.do, old.weapon, old.aim, old.spell, old.points) == (
            (new.do, new.weapon, new.aim, new.spell, new.points)
        )

    def start(
        self,
        table: Table,
        action: str,
        who: Combatant,
        intent: Intent,
        terms: list[Term],
        **more: Any,
    ) -> Pending:
        if who.penalties:
            terms = terms + self.penalty_terms(who)
        # Were an action to take no time, the clock would never move again.
        if total(terms) < 1 and not self.in_ambush(table, who):
            terms = [*terms, Term("at least 1", 1 - total(terms))]
        details = self.details_of(intent) | more
        return self.wind_up(table, action, who, self.now(table) + terms, **details)

    def plan_attack(self, table: Table, who: Combatant, intent: Intent) -> None:
        target, terms = table.state.combatants[intent.targets[0]], [AMBUSH]
        if not self.in_ambush(table, who):
            terms = self.attack_terms(table, who, who.weapon(str(intent.weapon)))
            terms += self.aim_terms(table, who) if intent.aim else []
            terms += self.movement_terms(who, who, target) if who.position else []
        split = len(intent.targets)
        first = self.start(table, "attack", who, intent, terms, split=split, nth=1)
        self.plan_split(table, who, intent, first, 1)

    def plan_split(
        self, table: Table, who: Combatant, intent: Intent, last: Pending, planned: int
    ) -> None:
        """Schedule a blow for each target after the first `planned`."""
        combatants = table.state.combatants
        for index in range(planned, len(intent.targets)):
            nth = last.details["nth"] + 1
            terms = [Term("blow before", last.due), *self.split_terms(table, who, nth)]
            terms += self.movement_terms(
                who, combatants[intent.targets[index - 1]], combatants[intent.targets[index]]
            )
            details = last.details | {"target": intent.targets[index], "nth": nth}
            last = self.wind_up(table, "attack", who, terms, **details)

    def retarget(
        self, table: Table, who: Combatant, intent: Intent, pending: list[Pending]
    ) -> None:
        if intent.do != "attack":
            self.move_action(table, who, pending[0], [*pending[0].terms], **self.details_of(intent))
            return
        # Once a split has begun, its blows keep their share of the skill.
        begun = pending[0].details["nth"] > 1
        split = pending[0].details["split"] if begun else len(intent.targets)
        self.cancel(table, pending[len(intent.targets) :])
        last, start = None, who
        for item, id in zip(pending, intent.targets, strict=False):
            target, terms = table.state.combatants[id], list(item.terms)
            if last:
                terms[0] = terms[0]._replace(value=last.due)
            paid = sum(value for label, value in terms if label == "movement")
            further = total(self.movement_terms(who, start, target)) - paid
            if further > 0 and id != item.details["target"] and not self.in_ambush(table, who):
                terms.append(Term("movement", further))
            last, start = self.move_action(table, who, item, terms, target=id, split=split), target
        assert last
        self.plan_split(table, who, intent, last, len(pending))

    def plan_shot(self, table: Table, who: Combatant, intent: Intent) -> None:
        if self.in_ambush(table, who):
            self.start(table, "fire", who, intent, [AMBUSH])
            return
        loaded = who.weapon(str(intent.weapon)).loaded
        terms = self.action_terms(table, who, "fire" if loaded else "load")
        aiming = self.aim_terms(table, who) if intent.aim else []
        if loaded:
            self.start(table, "fire", who, intent, terms + aiming)
        else:
            # The aim is rolled with the intent, and spent once the weapon is loaded.
            self.start(table, "load", who, intent, terms, aiming=[list(term) for term in aiming])

    def carry_on(self, table: Table, who: Combatant, item: Pending) -> None:
        who.delay_rolled_at = -1
        if item.kind == "load" and who.intent:
            terms = self.action_terms(table, who, "fire")
            terms += [Term(*term) for term in item.details["aiming"]]
            self.start(table, "fire", who, who.intent, terms)
        elif not table.state.actions_of(who):
            self.ask_intent(table, who)

    def defence_divisors(self, table: Table, blow: Blow, weapon: Weapon | None) -> list[Term]:
        state, intent = table.state, blow.defender.intent
        if intent and intent.defend_against is not None:
            against = sum(state.combatants[id].status == "in" for id in intent.defend_against)
        else:
            against = len(state.threats_to(blow.defender))
        return [Term("divided", against)] if against > 1 else []
