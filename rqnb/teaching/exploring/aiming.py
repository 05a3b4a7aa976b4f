"""Where an aimed blow lands: on the called location, by the chart, or nowhere."""

from typing import NamedTuple

from rqnb.model.bodies import Plan
from rqnb.model.errors import InputError
from rqnb.model.terms import SUCCESS, Chance
from rqnb.rules.rq3 import contest
from rqnb.rules.systems import Rules
from rqnb.teaching.exploring.bench import Bench, armed, sparring
from rqnb.teaching.exploring.rolls import D100, against
from rqnb.teaching.exploring.topic import Band, Knob, Settings, Topic, bands_of, in_words, slider

CALLED, STRAYS, MISSES = "lands where called", "goes to the chart", "misses"


class Aim(NamedTuple):
    called: str
    chance: Chance
    attack: list[Band]
    chart: list[Band]
    """Empty if no hit strays."""
    plan: Plan

    @property
    def says(self) -> str:
        return f"Aiming at the {self.called}, he rolls against {against(self.chance)}."

    @property
    def details(self) -> list[str]:
        chart = [f"The chart's D100. {in_words(self.chart)}"] * bool(self.chart)
        return [f"The attack's D100. {in_words(self.attack)}", *chart]


def _knobs(rules: Rules) -> list[Knob]:
    if not rules.may_aim():
        raise InputError("these rules have no aimed blows. Set the option osborn_aiming.")
    places = tuple(Bench(rules, sparring(rules, {}).state).foe.location_hp)[::-1]
    return [slider("skill", "Skill", 1, 200, 60), Knob("at", "Aimed at", places, places[0])]


def _aim(rules: Rules, settings: Settings) -> Aim:
    bench = Bench(rules, sparring(rules, armed("broadsword", settings["skill"])).state)
    called = settings["at"]

    def lands(attack: int, chart: int) -> str | None:
        bench.faces, bench.dice.thrown = {"attack": attack, "chart": chart}, []
        contest.roll_attack(bench.table, blow := bench.blow(called))
        hits = blow.attack and blow.attack.level >= SUCCESS
        return rules.hit_location(bench.table, blow) if hits else None

    def fate(attack: int) -> str:
        place = lands(attack, 1)
        if "chart" in dict(bench.dice.thrown):
            return STRAYS
        return CALLED if place == called else f"hits the {place}" if place else MISSES

    attack = bands_of(D100, fate)
    stray = next((band.low for band in attack if band.means == STRAYS), None)
    chart = bands_of(D100, lambda face: lands(stray, face) or MISSES) if stray else []
    chance = contest.attack_chance(bench.table, bench.blow(called))
    return Aim(called, chance, attack, chart, bench.foe.body.plan)


AIMING = Topic(_knobs, _aim)
