"""What should he do? Each answer to the present decision, by the chance that his side wins."""

import warnings
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import combinations, islice, takewhile
from typing import Any, NamedTuple

from rqnb.files.nodes import Answer, Node
from rqnb.model.dice import Key
from rqnb.model.errors import InputError
from rqnb.model.intent import Intent
from rqnb.model.menu import Menu, Offer
from rqnb.model.state import State
from rqnb.play.answers import asked_at, autoplayer_at
from rqnb.play.drafts import takes_metres, targets_with_mounts
from rqnb.play.fight import Fight
from rqnb.play.switching import stale_words
from rqnb.play.text.phrases import Phrases
from rqnb.studies.batches import play
from rqnb.studies.forecasts import node_in
from rqnb.studies.intervals import USUAL, Estimate, Width, of_paired_shares, of_share
from rqnb.studies.results import counted_share, text_table, whole_share
from rqnb.studies.setups import Setup
from rqnb.studies.studies import counted

MOST_ANSWERS = 60
NEAREST = 8
"""In a crowd, so many targets are tried."""
MOST_SPLITS = 6
BUDGET = 6_000
CAVEAT = "The kit's tactics play the rest of the fight, for everyone."
FIRST_FIGHTS = 24
"""The fights that every option gets."""
LEAST_FOR_THE_BEST = 200
NOT_WORTH_KNOWING = 0.01
CHALLENGE = Width(2.2)
"""A little past 95%, since an option is looked at many times."""


def _candidates(node: Node) -> list[tuple[Any, str]]:
    """Return the answers worth weighing, with their words, starting with the tactics' own."""
    prompt, state, autoplayer = asked_at(node), node.state, autoplayer_at(node)
    usual = autoplayer.unscripted(prompt, state).value
    if not prompt.menu:
        choices = sorted(prompt.choices, key=lambda choice: choice.value != usual)
        return [(choice.value, choice.text) for choice in choices]
    who, found = state.combatants[str(prompt.owner)], [usual]
    for intent in _intents(prompt.menu, usual, state, who.id):
        with suppress(InputError):
            if (whole := autoplayer.accept(prompt, intent, state)) not in found:
                found.append(whole)
    words = Phrases(state, node.game.rules)
    worded = {words.intent(one, who): one for one in reversed(found[:MOST_ANSWERS])}
    return [(intent, text) for text, intent in reversed(worded.items())]


def _intents(menu: Menu, usual: Intent, state: State, me: str) -> Iterator[Intent]:
    """Yield intents to try, the plain ones first, since a crowd has more than can be tried."""
    who, offers = state.combatants[me], [one for one in menu.legal() if one.do != "go"]

    def remoteness(id: str) -> tuple[bool, float]:
        return state.reached_by(id) not in usual.targets, who.distance_to(state.combatants[id])

    def targets_of(offer: Offer) -> list[str]:
        return sorted(offer.targets, key=remoteness)[:NEAREST]

    # A second weapon is tried on the likeliest target alone.
    best = [offer for offer in offers if offer.do == "cast" or offer is menu.legal(offer.do)[0]]
    for offer in offers:
        if not offer.most_targets:
            yield _taking(offer, ())
        for target in targets_of(offer)[: NEAREST if offer in best else 1]:
            yield _taking(offer, (target,))
    for offer in best:
        mounts = [id for id in targets_with_mounts(offer, state) if id not in offer.targets]
        if offer.do != "cast" and mounts:
            yield _taking(offer, (min(mounts, key=remoteness),))
        if offer.using and takes_metres(offer):
            yield _taking(offer, tuple(targets_of(offer)[:1]), metres=offer.metres)
        for points in offer.points[:-1]:
            yield _taking(offer, tuple(targets_of(offer)[:1]), points=points)
        for many in range(2, offer.most_targets + 1):
            for among in islice(combinations(targets_of(offer), many), MOST_SPLITS):
                yield _taking(offer, among)
    for offer in (one for one in best if one.aims):
        for target in targets_of(offer):
            for location in state.combatants[target].location_hp:
                yield _taking(offer, (target,), aim=location)


def _taking(offer: Offer, targets: tuple[str, ...], **more: Any) -> Intent:
    means: dict[str, Any] = {"spell" if offer.do == "cast" else "weapon": offer.using}
    return Intent(offer.do, targets, **means, **more)


@dataclass
class Runner:
    """One option in a race. Bit `n` of `won` and of `died` is how its fight `n` came out."""

    play: Callable[[int], tuple[int, int]]
    fights: int = 0
    won: int = 0
    died: int = 0

    def run_to(self, fights: int) -> Iterator[None]:
        """Play until it has had so many fights, pausing after each."""
        while self.fights < fights:
            won, died = self.play(self.fights)
            self.won |= won << self.fights
            self.died |= died << self.fights
            self.fights += 1
            yield


