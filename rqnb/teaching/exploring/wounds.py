"""What so much damage does to each part of a body."""

from typing import NamedTuple

from rqnb.model.blow import Blow, Check
from rqnb.model.state import Combatant, State
from rqnb.model.terms import SUCCESS, Term, signed
from rqnb.rules.systems import Rules
from rqnb.teaching.exploring.bench import Bench, sparring
from rqnb.teaching.exploring.topic import Band, Knob, Settings, Topic, bands_of, in_words, slider

DAMAGE = range(16)
D20 = range(1, 21)
OUT = {"shock": "in shock", "disabled": "unable to fight"}


class Wound(NamedTuple):
    who: Combatant
    """As the wound leaves him."""
    location: str
    damage: int
    effects: list[Band]
    """Of each amount of damage there."""
    d20: list[Band]

    @property
    def says(self) -> str:
        who, place = self.who, self.location
        full, left = who.max_location_hp[place], who.location_hp[place]
        effect = next(band.means for band in self.effects if self.damage <= band.high)
        cap = f" It can take only {full - left} of the {self.damage}." * (full - left < self.damage)
        return (
            f"The {place} goes from {full} to {signed(left)}, and his total from "
            f"{who.max_hit_points} to {signed(who.hit_points)}: {effect}.{cap}"
        )

    @property
    def details(self) -> list[str]:
        points = ", ".join(f"{name} {full}" for name, full in self.who.max_location_hp.items())
        return [
            f"D20. {in_words(self.d20)}",
            f"Hit points: {points}",
            f"Damage to the {self.location}. {in_words(self.effects)}",
        ]


def _wounded(rules: Rules, state: State, location: str, damage: int) -> Combatant:
    bench = Bench(rules, state)
    rules.wound(bench.table, bench.fighter, location, [Term("damage", damage)])
    return bench.fighter


def _location_hit(rules: Rules, state: State, face: int) -> str:
    """Return where an ordinary blow at him lands when the D20 shows this."""
    bench = Bench(rules, state, location=face)
    blow = Blow(bench.foe, bench.fighter, bench.foe.weapons[0], outcome="hit", level=SUCCESS)
    blow.attack = Check("attack", SUCCESS, 100, blow.weapon, SUCCESS, (50, 50))
    return rules.hit_location(bench.table, blow) or "a miss"


def _effect(rules: Rules, who: Combatant, location: str) -> str:
    if who.status != "in":
        words = OUT.get(who.status, who.status)
    elif rules.is_prone(who):
        words = "fights on from the ground"
    else:
        words = "useless" if location in who.crippled else "fights on"
    return words + ", and bleeds" * (location in who.bleeding and who.status != "dead")


def _knobs(rules: Rules) -> list[Knob]:
    places = tuple(Bench(rules, sparring(rules, {}).state).fighter.location_hp)[::-1]
    return [
        Knob("location", "Location", places, "left arm"),
        Knob("damage", "Damage", DAMAGE, 5),
        slider("con", "CON", 3, 21, 13),
        slider("siz", "SIZ", 3, 21, 13),
    ]


def _wound(rules: Rules, settings: Settings) -> Wound:
    state = sparring(rules, {"con": settings["con"], "siz": settings["siz"]}).state
    place, damage = settings["location"], settings["damage"]
    after = [_wounded(rules, state, place, points) for points in DAMAGE]
    effects = bands_of(DAMAGE, lambda points: _effect(rules, after[points], place))
    d20 = bands_of(D20, lambda face: _location_hit(rules, state, face))
    return Wound(after[damage], place, damage, effects, d20)


WOUNDS = Topic(_knobs, _wound)
