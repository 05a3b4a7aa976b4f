"""An option: a figure or switch of a rule, declared once, that can be set without Python."""

from dataclasses import dataclass
from typing import Any, Generic, Self, TypeVar, overload

from rqnb.model.dice import dice, whole_number
from rqnb.model.errors import InputError, listed, quoted
from rqnb.model.names import match, plain

T = TypeVar("T", bool, int, str)

_SWITCH = {"true": True, "on": True, "yes": True, "false": False, "off": False, "no": False}


@dataclass(frozen=True)
class Option(Generic[T]):
    """A switch, a whole number `between` two limits, a word from `among`, or else dice."""

    default: T
    help: str
    among: tuple[str, ...] = ()
    between: tuple[int, int] = (0, 1_000)

    @overload
    def __get__(self, rules: None, owner: type) -> Self: ...

    @overload
    def __get__(self, rules: object, owner: type) -> T: ...

    def __get__(self, rules: object, owner: type) -> Self | T:
        return self if rules is None else self.default

    @property
    def allowed(self) -> str:
        if isinstance(self.default, bool):
            return "true or false"
        if isinstance(self.default, int):
            return f"{self.between[0]} to {self.between[1]}"
        return listed(self.among, "or") if self.among else "dice"

    def accept(self, given: object) -> T:
        """The value that `given` stands for, which may be text from a command line."""
        value: Any
        if isinstance(self.default, bool):
            value = _SWITCH.get(plain(given))
        elif isinstance(self.default, int):
            number = whole_number(given)
            value = number if self.between[0] <= number <= self.between[1] else None
        else:
            value = match("value", given, self.among) if self.among else dice(str(given)).text
        if value is None:
            raise InputError(f"it takes {self.allowed}, not {quoted(given)}.")
        accepted: T = value
        return accepted
