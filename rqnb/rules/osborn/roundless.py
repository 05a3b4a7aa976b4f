"""The options and questions of Osborn's way of keeping time, gathered from his paragraphs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rqnb.engine import slips as gives
from rqnb.engine.clock import Axis
from rqnb.engine.options import Option
from rqnb.engine.rule import question
from rqnb.model.blow import Blow
from rqnb.model.character import Weapon
from rqnb.model.intent import Intent
from rqnb.model.state import Combatant
from rqnb.model.terms import Term, term_of
from rqnb.rules.osborn.aiming import AIM_DELAY, AIM_DIE
from rqnb.rules.osborn.bleeding import FIRST_AID_TAKES
from rqnb.rules.osborn.clock import DELAY_DIE, OsbornClock, die_terms
from rqnb.rules.osborn.fatigue import FATIGUE_EVERY
from rqnb.rules.osborn.mastery import MASTERY, saving
from rqnb.rules.osborn.parrying import divided
from rqnb.rules.osborn.recurring_damage import BLEED_EVERY, HAZARD_EVERY, SPAN
from rqnb.rules.osborn.splitting import SPLIT_DELAY, SPLIT_DIE
from rqnb.rules.rq3.strike_ranks import StrikeRanks

if TYPE_CHECKING:
    from rqnb.rules.rq3.table import Table


class NoRounds(StrikeRanks):
    axis = Axis("SR")
    __clock__ = OsbornClock

    delay_die = DELAY_DIE
    aim_die = AIM_DIE
    aim_delay = AIM_DELAY
    split_die = SPLIT_DIE
    split_delay = SPLIT_DELAY
    mastery = MASTERY
    bleed_every = BLEED_EVERY
    fatigue_every = FATIGUE_EVERY
    hazard_every = HAZARD_EVERY
    first_aid_takes = FIRST_AID_TAKES
    round_length = Option(
        12, "Strike ranks that a fumble or spell counts as a round.", between=SPAN
    )
    time_limit = Option(1200, "The strike rank at which a fight is a draw.", between=(1, 100_000))

    def attack_terms(self, table: Table, attacker: Combatant, weapon: Weapon) -> list[Term]:
        terms = super().attack_terms(table, attacker, weapon)
        terms += saving(attacker, weapon, terms) if self.mastery else []
        return terms + self.delay_terms(table, attacker, "attack")

    @question(gives.TERMS)
    def action_terms(self, table: Table, who: Combatant, action: str) -> list[Term]:
        """Terms of how long it takes to `load`, `fire`, `flee`, `leave`, or begin to `cast`."""
        return [Term("DEX SR", who.dex_sr), *self.delay_terms(table, who, action)]

    @question(gives.TERMS)
    def delay_terms(self, table: Table, who: Combatant, action: str) -> list[Term]:
        """Terms of the D3 in any action; more is slower."""
        return die_terms(table, who, "delay", self.delay_die, 0, action)

    @question(gives.TERMS)
    def aim_terms(self, table: Table, who: Combatant) -> list[Term]:
        """Terms of the time that aiming adds."""
        return [*die_terms(table, who, "aim_delay", self.aim_die), Term("aim", self.aim_delay)]

    @question(gives.TERMS)
    def split_terms(self, table: Table, who: Combatant, nth: int) -> list[Term]:
        """Terms of how long after the blow before it the `nth` of a split falls, from 2."""
        die = die_terms(table, who, "split_delay", self.split_die, nth)
        return [*die, Term("split", self.split_delay)]

    @question(gives.YES_OR_NO)
    def keeps_time(self, old: Intent, new: Intent) -> bool:
        """True if changing between two intents for one action leaves it on its strike rank."""
        return (old.do, old.weapon, old.aim, old.spell, old.points) == (
            (new.do, new.weapon, new.aim, new.spell, new.points)
        )

    def clock_terms(self, table: Table, kind: str) -> list[Term]:
        return [
            term_of("now", table.state.time),
            term_of("interval", getattr(self, kind + "_every")),
        ]

    def defence_shares(self, table: Table, blow: Blow, weapon: Weapon | None) -> int:
        return divided(table.state, blow)
