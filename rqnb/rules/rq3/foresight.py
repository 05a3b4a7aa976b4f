"""Foreseeing a blow: its real stages are run on a draft, at each location, with average dice.

Luck, tactics and the words on luck's buttons all reckon by this, so they follow any house rule.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial
from math import lcm
from typing import TYPE_CHECKING, Any, NamedTuple

from rqnb.engine.sources import EveryCase, Fixed, Forks, TooLarge
from rqnb.model.blow import Blow, Check
from rqnb.model.character import Weapon
from rqnb.model.drafts import draft_of
from rqnb.model.state import Combatant, State
from rqnb.model.terms import SUCCESS, Level, Term
from rqnb.rules.rq3 import stages
from rqnb.rules.rq3.action import weapon_preference
from rqnb.rules.rq3.wounds import capped

if TYPE_CHECKING:
    from rqnb.rules.rq3.table import Table

MOST_LOCATION_CASES = 2_000


class Hit(NamedTuple):
    """What an average blow does at one location, as far as the armour."""

    location: str
    ways: int
    """How many of the landing's cases come here."""
    harm: list[Term] | None
    """The damage less the parry and the armour, or None if the parry stops it all."""
    is_unchecked: bool
    """Whether the weapon's damage is not rolled, and nothing protects."""


class Landing(NamedTuple):
    """Where a blow may land. Some of its `cases` may be misses."""

    hits: list[Hit]
    cases: int


class _Wounds(NamedTuple):
    fells: float
    damage: float


class Foresight:
    """What a blow would come to with the rolls that it has.

    `outcome` is the verdict, and `parry` the terms that a parry would take off.
    """

    def __init__(self, table: Table, blow: Blow, outcome: str | None = None) -> None:
        aside, draft = table.weighing(blow)
        self._lands = stages.verdict(aside, draft)
        self.outcome: str = outcome or draft.outcome
        self.parry: Sequence[Term] = draft.parry
        level = stages.LEVEL_OF[outcome] if outcome else draft.level
        self._table = table
        self._blow = blow.but(outcome=self.outcome, parry=self.parry, level=level)

    @property
    def landing(self) -> Landing:
        """The hit at each location."""
        if not self._lands:
            return Landing([], 1)
        return _landing_of(self._table, self._table.state, self._blow)

    @property
    def locations(self) -> list[str]:
        """Where it may land."""
        return [hit.location for hit in self.landing.hits]

    @property
    def fells(self) -> float:
        """The chance that it puts him out, over its locations."""
        return self._wounds.fells

    @property
    def damage(self) -> float:
        """The hit points that he loses, on average over its locations."""
        return self._wounds.damage

    @property
    def _wounds(self) -> _Wounds:
        if not self._lands:
            return _Wounds(0, 0)
        table, blow = self._table, self._blow
        task = "wounds", blow.aim
        return table.memory.recall(task, table.state, blow, partial(_try_wounds, table))

    @property
    def sequel(self) -> tuple[list[str], dict[str, Any]]:
        """The kinds of event, and the marks, that the rules would make of it once told.

        A riposte, say, shows only here.
        """
        table, blow = self._table.weighing(self._blow)
        if self._lands:
            stages.work_out(table, blow, stages.STAGES[stages.STAGES.index(stages.location) :])
        kinds: list[str] = []
        table.listeners = self._table.listeners
        table.witness = lambda kind, actor, fields: kinds.append(kind)
        stages.tell_rules(table, blow)
        return kinds, table.state.marks


def _try_wounds(table: Table, state: State, blow: Blow) -> _Wounds:
    """Deal each location's hit to a draft of the defender, and weigh up what they do."""
    (hits, cases), felling, lost = _landing_of(table, state, blow), 0, 0
    for location, ways, harm, _ in hits:
        if harm is not None:
            draft, who = draft_of(state, blow.defender)
            # Whose plans the wound would spoil is of no account here.
            draft.agenda = []
            table.rules.wound(table.aside(draft), who, location, capped(who, location, list(harm)))
            felling += ways if who.status != "in" else 0
            lost += ways * (blow.defender.hit_points - who.hit_points)
    return _Wounds(felling / cases, lost / cases)


def _landing_of(table: Table, state: State, blow: Blow) -> Landing:
    return table.memory.recall(("landing", blow.aim), state, blow, partial(_landing, table))


