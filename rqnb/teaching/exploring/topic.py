"""What a live picture is made of: its knobs, and the figures that they give."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple, Protocol

from rqnb.model.dice import dice, die_name, whole_number
from rqnb.model.errors import InputError, at
from rqnb.model.names import match
from rqnb.rules.systems import Rules

Settings = Mapping[str, Any]


class Knob(NamedTuple):
    """A slider if its values are a range, and otherwise a list to choose from."""

    name: str
    label: str
    values: range | tuple[str, ...]
    start: int | str

    def checked(self, value: object) -> int | str:
        if not isinstance(self.values, range):
            return match(self.name, value, self.values)
        with at(self.name):
            if (number := whole_number(value)) not in self.values:
                least, most, step = self.values[0], self.values[-1], self.values.step
                steps = f", in steps of {step}" * (step > 1)
                raise InputError(f"{number} is not from {least} to {most}{steps}.")
        return number


def slider(name: str, label: str, least: int, most: int, start: int) -> Knob:
    return Knob(name, label, range(least, most + 1), min(most, max(least, start)))


def die_knobs(name: str, label: str, die: str, start: int) -> list[Knob]:
    """A knob for a die, unless the rules have left it only one total. `{}` stands for its name."""
    thrown = dice(die)
    knob = slider(name, label.format(die_name(die)), thrown.lowest, thrown.highest, start)
    return [knob] if len(knob.values) > 1 else []


class Band(NamedTuple):
    """A run of numbers that all mean the same."""

    low: int
    high: int
    means: str

    @property
    def span(self) -> str:
        return str(self.low) if self.low == self.high else f"{self.low}–{self.high}"


def bands_of(numbers: Iterable[int], read: Callable[[int], object]) -> list[Band]:
    runs = [(means, list(run)) for means, run in groupby(numbers, lambda n: str(read(n)))]
    return [Band(run[0], run[-1], means) for means, run in runs]


def in_words(bands: Iterable[Band]) -> str:
    return "; ".join(f"{band.span}: {band.means}" for band in bands)


class Figures(Protocol):
    @property
    def says(self) -> str:
        """What the picture comes to, which is written under it."""

    @property
    def details(self) -> list[str]:
        """The rest of the picture in words."""


class Topic(NamedTuple):
    knobs: Callable[[Rules], list[Knob]]
    figures: Callable[[Rules, Settings], Figures]
    systems: Sequence[str] = ("roundless", "phases", "classic")
    """The first is used unless another is asked for."""
