"""Endless made-up situations for one rule, and a record of which rules are still missed."""

from collections.abc import Mapping
from functools import partial

from rqnb.model.errors import InputError
from rqnb.model.names import match
from rqnb.play.display import Displayable
from rqnb.rules.stacking import HouseRulesLike
from rqnb.teaching.asks import Ask, name_of_ask
from rqnb.teaching.exercise import Exercise, find_puzzle, read_misconceptions
from rqnb.teaching.puzzle import is_same
from rqnb.teaching.situations import SITUATIONS, Deal, Dealer, any_melee

STREAK = 3
"""A rule is still missed until this many in a row are right at the first try."""
TRIES = 24
"""How many situations are dealt in search of one that tells the misconceptions apart."""
HOPELESS = 8
"""After this many with nothing to ask, the house rules are taken to have done away with it."""


class Drill(Displayable):
    """Endless exercises on one rule. As a cell's last value it shows its widget.

    `rule` is the name of a drill, or a function of one's own, as `exercise` takes. `seed` makes
    the situations repeatable. `misconceptions` are more mistaken house rules to diagnose.
    """

    def __init__(
        self,
        rule: Ask = "next blow",
        *,
        seed: int | None = None,
        house_rules: HouseRulesLike = None,
        options: Mapping[str, object] | None = None,
        misconceptions: HouseRulesLike = None,
    ) -> None:
        self._rng = Dealer(seed)
        self._rng.house_rules, self._rng.options = house_rules, options or {}
        self._misconceptions = read_misconceptions(misconceptions)
        self._rules = dict(SITUATIONS)
        self._dealt: dict[str, list[Exercise]] = {}
        self._decks: dict[str, list[Deal]] = {}
        self.rule = ""
        self.exercise = self.next(rule or "next blow")

    def __repr__(self) -> str:
        return repr(self.exercise)

    def next(self, rule: Ask | None = None) -> Exercise:
        """Return a new exercise, on the same rule or on `rule`, and make it the present one."""
        rules = dict(self._rules)
        if callable(rule):
            rules[name_of_ask(rule)] = (partial(any_melee, rule),)
        name = match("rule to drill", name_of_ask(rule or self.rule), rules)
        if not (found := self._clearest(self._draw(name, rules[name]), name)):
            raise InputError(f"under these rules, there is nothing to ask about {name}.")
        self._rules, self.rule, self.exercise = rules, name, found
        self._dealt.setdefault(name, []).append(found)
        self._redraw()
        return found

    def _draw(self, rule: str, ways: tuple[Deal, ...]) -> Deal:
        """Draw a way of meeting the rule. Each comes once before any comes twice."""
        left = [way for way in self._decks.get(rule, ()) if way in ways]
        drawn, *self._decks[rule] = left or self._rng.sample(ways, len(ways))
        return drawn

    def _clearest(self, deal: Deal, rule: str) -> Exercise | None:
        """Deal several situations, and return the one that best tells mistakes apart."""
        best, least = None, 0.0
        for tried in range(TRIES):
            if (best and not least) or (tried == HOPELESS and not best):
                break
            try:
                fight, ask, who = deal(self._rng)
                puzzle = find_puzzle(fight, ask, who)
            except InputError:
                # A script may not suit a house rule in one deal, and suit it in the next.
                if best or tried < HOPELESS - 1:
                    continue
                raise
            if puzzle:
                one = Exercise(puzzle, fight.rules, self._misconceptions)
                if (ambiguity := _ambiguity(one, rule)) < least or not best:
                    best, least = one, ambiguity
        return best

    @property
    def scores(self) -> dict[str, list[bool]]:
        """For each rule tried, whether each first answer was right."""
        scores = {}
        for rule, exercises in self._dealt.items():
            if rights := [one._first_try for one in exercises if one._first_try is not None]:
                scores[rule] = rights
        return scores

    @property
    def still_missed(self) -> list[str]:
        """The rules with a wrong answer among their last three first tries."""
        return [rule for rule, rights in self.scores.items() if not all(rights[-STREAK:])]


def _ambiguity(exercise: Exercise, rule: str) -> float:
    """Return the share of this rule's misconceptions whose answer another gives too."""
    mistakes = exercise._mistakes
    own = [one for one in mistakes if one.topic == rule]
    if mistakes and not own and exercise._puzzle.rows:
        return 0  # Among the sums of several people, some mistakes always agree.
    own = own or mistakes
    if not own:
        # Nobody would get it wrong; but a teacher's question may have no misconceptions at all.
        return 2 if rule in SITUATIONS else 0
    alike = [sum(is_same(one.value, other.value) for other in mistakes) for one in own]
    return sum(count > 1 for count in alike) / len(own)
