"""Playing many fights with nobody at the table, and counting how they end."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from rqnb.engine.sources import Fixed
from rqnb.engine.table import About
from rqnb.model.agenda import Stage
from rqnb.model.dice import Dice, Key
from rqnb.model.errors import InputError, at
from rqnb.model.prompt import Among
from rqnb.model.scenario import Scenario
from rqnb.model.state import Combatant, State
from rqnb.play.autoplayer import Autoplayer, Seeded
from rqnb.play.live import depart, overrule
from rqnb.play.start import next_scripted, starting_state
from rqnb.rules.rq3.steps import begin, step
from rqnb.rules.rq3.table import Table
from rqnb.rules.rq3.wounds import FELLED, LIMBS, is_maimed
from rqnb.studies.setups import ResumePoint, Setup, fresh_seed

FATES = ("dead", "out", "maimed", "bleeding")
ANY_DEAD = "any_dead"


def any_wound_flows(state: State) -> bool:
    """Return whether anyone is still losing blood."""
    return any(item.kind == "bleed" for item in state.agenda)


def fates_at_the_last_blow(state: State) -> list[tuple[str, str]]:
    """Return who is `out` and who is `bleeding` as the fight ends, each with his id."""
    # A fight that is taken up in its aftermath has been left by everyone.
    standing = ("in", "coming", "left") if state.playing_on else ("in", "coming")
    found = []
    for id, who in state.combatants.items():
        if who.status not in standing:
            found.append(("out", id))
        if "flowing" in who.bleeding.values():
            found.append(("bleeding", id))
    return found


def fates_in_the_end(state: State) -> list[tuple[str, str]]:
    """Return the fates after the aftermath, each with an id, or for `ANY_DEAD` a side."""
    found = []
    for id, who in state.combatants.items():
        if who.status in FELLED:
            found.append(("out", id))
        if who.status == "dead":
            found += [("dead", id), (ANY_DEAD, who.side)]
        for place in who.crippled:
            if who.body.locations[place].part in LIMBS and is_maimed(who, place):
                found.append(("maimed", id))
    return found


COUNTS = ("length", "blows", "wounds", "deaths", "luck_spent")
DRAWS = "draws"

Measure = tuple[str, str]
"""("wins", side), a fate and whose it is, or a count and ""."""


class _TakenUp(Seeded):
    """Takes up a live fight in mid-step. What has been rolled stands, and no script rolls."""

    def __init__(self, autoplayer: Autoplayer, standing: ResumePoint, scenario: Scenario) -> None:
        super().__init__(autoplayer)
        self.given, self.thrown, self._scenario = standing.given, dict(standing.thrown), scenario
        self.answers: dict[Key, Any] = {}
        """Every answer, so that the live table can tell the same fight."""

    def roll(self, state: State, owner: Combatant, purpose: str, dice: Dice, about: About) -> int:
        key = owner.next_key(purpose)
        face = dice.roll(self.autoplayer.number(key))
        given, typed = self.given.get(key), self.thrown.pop((owner.id, purpose), None)
        self._skip_script(state, owner, purpose, given.by if given else "user")
        known = given.value if given else typed
        if known is not None:
            with suppress(InputError):
                face = dice.accept(known)
        self.answers[key] = face
        return face

    def decision(self, state: State, owner: Combatant, key: Key, among: Among, about: About) -> Any:
        if key in self.given:
            self._skip_script(state, owner, key[2], self.given[key].by)
            self.answers[key] = self.given[key].value
        else:
            self.answers[key] = super().decision(state, owner, key, among, about)
        return self.answers[key]

    def _skip_script(self, state: State, owner: Combatant, purpose: str, answered_by: str) -> None:
        if next_scripted(owner, purpose) is not None and answered_by == "user":
            depart(state, self._scenario)


class Playout:
    """One simulated fight, from `start`. It keeps no history and no words, and only counts."""

    def __init__(self, setup: Setup, start: State, seed: int, number: int) -> None:
        self._setup, self.state = setup, start.copy()
        standing = setup.standing
        seed = fresh_seed(seed) if standing else seed
        autoplayer = Autoplayer(setup.rules, seed, number, setup.tactics, setup.memory)
        self.taken_up = _TakenUp(autoplayer, standing, setup.scenario) if standing else None
        self._waiting = standing.waiting if standing else ()
        source = self.taken_up or Seeded(autoplayer)
        self.table = Table(setup.rules, self.state, source, self._count, setup.memory)
        self.blows = self.wounds = self.luck_spent = 0

    def _count(self, kind: str, actor: Combatant | None, fields: dict[str, Any]) -> None:
        if kind == "attack":
            self.blows += 1
        elif kind == "wound":
            self.wounds += fields["damage"] > 0
        elif kind == "luck":
            self.luck_spent += fields["spent"]

    def steps(self) -> Iterator[None]:
        """Play to the fight's end, pausing after each step."""
        state, table = self.state, self.table
        if self.taken_up and self._goes_on():
            step(table)
            # The answers that were given belong to that step, and the GM's changes follow it.
            self.taken_up.given, self.taken_up.thrown = {}, {}
            for change in self._waiting:
                overrule(table, change, self._setup.scenario)
        while not state.over or self._goes_on():
            step(table)
            yield

    def _goes_on(self) -> bool:
        agenda = self.state.agenda
        return not self.state.over or bool(agenda and agenda[0].stage == Stage.AT_ONCE)

    def play_to_the_end(self) -> None:
        """Play until the fight is over."""
        for _ in self.steps():
            pass

    def play_aftermath(self) -> None:
        """Play on from the fight's end, as the GM would, until no wound flows."""
        state, table = self.state, self.table
        if not any_wound_flows(state):
            return
        overrule(table, {"play_on": True}, self._setup.scenario)
        step(table)
        while any_wound_flows(state) and not state.over:
            step(table)


