"""RuneQuest 3's own round of 10 strike ranks: the baseline that both authors wrote against."""

from collections.abc import Sequence
from typing import Any

from rqnb.engine.options import Option
from rqnb.model.catalogue import average_of
from rqnb.model.character import Weapon
from rqnb.model.ground import REACH, SLACK, towards
from rqnb.model.intent import Intent
from rqnb.model.state import Combatant, Pending, Stage, State
from rqnb.model.terms import Term, total
from rqnb.rules.agenda import Axis
from rqnb.rules.contest import Blow
from rqnb.rules.intents import DEED_OF
from rqnb.rules.rounds import Rounds
from rqnb.rules.strike_ranks import AMBUSH, StrikeRanks
from rqnb.rules.table import Table

ROUND = 10
LEAST_SHARE = 50
"""A skill may be split only into parts of at least this much (recalled)."""


def round_of(time: int) -> int:
    return max(1, (time + ROUND - 1) // ROUND)


class Classic(Rounds, StrikeRanks):
    """Time counts on through the rounds: SR 6 of round 2 is 16."""

    system = "classic"
    axis = Axis("SR", ROUND)

    ready_takes = Option(3, "Strike ranks to ready another arrow.", between=(1, 10))
    change_takes = Option(3, "Strike ranks lost by changing one's intent or target.")
    split_takes = Option(3, "Strike ranks between split blows (recalled).", between=(1, 10))

    def begin(self, table: Table, changes: Sequence[dict[str, Any]]) -> None:
        super().begin(table, changes)
        self.schedule(table, "round", None, [Term("round 2", ROUND + 1)], Stage.ROUND)

    def on_round(self, table: Table, nobody: None, item: Pending) -> None:
        self.schedule(table, "round", None, [*self.now(table), Term("round", ROUND)], Stage.ROUND)
        self.new_round(table)

    def ask_intent(self, table: Table, who: Combatant) -> None:
        state = table.state
        too_late = state.time and not state.time % ROUND and not self.in_ambush(table, who)
        spell_runs_on = not who.planned and state.pending("cast", who)
        if not (too_late or spell_runs_on):
            super().ask_intent(table, who)

    def longest_fight(self) -> int:
        return self.round_limit * ROUND

    def round_end(self, state: State) -> int:
        return round_of(state.time) * ROUND

    def clock_terms(self, table: Table, kind: str) -> list[Term]:
        state = table.state
        past = state.time == self.round_end(state) and state.stage >= Stage.CLOCK
        return [Term("round's end", self.round_end(state) + ROUND * past)]

    def rounds_terms(self, table: Table, rounds: int) -> list[Term]:
        return [*self.now(table), Term(f"{rounds} round{'s' * (rounds != 1)}", rounds * ROUND)]

    def when(self, state: State) -> str:
        number = round_of(state.time)
        return f"Round {number}, SR {state.time - (number - 1) * ROUND}"

    def stamp(self, state: State) -> dict[str, Any]:
        return {"round": round_of(state.time)}

    def may_aim(self) -> bool:
        return True

    def most_blows(self, table: Table, who: Combatant, weapon: Weapon) -> int:
        return max(1, (weapon.attack or 0) // LEAST_SHARE)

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
        if kind == "cast" or total(terms) <= self.round_end(table.state):
            return super().wind_up(table, kind, who, terms, stage, **details)
        lost = Pending(total(terms), stage, 0, 0, kind, who.id, tuple(terms), details)
        table.record("too late", who, item=lost)
        return lost

    def start_terms(self, table: Table, who: Combatant) -> list[Term]:
        """What his wind-up counts from: the round's start, unless he comes late or thinks again."""
        state = table.state
        start = self.round_end(state) - ROUND
        if who.planned:
            terms = [*self.now(table), Term("change of intent", self.change_takes)]
        elif start and state.time == start + 1 and who.intent:
            terms = [Term("round's start", start)]
        else:
            terms = self.now(table)
        who.planned = True
        return terms

    def plan(self, table: Table, who: Combatant, intent: Intent) -> None:
        state, details = table.state, self.details_of(intent)
        pending = state.actions_of(who)
        if pending and who.intent and self.details_of(who.intent) == details:  # noqa: SIM102
            if (who.intent.do, who.intent.targets) == (intent.do, intent.targets):
                return
        self.cancel(table, pending)
        start = self.start_terms(table, who)
        if intent.do == "wait":
            return
        quick, late = [*start, Term("DEX SR", who.dex_sr)], self.penalty_terms(who)
        if intent.do == "attack":
            self.plan_attack(table, who, intent, start, late)
        elif intent.do == "shoot":
            self.plan_shots(table, who, intent, quick + late)
        elif intent.do == "cast":
            points = Term("magic points", intent.points or 0)
            self.wind_up(table, "cast", who, [*quick, points, *late], **details)
        elif intent.do == "first aid" and who.status == "left":
            self.wind_up(
                table,
                "first aid",
                who,
                self.to_round_end(state, self.now(table), "First Aid"),
                **details,
            )
        else:
            self.wind_up(
                table, "flee" if intent.do == "flee" else "leave", who, quick + late, **details
            )

    def to_round_end(self, state: State, terms: list[Term], label: str) -> list[Term]:
        return [*terms, Term(label, max(0, self.round_end(state) - total(terms)))]

    def plan_attack(
        self, table: Table, who: Combatant, intent: Intent, start: list[Term], late: list[Term]
    ) -> None:
        state, weapon = table.state, who.weapon(str(intent.weapon))
        targets = [state.combatants[id] for id in intent.targets]
        closing = self.movement_terms(who, who, targets[0])
        if self.in_ambush(table, who):
            terms = [*self.now(table), AMBUSH, *late]
        elif closing and (mount := self.mount_of(who)):
            quickness = Term("DEX SR", self.dex_sr(average_of(mount)["dex"]))
            terms = [*start, quickness, *closing, Term("weapon SR", weapon.sr), *late]
        else:
            terms = [*start, *self.attack_terms(table, who, weapon), *closing, *late]
        if closing and total(terms) > self.round_end(state):
            terms = self.to_round_end(
                state, [*start, Term("DEX SR", who.dex_sr), *late], "movement"
            )
            self.wind_up(table, "advance", who, terms, target=targets[0].id, using=None)
            return
        if intent.aim and not self.in_ambush(table, who):
            terms = self.to_round_end(state, terms, "aim")
        for index, target in enumerate(targets):
            if index:
                terms = [Term("blow before", total(terms)), Term("split", self.split_takes)]
                terms += self.movement_terms(who, targets[index - 1], target)
            details = self.details_of(intent, index) | {"split": len(targets), "nth": index + 1}
            self.wind_up(table, "attack", who, terms, **details)

    def on_advance(self, table: Table, who: Combatant, item: Pending) -> None:
        """Too far off to strike this round, he does nothing but run, which doubles his pace."""
        target = table.state.combatants[item.details["target"]]
        ranks = sum(value for label, value in item.terms if label == "movement")
        metres = min(2 * ranks * self.pace(who), who.distance_to(target) - REACH)
        if metres > SLACK and who.position and target.position:
            self.walk(table, who, towards(who.position, target.position, metres), "charge")
        self.conclude(table, who, item, "is over")

    def plan_shots(self, table: Table, who: Combatant, intent: Intent, terms: list[Term]) -> None:
        state, weapon = table.state, who.weapon(str(intent.weapon))
        details = self.details_of(intent)
        if self.in_ambush(table, who):
            terms = [*self.now(table), AMBUSH]
        elif not self.is_ready(weapon):
            self.wind_up(table, "load", who, self.to_round_end(state, terms, "loading"), **details)
            return
        elif intent.aim:
            terms = self.to_round_end(state, terms, "aim")
        self.wind_up(table, "fire", who, terms, **details)
        again = [Term("readying", self.ready_takes), Term("DEX SR", who.dex_sr)]
        while not weapon.rounds_per_shot and total(terms + again) <= self.round_end(state):
            terms = [Term("shot before", total(terms)), *again]
            self.wind_up(table, "fire", who, terms, **details)

    def carry_on(self, table: Table, who: Combatant, item: Pending) -> None:
        if item.kind == "cast" and not who.planned:
            who.intent = None
            self.ask_intent(table, who)

    def on_retarget(self, table: Table, who: Combatant, entry: Pending) -> None:
        """A blow or shot whose target is gone may go to another, at the cost of the change."""
        state, chosen = table.state, None
        for item in state.actions_of(who):
            if item.kind not in DEED_OF or self.still_possible(table, who, item):
                continue
            among = self.possible_targets(table, who, item) if item.kind != "cast" else []
            if item.kind == "attack":
                among = [
                    id for id in among if who.distance_to(state.combatants[id]) <= REACH + SLACK
                ]
            chosen = chosen if chosen in among else self.choose_target(table, who, among)
            if not chosen:
                self.cancel(table, [item])
                continue
            change = [Term("change of target", self.change_takes)] * (item.kind != "load")
            self.move_action(
                table, who, item, [*item.terms, *change], **self.turned(state, item, chosen)
            )

    def defence_action(self, blow: Blow, weapon: Weapon | None) -> str:
        """Each weapon can parry once. One dodge covers one foe for the whole round."""
        return f"parry {weapon.name}" if weapon else f"dodge {blow.attacker.id}"

    def may_defend(self, table: Table, blow: Blow, weapon: Weapon | None) -> bool:
        dodged = [action for action in blow.defender.used if action.startswith("dodge ")]
        if dodged and not weapon:
            return self.defence_action(blow, None) in dodged
        return super().may_defend(table, blow, weapon)

    def parry_shares(self, table: Table, blow: Blow, weapon: Weapon) -> int:
        """A parry of 100% or more is split among those who threaten him when he first uses it."""
        who = blow.defender
        if self.defence_action(blow, weapon) in who.used:
            return who.parry_shares
        return max(1, min(len(table.state.threats_to(who)), (weapon.parry or 0) // LEAST_SHARE))

    def defence_divisors(self, table: Table, blow: Blow, weapon: Weapon | None) -> list[Term]:
        shares = self.parry_shares(table, blow, weapon) if weapon else 1
        return [Term("divided", shares)] if shares > 1 else []

    def use_defence(self, table: Table, blow: Blow, weapon: Weapon | None) -> None:
        who, action = blow.defender, self.defence_action(blow, weapon)
        who.parry_shares = self.parry_shares(table, blow, weapon) if weapon else who.parry_shares
        who.used[action] = who.used.get(action, who.parry_shares) - 1
