"""Playing many fights with nobody at the table, and counting how they end."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from rqnb.engine.sources import Fixed
from rqnb.engine.table import About
from rqnb.model.agenda import Stage
from rqnb.model.dice import Dice, Key, mix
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
from rqnb.studies.setups import ResumePoint, Setup

FATES = ("dead", "out", "maimed", "bleeding")
ANY_DEAD = "any_dead"
COUNTS = ("length", "blows", "wounds", "deaths", "luck_spent")
DRAWS = "draws"

Measure = tuple[str, str]
"""("wins", side), a fate and whose it is, or a count and ""."""


def any_wound_flows(state: State) -> bool:
    """Return whether anyone is still losing blood."""
    return any(item.kind == "bleed" for item in state.agenda)


def _fates_at_the_last_blow(state: State) -> list[tuple[str, str]]:
    """Return who is `out` and who is `bleeding` as the fight ends, each with his id."""
    # A fight that is taken up in its aftermath has been left by everyone.
    still_in = ("in", "coming", "left") if state.playing_on else ("in", "coming")
    found = []
    for id, who in state.combatants.items():
        if who.status not in still_in:
            found.append(("out", id))
        if "flowing" in who.bleeding.values():
            found.append(("bleeding", id))
    return found


def _fates_in_the_end(state: State) -> list[tuple[str, str]]:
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


class _Resumed(Seeded):
    """A source that takes up a live fight in mid-step: its rolls stand, and no script rolls."""

    def __init__(self, autoplayer: Autoplayer, resume: ResumePoint, scenario: Scenario) -> None:
        super().__init__(autoplayer)
        self.given, self.thrown, self._scenario = resume.given, dict(resume.thrown), scenario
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
        resume = setup.resume
        if resume:
            # Even given the fight's own seed, it must not roll the dice that are in store.
            seed = mix(seed) | 1 << 63
        autoplayer = Autoplayer(setup.rules, seed, number, setup.tactics, setup.memory)
        self.resumed = _Resumed(autoplayer, resume, setup.scenario) if resume else None
        self._waiting = resume.waiting if resume else ()
        source = self.resumed or Seeded(autoplayer)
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
        if self.resumed and self._goes_on():
            step(table)
            # The answers that were given belong to that step, and the GM's changes follow it.
            self.resumed.given, self.resumed.thrown = {}, {}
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
    if setup.resume:
        return setup.resume.state
    table = Table(setup.rules, starting_state(setup.scenario, setup.rules), Fixed())
    begin(table, setup.scenario.gm)
    return table.state


def play(setup: Setup, start: State, seed: int, number: int) -> dict[Measure, int]:
    """Play one fight and its aftermath, and return its measures. The last key is who won."""
    fight = Playout(setup, start, seed, number)
    fight.play_to_the_end()
    state = fight.state
    length, blows, wounds, luck_spent = state.time, fight.blows, fight.wounds, fight.luck_spent
    at_the_last_blow = _fates_at_the_last_blow(state)
    fight.play_aftermath()
    deaths = sum(who.status == "dead" for who in state.combatants.values())
    counts = length, blows, wounds, deaths, luck_spent
    found = {(name, ""): count for name, count in zip(COUNTS, counts, strict=True)}
    found |= dict.fromkeys(at_the_last_blow + _fates_in_the_end(state), 1)
    found[(DRAWS, "") if state.winner is None else ("wins", state.winner)] = 1
    return found


@dataclass
class Tally:
    """The sums over many fights, in whole numbers so that the order of adding cannot matter."""

    fights: int = 0
    sums: Counter[tuple[int, Measure]] = field(default_factory=Counter)
    squares: Counter[tuple[int, Measure]] = field(default_factory=Counter)
    products: Counter[Measure] = field(default_factory=Counter)
    """Of the first two setups' figures for the same fight."""
    examples: dict[str, tuple[int, int]] = field(default_factory=dict)
    """For each kind of fight worth watching, its rank (least is best) and its number."""

    def count(self, number: int, results: Sequence[dict[Measure, int]]) -> None:
        """Add one fight's measures under each set-up."""
        self.fights += 1
        for index, result in enumerate(results):
            for measure, value in result.items():
                self.sums[index, measure] += value
                self.squares[index, measure] += value * value
        first, *others = results
        ending = next(reversed(first))
        if others:
            for measure, value in first.items():
                self.products[measure] += value * others[0].get(measure, 0)
        self._offer_example(f"a win for {ending[1]}" if ending[1] else "a draw", 0, number)
        self._offer_example("the shortest", first["length", ""], number)
        self._offer_example("the longest", -first["length", ""], number)
        if others and ending not in others[0]:
            self._offer_example("a changed result", 0, number)

    def _offer_example(self, kind: str, rank: int, number: int) -> None:
        self.examples[kind] = min(self.examples.get(kind, (rank, number)), (rank, number))

    def add(self, other: "Tally") -> None:
        """Add the fights of another tally."""
        self.fights += other.fights
        self.sums.update(other.sums)
        self.squares.update(other.squares)
        self.products.update(other.products)
        for kind, example in other.examples.items():
            self._offer_example(kind, *example)


def play_batch(setups: Sequence[Setup], seed: int, numbers: range) -> Tally:
    """Play the fights with these numbers under each set-up, and return their tally."""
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
