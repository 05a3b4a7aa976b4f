"""Numbers that carry their own explanation."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import Any, NamedTuple

from rqnb.model.errors import InputError, quoted
from rqnb.model.unseen import Sealed


class Term(NamedTuple):
    """One labelled part of a sum, such as `Term("weapon SR", 2)`."""

    label: str
    value: int


def total(terms: Iterable[Term]) -> int:
    if type(terms) is Sealed:
        return terms.total
    result = 0
    try:
        for _, value in terms:
            result += value
    except (TypeError, ValueError):
        raise InputError(
            f'{quoted(terms)} is not a list of terms, such as [Term("pain", -10)].'
        ) from None
    return result


def plus(terms: list[Term], *more: Term) -> list[Term]:
    """A longer list. Unlike `[*terms, more]`, it does not open one that exact odds have sealed."""
    return terms + list(more)


def signed(number: int) -> str:
    return str(number).replace("-", "−")


def working(terms: Iterable[Sequence[Any]]) -> str:
    """The left side of a sum: `7 (now) + 3 (melee SR) − 1 (mastery)`."""
    text = ""
    for label, value in terms:
        text += f" {'−' if value < 0 else '+'} {abs(value)}" if text else signed(value)
        text += f" ({label})"
    return text


class Chance(NamedTuple):
    """A skill as it is rolled against: its terms added up, then divided once."""

    value: int
    terms: Sequence[Term]
    divisors: Sequence[Term]


class Level(IntEnum):
    """How well a roll went. A point of luck moves it up by one."""

    FUMBLE = 0
    FAILURE = 1
    SUCCESS = 2
    SPECIAL = 3
    CRITICAL = 4

    def __str__(self) -> str:
        return self._name_.lower()


FUMBLE, FAILURE, SUCCESS, SPECIAL, CRITICAL = Level
