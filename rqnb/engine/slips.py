"""Catching the usual slips in a house rule, and laying each at the user's own method."""

from collections.abc import Callable, Iterable
from difflib import get_close_matches
from functools import wraps
from numbers import Real
from typing import Any, NamedTuple

from rqnb.model.blow import VERDICTS, Blow, Check
from rqnb.model.dice import dice
from rqnb.model.errors import InputError, TracedError, listed, quoted
from rqnb.model.terms import Chance, Level, Term
from rqnb.model.unseen import Part


class Slip(TracedError):
    """A fault in a house rule, which names its method."""


class Gives(NamedTuple):
    """What a method must give. `accept` takes the result and the arguments, or raises Wrong."""

    words: str
    accept: Callable[[Any, tuple[Any, ...]], Any]
    may_be_none: bool = False


class Wrong(Exception):
    """A result is not of the kind expected. The text, if any, says more."""


def such_that(words: str, fits: Callable[[Any], bool], may_be_none: bool = False) -> Gives:
    """Describe a result that passes the test `fits`."""

    def accept(result: Any, given: object) -> Any:
        if not fits(result):
            raise Wrong
        return result

    return Gives(words, accept, may_be_none)


def one_of(words: Iterable[str], may_be_none: bool = False) -> Gives:
    """Describe a result that is one of these words."""
    known = tuple(words)
    choices = [repr(word) for word in known]
    if may_be_none:
        choices.append("None")
    return such_that(listed(choices, "or"), lambda result: result in known, may_be_none)


def as_terms(result: Any, given: object = ()) -> Any:
    """Return a list of terms made from any pairs of a label and a number, or raise Wrong."""
    if isinstance(result, (Term, str)) or not isinstance(result, (list, Iterable)):
        raise Wrong
    terms = list(result)
    for place, term in enumerate(terms):
        if type(term) is Part:
            continue
        if not isinstance(term, (tuple, list)) or len(term) != 2:
            raise Wrong(f"{quoted(term)} is not a term.")
        if not isinstance(term[0], str) or not isinstance(term[1], (int, float, Real)):
            raise Wrong(f"In {quoted(tuple(term))} the label must come first, and then a number.")
        if type(term) is not Term:
            terms[place] = Term(*term)
    return terms


def _divisors(result: Any, given: object) -> Any:
    terms = as_terms(result)
    for _, value in terms:
        if value <= 0:
            raise Wrong("A divisor must be above 0.")
    return terms


def _as_argument(gives: Gives, given: Any) -> list[Term]:
    try:
        terms: list[Term] = gives.accept(given, ())
    except Wrong as wrong:
        raise InputError(f"{quoted(given)} is not {gives.words}. {wrong}".rstrip()) from None
    return terms


def checked_terms(given: Any) -> list[Term]:
    """Return the terms that a rule has passed as an argument, or say what is wrong with them."""
    return _as_argument(TERMS, given)


def checked_divisors(given: Any) -> list[Term]:
    """Return the divisors that a rule has passed as an argument, or say what is wrong."""
    return _as_argument(DIVISORS, given)


def _dice(result: Any, given: object) -> str:
    try:
        dice(str(result))
    except InputError as error:
        raise Wrong(str(error)) from None
    return str(result)


def _level(result: Any, given: object) -> Level:
    if not isinstance(result, int) or not 0 <= result < len(Level):
        raise Wrong
    return Level(result)


def _location(result: Any, given: tuple[Any, ...]) -> Any:
    target = next(one.defender for one in given if isinstance(one, Blow))
    if not isinstance(result, str) or result not in (*target.max_location_hp, "anywhere"):
        raise Wrong(f"{target.name} has {listed(target.max_location_hp)}.")
    return result


def _anything(result: Any, given: object) -> Any:
    return result


def _is_number(result: object) -> bool:
    return isinstance(result, int | float | Real)


TERMS = Gives('a list of terms, such as [Term("pain", -10)]', as_terms)
DIVISORS = Gives('a list of terms, such as [Term("dazed", 2)]', _divisors)
DICE = Gives('dice, such as "1D6"', _dice)
LEVEL = Gives("a Level", _level)
LOCATION = Gives("a location, or None for a miss", _location, may_be_none=True)
VERDICT = one_of(VERDICTS)
NUMBER = such_that("a number", _is_number)
NUMBERS = such_that(
    "a tuple of numbers", lambda result: isinstance(result, tuple | list) or _is_number(result)
)
WORDS = such_that("a list of locations", lambda result: isinstance(result, list | tuple))
TEXT = such_that('text, or "" for no reason', lambda result: isinstance(result, str), True)
CHANCE = such_that("what super().chance gives", lambda result: isinstance(result, Chance))
CHECK = such_that("a roll, such as the one it is given", lambda result: isinstance(result, Check))
YES_OR_NO = Gives("true or false", _anything, may_be_none=True)
NOTHING = Gives("nothing", _anything, may_be_none=True)


def guarded(place: str, method: Callable[..., Any], gives: Gives) -> Callable[..., Any]:
    """Wrap a user's method, so that its result is checked and any error is traced to `place`."""

    _, accept, may_be_none = gives

    @wraps(method)
    def checked(*given: Any, **named: Any) -> Any:
        try:
            result = method(*given, **named)
        except TracedError:
            raise
        except InputError as error:
            raise Slip(f"{place}: {error}") from error
        except Exception as error:
            note_place(error, f"the house rule {place}")
            raise
        if result is None:
            if may_be_none:
                return None
            raise Slip(f"{place} gave nothing. Is `return` missing? It must give {gives.words}.")
        if accept is _anything:
            return result
        try:
            return accept(result, (*given, *named.values()) if named else given)
        except Wrong as wrong:
            said = f"{place} gave {quoted(result)}, but must give {gives.words}. {wrong}"
            raise Slip(said.rstrip()) from None

    return checked


def note_place(error: Exception, place: str) -> None:
    """Add a note to one of Python's own errors, saying whose code raised it."""
    if not getattr(error, "__notes__", None):
        near = []
        if isinstance(error, AttributeError) and error.name:
            near = get_close_matches(error.name, [n for n in dir(error.obj) if n[0] != "_"], 1)
        error.add_note(f"In {place}." + "".join(f" Try {n!r}." for n in near))
