"""When fatigue and bleeding fall, each counted from its own start."""

from typing import NamedTuple

from rqnb.model.errors import listed
from rqnb.model.terms import total
from rqnb.rules.systems import Rules
from rqnb.teaching.exploring.bench import Bench, sparring
from rqnb.teaching.exploring.topic import Knob, Settings, Topic, slider

LAST = 48


class Ticking(NamedTuple):
    kind: str
    begins: str
    start: int
    costs: str
    ticks: list[int]


class Clocks(NamedTuple):
    clocks: list[Ticking]
    last: int

    @property
    def says(self) -> str:
        return "\n".join(
            f"He {one.begins} on {one.start}, so he loses {one.costs} on "
            f"{listed([*map(str, one.ticks[:3]), 'so on'])}."
            for one in self.clocks
        )

    @property
    def details(self) -> list[str]:
        return []


def _ticks(bench: Bench, kind: str, start: int) -> list[int]:
    """Those up to the picture's end, and the first beyond it."""
    ticks = [start]
    while ticks[-1] <= LAST:
        bench.state.time = ticks[-1]
        ticks.append(max(ticks[-1] + 1, total(bench.table.rules.clock_terms(bench.table, kind))))
    return ticks[1:]


def _knobs(rules: Rules) -> list[Knob]:
    return [slider("enters", "Enters on SR", 0, 12, 0), slider("cut", "Cut on SR", 0, 30, 7)]


def _clocks(rules: Rules, settings: Settings) -> Clocks:
    bench, enters = Bench(rules, sparring(rules, {}).state), settings["enters"]
    starts = [
        ("fatigue", "enters", enters, "a fatigue point"),
        ("bleed", "starts to bleed", settings["cut"], "a hit point"),
    ]
    return Clocks([Ticking(*one, _ticks(bench, one[0], one[2])) for one in starts], LAST)


CLOCKS = Topic(_knobs, _clocks, ("roundless",))
