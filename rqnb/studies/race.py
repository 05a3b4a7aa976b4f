"""Finding the best of several options with few fights. All are played on the same dice."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass

from rqnb.studies import intervals

FIRST = 24
"""The fights that every option gets."""
LEAST_FOR_THE_BEST = 200
NOT_WORTH_KNOWING = 0.01
CHALLENGE = intervals.Caution(2.2)
"""A little past 95%, since an option is looked at many times."""


@dataclass
class Runner:
    """Bit `n` of `won` and of `died` is how fight `n` came out."""

    play: Callable[[int], tuple[bool, bool]]
    fights: int = 0
    won: int = 0
    died: int = 0

    def run_to(self, fights: int) -> Iterator[None]:
        while self.fights < fights:
            won, died = self.play(self.fights)
            self.won |= won << self.fights
            self.died |= died << self.fights
            self.fights += 1
            yield


class Race:
    """Fights go to whichever option could most plausibly beat the leader, so losers get few."""

    def __init__(self, runners: list[Runner], budget: int) -> None:
        self.runners, self.leader, self.budget = runners, runners[0], budget

    @property
    def fights(self) -> int:
        return sum(runner.fights for runner in self.runners)

    def running(self) -> Generator[None, None, None]:
        """Pauses after each fight."""
        first = max(2, min(FIRST, self.budget // (2 * len(self.runners))))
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
        """The leader himself, if only his own chance is still too rough."""
        rivals = [runner for runner in self.runners if runner is not self.leader]
        if self.fights < self.budget:
            hopes = [self.gap(runner, "won", CHALLENGE)[2] for runner in rivals]
            if max(hopes, default=0) > NOT_WORTH_KNOWING:
                return rivals[hopes.index(max(hopes))]
            if self.leader.fights < LEAST_FOR_THE_BEST:
                return self.leader
        # One who is ahead on fewer fights must catch up, or the order would be a guess.
        return next(filter(self._is_ahead, rivals), None)

    def _is_ahead(self, runner: Runner) -> bool:
        return self.share(runner, "won")[0] > self.share(self.leader, "won")[0] + 1e-9

    def gap(
        self, runner: Runner, what: str, caution: intervals.Caution = intervals.USUAL
    ) -> tuple[float, float, float]:
        """His share less the leader's, with its interval, in the fights that both have played."""
        fights = min(runner.fights, self.leader.fights)
        his, leader_s = (getattr(one, what) % (1 << fights) for one in (runner, self.leader))
        gained, lost = (his & ~leader_s).bit_count(), (leader_s & ~his).bit_count()
        return (gained - lost) / fights, *intervals.of_paired_shares(gained, lost, fights, caution)

    def share(self, runner: Runner, what: str) -> tuple[float, float, float]:
        """With its interval. One who has had few fights may have had easy ones, or hard.

        So his results where the leader's went each way are weighed by how often those do.
        """
        his, leader_s, fights = getattr(runner, what), getattr(self.leader, what), runner.fights
        value, (low, high) = his.bit_count() / fights, intervals.of_share(his.bit_count(), fights)
        shared = (leader_s % (1 << fights)).bit_count()
        if fights < self.leader.fights and 0 < shared < fights:
            often, both = leader_s.bit_count() / self.leader.fights, (his & leader_s).bit_count()
            value = often * both / shared + (1 - often) * (his.bit_count() - both) / (
                fights - shared
            )
        return value, min(low, value), max(high, value)
