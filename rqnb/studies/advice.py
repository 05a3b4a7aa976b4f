"""What should he do? Each answer to the present decision, by the chance that his side wins."""

from collections.abc import Generator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from rqnb.files.nodes import Node
from rqnb.model.errors import InputError
from rqnb.model.intent import Intent
from rqnb.play.answers import asked_at
from rqnb.play.fight import Fight
from rqnb.studies import wording
from rqnb.studies.batches import Playout, opening
from rqnb.studies.candidates import candidates
from rqnb.studies.forecasts import node_in, setup_at
from rqnb.studies.race import Race, Runner
from rqnb.studies.setups import Setup
from rqnb.studies.standing import with_later_rolls
from rqnb.studies.studies import counted
from rqnb.studies.wording import counted_share, whole_share

BUDGET = 6_000
CAVEAT = "The kit's tactics play the rest of the fight, for everyone."


class Ranked(NamedTuple):
    """`low` and `high` are the 95% interval of `win`. `dies` is the chance that he dies."""

    answer: Any
    text: str
    win: float
    low: float
    high: float
    dies: float
    fights: int

    def figures(self) -> str:
        low, high = (round(100 * end) for end in (self.low, self.high))
        wins, dies = (counted_share(one, self.fights) for one in (self.win, self.dies))
        return f"wins {wins} ({low} to {high}%), dies {dies}"


class Advice:
    """With `now`, the decision is one that play has gone past, and the rolls since are known."""

    def __init__(self, node: Node, seed: int, fights: int, now: Node | None = None) -> None:
        setup, prompt = setup_at(node), asked_at(node)
        if not prompt.is_decision:
            raise InputError(
                f"there is nothing to decide just now. {prompt.text} "
                "Answer that, or go on to the next decision."
            )
        assert setup.standing
        standing = with_later_rolls(setup.standing, node, now or node)
        self._who, self.seed = node.state.combatants[str(prompt.owner)], seed
        self._name, self._question = node.state.label(self._who.id), prompt.text
        self._answers = candidates(node)
        runners = [
            Runner(
                partial(self._play, replace(setup, standing=standing.answering(prompt.key, one)))
            )
            for one, _ in self._answers
        ]
        self._race = Race(runners, fights)

    def _play(self, setup: Setup, number: int) -> tuple[bool, bool]:
        fight = Playout(setup, opening(setup), self.seed, number)
        fight.play_to_the_end()
        fight.play_aftermath()
        state = fight.state
        return state.winner == self._who.side, state.combatants[self._who.id].status == "dead"

    def _working(self) -> Generator[None, None, None]:
        return self._race.running()

    @property
    def fights(self) -> int:
        """How many were played, over all the options."""
        return self._race.fights

    def _ranking(self) -> list[tuple[Runner, Ranked]]:
        race, ranked = self._race, []
        for runner, (answer, text) in zip(race.runners, self._answers, strict=True):
            if runner.fights:
                given = answer.stated() if isinstance(answer, Intent) else answer
                wins, dies = race.share(runner, "won"), race.share(runner, "died")[0]
                ranked.append((runner, Ranked(given, text, *wins, dies, runner.fights)))
        return sorted(ranked, key=lambda one: (-round(one[1].win, 9), one[0] is not race.leader))

    @property
    def options(self) -> list[Ranked]:
        """The best first."""
        return [option for _, option in self._ranking()]

    @property
    def verdict(self) -> str:
        race, ranking = self._race, self._ranking()
        if len(ranking) < len(self._answers):
            return f"Stopped before every answer was tried. The wins are for {self._who.side}."
        best, *others = (option for _, option in ranking)
        figures = (
            f"the chance of a win for {self._who.side} is {counted_share(best.win, best.fights)}"
        )
        figures += f", and that {self._name} dies {counted_share(best.dies, best.fights)}"
        if not others:
            return f"There is only one answer. {_sentence(best.text)} Then {figures}. {CAVEAT}"
        level = [pair for pair in ranking if race.gap(pair[0], "won")[2] >= 0]
        if len(level) == 1:
            return f"The best is plain. {_sentence(best.text)} Then {figures}. {CAVEAT}"
        runner, safest = min(level, key=lambda pair: pair[1].dies)
        safer = f" The safest of them: {_sentence(safest.text)}" * (race.gap(runner, "died")[2] < 0)
        return (
            f"The best cannot be told apart: {len(level)} answers may be as good as each other. "
            f"Narrowly first: {_sentence(best.text)} Then {figures}.{safer} {CAVEAT}"
        )

    def __repr__(self) -> str:
        rows = [
            (
                *(one.text, counted_share(one.win, one.fights)),
                *(whole_share(one.low), whole_share(one.high)),
                *(counted_share(one.dies, one.fights), f"{one.fights:,}"),
            )
            for one in self.options
        ]
        table = wording.table([("", "wins", "95% from", "to", "dies", "fights"), *rows])
        return "\n".join([self._question, self.verdict, *table])

    def as_json(self) -> dict[str, Any]:
        options = [one._asdict() for one in self.options]
        about = {"question": self._question, "fights": self.fights, "seed": self.seed}
        return {"verdict": self.verdict, "options": options} | about

    def _repr_mimebundle_(self, **options: Any) -> Any:
        # Imported only now, so that `import rqnb` loads no UI library.
        from rqnb.charts.study_chart import advice_chart

        return advice_chart(self)._repr_mimebundle_(**options)


def _sentence(text: str) -> str:
    return text[:1].upper() + text[1:].rstrip(".") + "."


def advise(fight: Fight, fights: int = BUDGET, *, seed: int | None = None) -> Advice:
    """Rank the answers to the present decision, with about so many fights at the most."""
    seed, fights, _ = counted({"fights": fights, "seed": seed})
    advice = Advice(node_in(fight), seed, fights)
    with suppress(KeyboardInterrupt):
        for _ in advice._working():
            pass
    return advice
