"""How a misconception is declared, and the helpers that they share."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from rqnb.model.terms import Kind, Term, total
from rqnb.rules.rq3.game import HouseRule
from rqnb.rules.shelf import summary_of
from rqnb.rules.systems import Phases, Roundless, Rules
from rqnb.teaching.scenes import is_changed

R = TypeVar("R", bound=type[HouseRule])

if TYPE_CHECKING:
    # These tell the type checker what `super()` will be, once a mistake is laid on a rule set.
    class OnRoundless(Roundless, HouseRule): ...

    class OnPhases(Phases, HouseRule): ...

else:
    OnRoundless = HouseRule

    class OnPhases(HouseRule):
        """A mistake that can be made only under phase rounds."""

        systems = ("phases",)


class Misconception(NamedTuple):
    """A mistaken rule, with the drills that it bears on. `misconception` explains the rest."""

    rule: type[HouseRule]
    topics: tuple[str, ...]
    states: str = ""
    otherwise: str | None = None

    def diagnosis(self, rules: Rules) -> str:
        """Return what can truly be said to one who makes it under these rules, which may be ""."""
        whole = summary_of(self.rule)
        if not is_changed(rules, *self.states.split()):
            return whole
        return whole.partition(". ")[0] + "." if self.otherwise is None else self.otherwise


MISCONCEPTIONS: list[Misconception] = []


def misconception(*topics: str, states: str = "", otherwise: str | None = None) -> Callable[[R], R]:
    """Declare a house rule as a mistake that these drills diagnose.

    `states` names the options and questions whose printed form its docstring takes for granted.
    Where one of them is changed, only its first sentence is said, or else `otherwise`. With an
    `otherwise` of "", the mistake is not tried at all.
    """

    def declare(rule: R) -> R:
        MISCONCEPTIONS.append(Misconception(rule, topics, states, otherwise))
        return rule

    return declare


def without(terms: list[Term], kind: Kind) -> list[Term]:
    """Return the terms that are not of this kind."""
    return [term for term in terms if term.kind is not kind]


def total_of(terms: list[Term], kind: Kind) -> int:
    """Add up the terms of this kind."""
    return total(term for term in terms if term.kind is kind)


def plus(terms: list[Term], points: int) -> list[Term]:
    """Return the terms with a mistake of so many points added."""
    return [*terms, Term("mistake", points)] if points else terms
