"""What each face of the D100 means at a skill, whole or divided."""

from typing import NamedTuple

from rqnb.model.terms import Chance, working
from rqnb.rules.rq3.contest import attack_chance
from rqnb.rules.systems import Rules
from rqnb.teaching.exploring.bench import Bench, armed, sparring
from rqnb.teaching.exploring.topic import Band, Knob, Settings, Topic, bands_of, in_words, slider

D100 = range(1, 101)
BLOWS = ("plain", "aimed")


class Roll(NamedTuple):
    chance: Chance
    bands: list[Band]
    roll: int
    level: str

    @property
    def says(self) -> str:
        return f"He rolls against {against(self.chance)}. A roll of {self.roll} is a {self.level}."

    @property
    def details(self) -> list[str]:
        return [f"D100. {in_words(self.bands)}"]


def against(chance: Chance) -> str:
    if len(chance.terms) + len(chance.divisors) == 1:
        return f"{chance.value}%"
    added = working(chance.terms)
    added = f"[{added}]" if chance.divisors and len(chance.terms) > 1 else added
    return f"{chance.value}% = {added}" + "".join(f" ÷ {n} ({why})" for why, n in chance.divisors)


def _knobs(rules: Rules) -> list[Knob]:
    return [
        slider("skill", "Skill", 1, 200, 60),
        Knob("roll", "D100", D100, 35),
        slider("split", "Split among", 1, 4, 1),
        *[Knob("blow", "Blow", BLOWS, "plain")] * rules.may_aim(),
    ]


def _roll(rules: Rules, settings: Settings) -> Roll:
    bench = Bench(rules, sparring(rules, armed("broadsword", settings["skill"])).state)
    aim = "head" if settings.get("blow") == "aimed" else None
    chance, roll = attack_chance(bench.table, bench.blow(aim, settings["split"])), settings["roll"]
    bands = bands_of(D100, lambda face: rules.success_level(face, chance.value))
    return Roll(chance, bands, roll, str(rules.success_level(roll, chance.value)))


SKILL = Topic(_knobs, _roll)