def opening(setup: Setup) -> State:
    """Return the state from which each of a set-up's fights is played."""
    if setup.standing:
        return setup.standing.state
    table = Table(setup.rules, starting_state(setup.scenario, setup.rules), Fixed())
    begin(table, setup.scenario.gm)
    return table.state


def play(setup: Setup, start: State, seed: int, number: int) -> dict[Measure, int]:
    """Its measures, with who won last."""
    fight = Playout(setup, start, seed, number)
    fight.play_to_the_end()
    state = fight.state
    length, blows, wounds, luck_spent = state.time, fight.blows, fight.wounds, fight.luck_spent
    at_the_last_blow = fates_at_the_last_blow(state)
    fight.play_aftermath()
    deaths = sum(who.status == "dead" for who in state.combatants.values())
    counts = length, blows, wounds, deaths, luck_spent
    found = {(name, ""): count for name, count in zip(COUNTS, counts, strict=True)}
    found |= dict.fromkeys(at_the_last_blow + fates_in_the_end(state), 1)
    found[(DRAWS, "") if state.winner is None else ("wins", state.winner)] = 1
    return found


@dataclass
class Tally:
    """Whole numbers only, so that the order of adding cannot change a result."""

    fights: int = 0
    sums: Counter[tuple[int, Measure]] = field(default_factory=Counter)
    squares: Counter[tuple[int, Measure]] = field(default_factory=Counter)
    products: Counter[Measure] = field(default_factory=Counter)
    """Of the first two setups' figures for the same fight."""
    examples: dict[str, tuple[int, int]] = field(default_factory=dict)
    """For each kind of fight worth watching, its rank (least is best) and its number."""

    def count(self, number: int, results: Sequence[dict[Measure, int]]) -> None:
        self.fights += 1
        for index, result in enumerate(results):
            for measure, value in result.items():
                self.sums[index, measure] += value
                self.squares[index, measure] += value * value
        first, *others = results
        ending = next(reversed(first))
        for measure, value in first.items() if others else ():
            self.products[measure] += value * others[0].get(measure, 0)
        self.note(f"a win for {ending[1]}" if ending[1] else "a draw", 0, number)
        self.note("the shortest", first["length", ""], number)
        self.note("the longest", -first["length", ""], number)
        if others and ending not in others[0]:
            self.note("a changed result", 0, number)

    def note(self, kind: str, rank: int, number: int) -> None:
        self.examples[kind] = min(self.examples.get(kind, (rank, number)), (rank, number))

    def add(self, other: "Tally") -> None:
        self.fights += other.fights
        self.sums.update(other.sums)
        self.squares.update(other.squares)
        self.products.update(other.products)
        for kind, example in other.examples.items():
            self.note(kind, *example)


def play_batch(setups: Sequence[Setup], seed: int, numbers: range) -> Tally:
    tally, starts = Tally(), [opening(setup) for setup in setups]
    for number in numbers:
        results = []
        for setup, start in zip(setups, starts, strict=True):
            try:
                results.append(play(setup, start, seed, number))
            except InputError:
                with at(f"{setup.scenario.source}, fight {number} of seed {seed}"):
                    raise
        tally.count(number, results)
    return tally
