"""Options, declared once on a rule set, and the guards that catch a slip in a house rule."""

from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any, ClassVar, Generic, Self, TypeVar, overload

from rqnb.model.dice import dice, whole_number
from rqnb.model.errors import InputError, at, listed, quoted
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


class Declared:
    """Rules that hold their options and nothing else."""

    declared: ClassVar[dict[str, Option[Any]]] = {}

    def __init_subclass__(cls) -> None:
        inherited = {name for base in cls.__mro__[1:] for name in vars(base) if name[0] != "_"}
        for name, value in list(vars(cls).items()):
            above = getattr(super(cls, cls), name, None)
            if isinstance(above, Option) and not isinstance(value, Option):
                with at(f"{cls.__name__}.{name}"):
                    setattr(cls, name, replace(above, default=above.accept(value)))
            elif name not in inherited and not cls.__module__.startswith("rqnb.rules."):
                _refuse_near_miss(cls, name, inherited)
        cls.declared = {
            name: getattr(cls, name)
            for base in reversed(cls.__mro__)
            for name, value in vars(base).items()
            if isinstance(value, Option)
        }

    def __init__(self, /, **options: object) -> None:
        vars(self).update({name: option.default for name, option in self.declared.items()})
        for given, value in options.items():
            name = match("option", given, self.declared)
            with at(f"option {name}"):
                vars(self)[name] = self.declared[name].accept(value)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(
            f"rules cannot keep {name!r} on self, since undo and saves would lose it. Keep it in "
            "table.state.marks; to change an option, make new rules with it as an argument."
        )

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash((type(self), *vars(self).values()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{k}={v!r}' for k, v in self.changed.items())})"

    @property
    def changed(self) -> dict[str, Any]:
        """The options that are not at their defaults."""
        return {k: v for k, v in vars(self).items() if v != self.declared[k].default}


def _refuse_near_miss(cls: type, name: str, inherited: set[str]) -> None:
    """A misspelt override would otherwise be ignored without a word."""
    near = name[0] != "_" and get_close_matches(name, inherited, n=1, cutoff=0.86)
    if near:
        raise InputError(
            f"{cls.__name__}.{name} overrides nothing. Did you mean {near[0]!r}? "
            "If it is a helper of your own, start its name with _."
        )