def _landing(real: Table, state: State, blow: Blow) -> Landing:
    table = real.aside(state)
    ways, hits = _location_ways(table, blow), []
    for location in filter(None, ways):
        aside, draft = table.weighing(blow, dice := Fixed())
        draft.location, harm = location, None
        if stages.work_out(aside, draft, (stages.damage, stages.parry, stages.armour)):
            harm = stages.past_armour(draft)
        is_rolled = any(purpose == "damage" for purpose, _ in dice.thrown)
        hits.append(Hit(location, ways[location], harm, not (is_rolled or draft.protection)))
    return Landing(hits, sum(ways.values()))


def _location_ways(table: Table, blow: Blow) -> dict[str | None, int]:
    """Return in how many equally likely ways it comes to each location, or None for a miss."""
    forks = Forks(MOST_LOCATION_CASES)
    try:
        every = EveryCase(forks)
        cases = list(
            forks.every_case(lambda: table.rules.hit_location(*table.weighing(blow, every)))
        )
    except TooLarge:
        return {table.rules.hit_location(*table.weighing(blow)): 1}
    common = lcm(*[out_of for _, _, out_of in cases])
    ways: dict[str | None, int] = defaultdict(int)
    for location, share, out_of in cases:
        ways[location] += share * common // out_of
    return ways


class Prospect(NamedTuple):
    """One fighter's best blow at another, as tactics reckon it. A skill that he lacks is 0."""

    weapon: Weapon | None = None
    attack: int = 0
    defence: int = 0
    unopposed: float = 0.0
    opposed: float = 0.0
    """A hit's average wound if the defence fails, and if it succeeds."""

    def worth(self, attack: float | None = None, defence: float | None = None) -> float:
        """Return its average wound, with any skills that are given in place of the real ones."""
        met = _share(self.defence if defence is None else defence)
        wound = met * self.opposed + (1 - met) * self.unopposed
        return _share(self.attack if attack is None else attack) * wound


def _share(skill: float) -> float:
    return min(95, max(5, skill)) / 100 if skill else 0.0


def prospect_of(table: Table, attacker: Combatant, defender: Combatant) -> Prospect:
    """Size up the attacker's best blow at the defender. Nothing is changed."""
    rules = table.rules
    usable = [
        one
        for one in attacker.weapons
        if one.attack is not None and not rules.hindrance(attacker, "attack", one)
    ]
    if not usable:
        return Prospect()
    blow = Blow(attacker, defender, min(usable, key=weapon_preference), answered=True)
    blow.threats = 1 + sum(_may_strike(one, defender) for one in table.state.friends(attacker))
    attack = stages.attack_chance(*table.weighing(blow)).value
    hits = _hits(table, blow, attack)
    unopposed = sum(share * table.foresee(blow, hit).damage for hit, share in hits)
    if not (means := stages.defences(table, blow)):
        return Prospect(blow.weapon, attack, 0, unopposed, unopposed)

    defence = stages.defence_chance(*table.weighing(blow), means[0]).value
    met = Check("parry" if means[0] else "dodge", SUCCESS, defence, means[0], SUCCESS, (50, 50))
    opposed = sum(share * table.foresee(blow, hit, met).damage for hit, share in hits)
    if rules.axis.round_length:
        # His one defence of the round may go on another's blow.
        opposed += (unopposed - opposed) * (1 - 1 / blow.threats)
    return Prospect(blow.weapon, attack, defence, unopposed, opposed)


def _hits(table: Table, blow: Blow, skill: int) -> list[tuple[Check, float]]:
    """Return an attack roll for each level of success, with its share of the successes."""
    levels = {face: table.rules.success_level(face, skill) for face in range(1, 101)}
    counts = Counter(level for level in levels.values() if level >= SUCCESS)
    face_of: dict[Level, int] = {level: face for face, level in levels.items()}
    return [
        (
            Check("attack", level, skill, blow.weapon, level, (face_of[level],) * 2),
            n / counts.total(),
        )
        for level, n in counts.items()
    ]


def _may_strike(who: Combatant, foe: Combatant) -> bool:
    """Return whether he means to strike this foe, or has not yet said."""
    return not who.intent or foe.id in who.intent.targets