class Race:
    """Finds the best option with few fights, by giving them to the leader's likeliest rival."""

    def __init__(self, runners: list[Runner], budget: int) -> None:
        self.runners, self.leader, self.budget = runners, runners[0], budget

    @property
    def fights(self) -> int:
        """How many have been played, over all the options."""
        return sum(runner.fights for runner in self.runners)

    def running(self) -> Generator[None, None, None]:
        """Run the race, pausing after each fight."""
        first = max(2, min(FIRST_FIGHTS, self.budget // (2 * len(self.runners))))
        for runner in self.runners:
            yield from runner.run_to(first)
        self.leader = max(self.runners, key=lambda runner: runner.won.bit_count())
        while challenger := self._challenger():
            goal = challenger.fights + max(first, challenger.fights // 4)
            if challenger.fights < self.leader.fights:
                goal = min(goal, self.leader.fights)
            yield from self.leader.run_to(goal)
            yield from challenger.run_to(goal)
            if goal == self.leader.fights and self._is_ahead(challenger):
                self.leader = challenger

    def _challenger(self) -> Runner | None:
        """Return the option to play next: the leader, if only its own chance is too rough."""
        rivals = [runner for runner in self.runners if runner is not self.leader]
        if self.fights < self.budget:
            hopes = [self.gap(runner, "won", CHALLENGE).high for runner in rivals]
            if max(hopes, default=0) > NOT_WORTH_KNOWING:
                return rivals[hopes.index(max(hopes))]
            if self.leader.fights < LEAST_FOR_THE_BEST:
                return self.leader
        # One who is ahead on fewer fights must catch up, or the order would be a guess.
        return next(filter(self._is_ahead, rivals), None)

    def _is_ahead(self, runner: Runner) -> bool:
        return self.share(runner, "won").value > self.share(self.leader, "won").value + 1e-9

    def gap(self, runner: Runner, what: str, width: Width = USUAL) -> Estimate:
        """Return an option's share less the leader's, with its interval, in the fights of both."""
        fights = min(runner.fights, self.leader.fights)
        his, leader_s = (getattr(one, what) % (1 << fights) for one in (runner, self.leader))
        gained, lost = (his & ~leader_s).bit_count(), (leader_s & ~his).bit_count()
        return Estimate((gained - lost) / fights, *of_paired_shares(gained, lost, fights, width))

    def share(self, runner: Runner, what: str) -> Estimate:
        """Return an option's share of fights "won" or "died", with its interval.

        One that has had few fights may have had easy ones, or hard. So its results where the
        leader's went each way are weighed by how often those do.
        """
        his, leader_s, fights = getattr(runner, what), getattr(self.leader, what), runner.fights
        value, (low, high) = his.bit_count() / fights, of_share(his.bit_count(), fights)
        shared = (leader_s % (1 << fights)).bit_count()
        if fights < self.leader.fights and 0 < shared < fights:
            often, both = leader_s.bit_count() / self.leader.fights, (his & leader_s).bit_count()
            alone = his.bit_count() - both
            value = often * both / shared + (1 - often) * alone / (fights - shared)
        return Estimate(value, min(low, value), max(high, value))


class Ranked(NamedTuple):
    """One answer, with its chance of a `win` (95%: `low` to `high`) and that he `dies`."""

    answer: Any
    text: str
    win: float
    low: float
    high: float
    dies: float
    fights: int

    def figures(self) -> str:
        """Format its chances in a line."""
        low, high = (round(100 * end) for end in (self.low, self.high))
        wins, dies = (counted_share(one, self.fights) for one in (self.win, self.dies))
        return f"wins {wins} ({low} to {high}%), dies {dies}"


class Advice:
    """The answers to a decision, ranked. It shows as a picture, and prints as a table.

    With `now`, the decision is one that play has gone past, and the rolls since are known.
    """

    def __init__(self, node: Node, seed: int, fights: int, now: Node | None = None) -> None:
        setup, prompt = Setup.resuming(node), asked_at(node)
        if not prompt.is_decision:
            raise InputError(
                f"there is nothing to decide just now. {prompt.text} "
                "Answer that, or go on to the next decision."
            )
        self._who, self.seed = node.state.combatants[str(prompt.owner)], seed
        self.name, self.question = node.state.label(self._who.id), prompt.text
        self._caveat = f"{CAVEAT} {stale_words(setup.rules)}".strip()
        self.answers = _candidates(node)
        rolls, runners = _rolls_between(node, now or node), []
        for answer, _ in self.answers:
            setup = Setup.resuming(node, rolls | {prompt.key: Answer(answer, "user")})
            runners.append(Runner(partial(self._play, setup)))
        self.race = Race(runners, fights)

    def _play(self, setup: Setup, number: int) -> tuple[int, int]:
        result = play(setup, self.seed, number)
        return result["wins", self._who.side], result["dead", self._who.id]

    def playing(self) -> Generator[None, None, None]:
        """Play the fights, pausing after each."""
        return self.race.running()

    @property
    def fights(self) -> int:
        """How many were played, over all the options."""
        return self.race.fights

    def _ranking(self) -> list[tuple[Runner, Ranked]]:
        race, ranked = self.race, []
        for runner, (answer, text) in zip(race.runners, self.answers, strict=True):
            if runner.fights:
                given = answer.stated() if isinstance(answer, Intent) else answer
                wins, dies = race.share(runner, "won"), race.share(runner, "died").value
                ranked.append((runner, Ranked(given, text, *wins, dies, runner.fights)))
        return sorted(ranked, key=lambda one: (-round(one[1].win, 9), one[0] is not race.leader))

    @property
    def options(self) -> list[Ranked]:
        """The answers that have been tried, the best first."""
        return [option for _, option in self._ranking()]

    @property
    def verdict(self) -> str:
        """Which answer is best and how surely, in a few sentences."""
        race, ranking = self.race, self._ranking()
        if len(ranking) < len(self.answers):
            return f"Stopped before every answer was tried. The wins are for {self._who.side}."
        best, *others = (option for _, option in ranking)
        wins, dies = (counted_share(one, best.fights) for one in (best.win, best.dies))
        first = (
            f"{_sentence(best.text)} Then the chance of a win for {self._who.side} is {wins}, "
            f"and that {self.name} dies {dies}."
        )
        level = [(runner, one) for runner, one in ranking if race.gap(runner, "won").high >= 0]
        if len(level) == 1:
            how = "The best is plain." if others else "There is only one answer."
            return f"{how} {first} {self._caveat}"
        runner, safest = min(level, key=lambda pair: pair[1].dies)
        if race.gap(runner, "died").high < 0:
            first += f" The safest of them: {_sentence(safest.text)}"
        return (
            f"The best cannot be told apart: {len(level)} answers may be as good as each other. "
            f"Narrowly first: {first} {self._caveat}"
        )

    def __repr__(self) -> str:
        rows = [["", "wins", "95% from", "to", "dies", "fights"]]
        for one in self.options:
            wins, dies = (counted_share(share, one.fights) for share in (one.win, one.dies))
            low, high = whole_share(one.low), whole_share(one.high)
            rows.append([one.text, wins, low, high, dies, f"{one.fights:,}"])
        return "\n".join([self.question, self.verdict, *text_table(rows)])

    def as_json(self) -> dict[str, Any]:
        """Return the verdict and the options as JSON values."""
        options = [one._asdict() for one in self.options]
        about = {"question": self.question, "fights": self.fights, "seed": self.seed}
        return {"verdict": self.verdict, "options": options} | about

    def _repr_mimebundle_(self, **options: Any) -> Any:
        # Imported only now, so that `import rqnb` loads no UI library.
        from rqnb.charts.study_chart import advice_chart

        return advice_chart(self)._repr_mimebundle_(**options)


def _rolls_between(since: Node, now: Node) -> dict[Key, Answer]:
    """Return the rolls that followed a choice in its own step."""
    return {
        asked.key: one.cause.answer
        for one in takewhile(lambda one: one is not since, now.back())
        if one.cause.answer and one.parent and one.parent.step.start is since.step.start
        if (asked := one.parent.prompt) and asked.dice
    }


def _sentence(text: str) -> str:
    return text[:1].upper() + text[1:].rstrip(".") + "."


def advise(fight: Fight, fights: int = BUDGET, *, seed: int | None = None) -> Advice:
    """Rank the answers to a fight's present decision by the chance that his side wins.

    It plays about `fights` fights at the most, with dice from `seed`, and does not change the
    fight. `options[0].answer` of the result can be given to `Fight.answer`.
    """
    seed, fights, _ = counted({"seed": seed}, fights)
    advice = Advice(node_in(fight), seed, fights)
    if stale := stale_words(fight.rules):
        warnings.warn(stale, stacklevel=2)
    with suppress(KeyboardInterrupt):
        for _ in advice.playing():
            pass
    return advice
