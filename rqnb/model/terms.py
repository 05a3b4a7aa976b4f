"""Numbers that carry their own explanation."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import Any, NamedTuple

from rqnb.model.errors import InputError, quoted
from rqnb.model.unseen import Part, Unseen, total_of_parts


class Term(NamedTuple):
    """One labelled part of a sum, such as `Term("weapon SR", 2)`."""

    label: str
    value: int


term_of = lru_cache(maxsize=4_096)(Term)
"""For the terms that every blow has. Finding one takes a quarter as long as making it."""


def total(terms: Iterable[Term]) -> int:
    result = 0
    try:
        for _, value in terms:
            result += value
    except Unseen:
        if not isinstance(terms, list | tuple):
            raise
        return _total_with_parts(terms)
    except (TypeError, ValueError):
        raise InputError(
            f'{quoted(terms)} is not a list of terms, such as [Term("pain", -10)].'
        ) from None
    return result


def _total_with_parts(terms: Sequence[Any]) -> int:
    parts = [term for term in terms if type(term) is Part]
    return total_of_parts(parts) + total(term for term in terms if type(term) is not Part)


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
