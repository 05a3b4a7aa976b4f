"""Exact odds lump together cases that differ only in what no rule has looked at.

Whatever was lumped is kept out of sight. A rule that does look raises `Unseen`, and the odds start
again with that thing told apart. So a shortcut can cost time, but never give a wrong answer.
"""

from collections.abc import Iterable
from typing import Any, NoReturn


class Unseen(BaseException):
    """Not an Exception, so that a house rule's `except` cannot swallow it."""

    def __init__(self, what: str, splits: Iterable[int] = ()) -> None:
        self.what = what
        self.splits = splits
        """For a roll: the faces that must be told from the next one up."""


class Sealed:
    """Stands for a list of terms of which only the total is known, or for a die's hidden face."""

    __slots__ = ("total", "what")

    def __init__(self, total: int, what: str) -> None:
        self.total, self.what = total, what

    def __add__(self, terms: Iterable[tuple[str, int]]) -> "Sealed":
        if isinstance(terms, int):
            self._opened()
        result = self.total
        for _, value in terms:
            result += value
        return Sealed(result, self.what)

    __radd__ = __add__

    def extend(self, terms: Iterable[tuple[str, int]]) -> None:
        self.total = (self + terms).total

    def append(self, term: tuple[str, int]) -> None:
        self.extend([term])

    def _opened(self, *anything: Any) -> NoReturn:
        raise Unseen(self.what)

    __iter__ = __len__ = __getitem__ = __setitem__ = __delitem__ = __mul__ = __rmul__ = _opened
    __eq__ = __lt__ = __le__ = __gt__ = __ge__ = __index__ = __repr__ = __getattr__ = _opened
    __sub__ = __rsub__ = __floordiv__ = __truediv__ = __mod__ = __neg__ = __hash__ = _opened
    __class__ = property(_opened)
