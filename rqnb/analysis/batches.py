"""Playing many fights. Only sums are kept."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from rqnb.analysis.fates import any_wound_flows, fates_at_the_last_blow, fates_in_the_end
from rqnb.analysis.setups import Setup
from rqnb.analysis.standing import fresh_seed
from rqnb.analysis.unattended import Unattended
from rqnb.engine.table import D100
from rqnb.model.dice import Dice, key_number
from rqnb.model.errors import InputError, at
from rqnb.model.state import Combatant, Stage, State
from rqnb.model.terms import Level
from rqnb.play.autoplayer import Autoplayer
from rqnb.play.start import next_scripted, starting_state
from rqnb.play.story import depart, overrule
from rqnb.rules.rq3.steps import begin, step

COUNTS = ("length", "blows", "wounds", "deaths", "luck_spent")
DRAWS = "draws"

Measure = tuple[str, str]
"""("wins", side), a fate and whose it is, or a count and ""."""


class SimulationTable(Unattended):
    """No snapshots and no words: it only counts."""

    blows = wounds = deaths = luck_spent = 0

    def __init__(self, setup: Setup, state: State, seed: int, number: int) -> None:
        super().__init__(setup.rules, state, Autoplayer(setup.rules, seed, number, setup.tactics))
        self._scenario = setup.scenario

    @property
    def is_done(self) -> bool:
        return self.state.over

    def go_on(self) -> None:
        step(self)

    def play_aftermath(self) -> None:
        """Play on from the fight's end, as the GM would, until no wound flows."""
        state = self.state
        if not any_wound_flows(state):
            return
        overrule(self, {"play_on": True}, self._scenario)
        step(self)
        while any_wound_flows(state) and not state.over:
            step(self)

    def throw(self, owner: Combatant, purpose: str, dice: Dice, read: Any, about: Any) -> Any:
        key = owner.next_key(purpose)
        if not owner.sheet.script or (face := self.scripted_roll(owner, key, dice)) is None:
            face = dice.roll(self.autoplayer.salt ^ key_number(key))
        self.face = face
        return read(face) if read else face

    def roll_level(
        self, owner: Combatant, purpose: str, level_of: Callable[[int], Level], about: Any
    ) -> tuple[Level, tuple[int, int]]:
        self.blows += purpose == "attack" and "again" not in about
        face = self.throw(owner, purpose, D100, None, about)
        return level_of(face), (face, face)

    def decide(self, owner: Combatant, purpose: str, among: Any, about: Any) -> Any:
        return self.answer(owner, owner.next_key(purpose), among, about)

    def record(self, kind: str, actor: Combatant | None, **fields: Any) -> None:
        if kind == "wound":
            self.wounds += fields["damage"] > 0
        elif kind == "out":
            self.deaths += fields["reason"] == "dead"
        elif kind == "luck":
            self.luck_spent += fields["spent"]


class ForecastTable(SimulationTable):
    """It takes up a live fight in mid-step. What has been rolled stands, and no script rolls."""

    def __init__(self, setup: Setup, state: State, seed: int, number: int) -> None:
        super().__init__(setup, state, seed, number)
        assert setup.standing
        self._given, self._thrown = setup.standing.given, dict(setup.standing.thrown)
        self._waiting = setup.standing.waiting
        self.deaths = sum(who.status == "dead" for who in state.combatants.values())

    def go_on(self) -> None:
        step(self)
        if self._given or self._waiting:
            waiting, self._given, self._thrown, self._waiting = self._waiting, {}, {}, ()
            for change in waiting:
                overrule(self, change, self._scenario)

    @property
    def is_done(self) -> bool:
        agenda = self.state.agenda
        return self.state.over and not (agenda and agenda[0].stage == Stage.AT_ONCE)

    def throw(self, owner: Combatant, purpose: str, dice: Dice, read: Any, about: Any) -> Any:
        key = owner.next_key(purpose)
        self.face = dice.roll(self.autoplayer.salt ^ key_number(key))
        given, typed = self._given.get(key), self._thrown.pop((owner.id, purpose), None)
        self._skip_script(owner, purpose, given.by if given else "user")
        known = given.value if given else typed
        if known is not None:
            with suppress(InputError):
                self.face = dice.accept(known)
        return read(self.face) if read else self.face

    def decide(self, owner: Combatant, purpose: str, among: Any, about: Any) -> Any:
        key = owner.next_key(purpose)
        if key not in self._given:
            return self.answer(owner, key, among, about)
        self._skip_script(owner, purpose, self._given[key].by)
        return self._given[key].value

    def _skip_script(self, owner: Combatant, purpose: str, answered_by: str) -> None:
        if next_scripted(owner, purpose) is not None and answered_by == "user":
            depart(self.state, self._scenario)


def opening(setup: Setup) -> State:
    if setup.standing:
        return setup.standing.state
    table = SimulationTable(setup, starting_state(setup.scenario, setup.rules), 0, 0)
    begin(table, setup.scenario.gm)
    return table.state


def table_for(setup: Setup, start: State, seed: int, number: int) -> SimulationTable:
    if setup.standing:
        return ForecastTable(setup, start.copy(), fresh_seed(seed), number)
    return SimulationTable(setup, start.copy(), seed, number)


def play(setup: Setup, start: State, seed: int, number: int) -> dict[Measure, int]:
    """Its measures, with who won last."""
    table = table_for(setup, start, seed, number)
    while not table.is_done:
        table.go_on()
    state = table.state
    length, blows, wounds, luck_spent = state.time, table.blows, table.wounds, table.luck_spent
    at_the_last_blow = fates_at_the_last_blow(state)
    table.play_aftermath()
    counts = length, blows, wounds, table.deaths, luck_spent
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
