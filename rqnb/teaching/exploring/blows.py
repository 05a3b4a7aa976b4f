"""The live pictures of a blow: the skill roll, aiming, defence and wounds."""

from itertools import product
from typing import Any, NamedTuple

from rqnb.model.blow import Blow, Check
from rqnb.model.bodies import Plan
from rqnb.model.errors import InputError
from rqnb.model.state import Combatant, State
from rqnb.model.terms import CRITICAL, FAILURE, SPECIAL, SUCCESS, Chance, Term, signed, working
from rqnb.rules.rq3 import stages
from rqnb.rules.systems import Rules
from rqnb.teaching.exploring.topic import (
    D100,
    FIGHTER,
    Band,
    Knob,
    PracticeTable,
    Settings,
    Topic,
    armed,
    bands_of,
    die_knobs,
    in_words,
    slider,
    sparring,
)

CALLED, STRAYS, MISSES = "lands where called", "goes to the chart", "misses"
WEAPON, USUAL_SKILL = "broadsword", 60
ATTACKS = tuple(map(str, (SUCCESS, SPECIAL, CRITICAL)))
DEFENCES = (str(FAILURE), *ATTACKS)
MEANS = ("buckler", "target shield", "broadsword", "dodge")
DAMAGE = range(16)
D20 = range(1, 21)
OUT = {"shock": "in shock", "disabled": "unable to fight"}


class Roll(NamedTuple):
    """The figures of one skill roll: what each face of the D100 means."""

    chance: Chance
    bands: list[Band]
    roll: int
    level: str

    @property
    def says(self) -> str:
        chance = _chance_in_words(self.chance)
        return f"He rolls against {chance}. A roll of {self.roll} is a {self.level}."

    @property
    def details(self) -> list[str]:
        return [f"D100. {in_words(self.bands)}"]


def _chance_in_words(chance: Chance) -> str:
    if len(chance.terms) + len(chance.divisors) == 1:
        return f"{chance.value}%"
    added = working(chance.terms)
    added = f"[{added}]" if chance.divisors and len(chance.terms) > 1 else added
    return f"{chance.value}% = {added}" + "".join(f" ÷ {n} ({why})" for why, n in chance.divisors)


def _skill_knobs(rules: Rules) -> list[Knob]:
    knobs = [
        slider("skill", "Skill", 1, 200, 60),
        Knob("roll", "D100", D100, 35),
        slider("split", "Split among", 1, 4, 1),
    ]
    if rules.may_aim():
        knobs.append(Knob("blow", "Blow", ("plain", "aimed"), "plain"))
    return knobs


def _roll(rules: Rules, settings: Settings) -> Roll:
    practice = PracticeTable(rules, sparring(rules, armed("broadsword", settings["skill"])).state)
    aim = "head" if settings.get("blow") == "aimed" else None
    chance = stages.attack_chance(practice.table, practice.blow(aim, settings["split"]))
    roll = settings["roll"]
    bands = bands_of(D100, lambda face: rules.success_level(face, chance.value))
    return Roll(chance, bands, roll, str(rules.success_level(roll, chance.value)))


class Aim(NamedTuple):
    """The figures of an aimed blow: what each attack roll does, and the chart."""

    called: str
    chance: Chance
    attack: list[Band]
    chart: list[Band]
    """Empty if no hit strays."""
    plan: Plan

    @property
    def says(self) -> str:
        return f"Aiming at the {self.called}, he rolls against {_chance_in_words(self.chance)}."

    @property
    def details(self) -> list[str]:
        lines = [f"The attack's D100. {in_words(self.attack)}"]
        if self.chart:
            lines.append(f"The chart's D100. {in_words(self.chart)}")
        return lines


def _locations(rules: Rules) -> tuple[str, ...]:
    """Return an ordinary fighter's hit locations, the head first."""
    return tuple(reversed(sparring(rules, {})[FIGHTER].location_hp))


def _aim_knobs(rules: Rules) -> list[Knob]:
    if not rules.may_aim():
        raise InputError("these rules have no aimed blows. Set the option osborn_aiming.")
    places = _locations(rules)
    return [slider("skill", "Skill", 1, 200, 60), Knob("at", "Aimed at", places, places[0])]


def _aim(rules: Rules, settings: Settings) -> Aim:
    practice = PracticeTable(rules, sparring(rules, armed("broadsword", settings["skill"])).state)
    called = settings["at"]

    def lands(attack: int, chart: int) -> str | None:
        practice.faces, practice.dice.thrown = {"attack": attack, "chart": chart}, []
        stages.roll_attack(practice.table, blow := practice.blow(called))
        hits = blow.attack and blow.attack.level >= SUCCESS
        return rules.hit_location(practice.table, blow) if hits else None

    def fate(attack: int) -> str:
        place = lands(attack, 1)
        if "chart" in dict(practice.dice.thrown):
            return STRAYS
        return CALLED if place == called else f"hits the {place}" if place else MISSES

    attack = bands_of(D100, fate)
    stray = next((band.low for band in attack if band.means == STRAYS), None)
    chart = bands_of(D100, lambda face: lands(stray, face) or MISSES) if stray else []
    chance = stages.attack_chance(practice.table, practice.blow(called))
    return Aim(called, chance, attack, chart, practice.foe.body.plan)


class Result(NamedTuple):
    """What one level of attack does against one level of defence."""

    outcome: str
    terms: list[Term]
    """Of the damage. There are none if it is never rolled."""
    damage: int
    wear: int
    """The armour points that the parrying weapon loses."""

    @property
    def brief(self) -> str:
        """The result in a word or two, for a cell of the grid."""
        return self.outcome if self.outcome in ("dodged", "parried") else f"takes {self.damage}"


class Exchange(NamedTuple):
    """The figures of every attack against every defence, one pair of which is `chosen`."""

    means: str
    results: dict[tuple[str, str], Result]
    """By the attack's level and the defence's."""
    chosen: tuple[str, str]

    @property
    def deed(self) -> str:
        """The word for the defence: "dodge" or "parry"."""
        return "dodge" if self.means == "dodge" else "parry"

    @property
    def says(self) -> str:
        result = self.results[self.chosen]
        if not result.terms:
            return f"The blow is {result.outcome}, and no damage is rolled."
        text = f"{working(result.terms)} leaves {result.damage or 'nothing'}."
        if result.wear:
            text += f"\nThe {self.means} loses {result.wear} of its armour points."
        return text

    @property
    def details(self) -> list[str]:
        return [
            f"Attack {attack}, by the level of the {self.deed}. "
            + "; ".join(f"{level}: {self.results[attack, level].brief}" for level in DEFENCES)
            for attack in ATTACKS
        ]


def _defence_knobs(rules: Rules) -> list[Knob]:
    who = sparring(rules, armed(WEAPON, USUAL_SKILL))[FIGHTER]
    return [
        Knob("attack", "Attack", ATTACKS, ATTACKS[0]),
        Knob("defence", "Defence", DEFENCES, ATTACKS[0]),
        Knob("using", "with", MEANS, MEANS[0]),
        *die_knobs("damage", f"{WEAPON.capitalize()}'s roll", who.weapons[0].damage, 8),
        *die_knobs("bonus", "Bonus {}", who.damage_bonus, 3),
        slider("armour", "Armour", 0, 8, 2),
    ]


def _result(rules: Rules, state: State, faces: dict[str, int]) -> Result:
    practice = PracticeTable(rules, state, **faces)
    before = sum(weapon.ap for weapon in practice.foe.weapons)
    stages.work_out(practice.table, blow := practice.blow(), stages.WITHOUT_FUMBLES)
    wear = before - sum(weapon.ap for weapon in practice.foe.weapons)
    return Result(blow.outcome, list(blow.harm or ()), blow.damage, wear)


def _exchange(rules: Rules, settings: Settings) -> Exchange:
    means = settings["using"]
    guard: dict[str, Any] = {"weapons": [{"name": means, "parry": USUAL_SKILL}]}
    guard = {"dodge": USUAL_SKILL} if means == "dodge" else guard
    guard["armour"] = settings["armour"]
    state = sparring(rules, armed(WEAPON, USUAL_SKILL), guard).state
    # A chest takes all that reaches it, as a limb does not.
    dice = {"location": PracticeTable(rules, state).foe.body.melee.index("chest") + 1}
    dice |= {name: settings[name] for name in ("damage", "bonus") if name in settings}
    face = {str(rules.success_level(roll, USUAL_SKILL)): roll for roll in reversed(D100)}
    if lacking := [level for level in DEFENCES if level not in face]:
        raise InputError(f"under these rules, no roll at {USUAL_SKILL}% is a {lacking[0]}.")
    results = {}
    for attack, level in product(ATTACKS, DEFENCES):
        rolls = {"attack": face[attack], "parry": face[level], "dodge": face[level]}
        results[attack, level] = _result(rules, state, dice | rolls)
    return Exchange(means, results, (settings["attack"], settings["defence"]))


class Wound(NamedTuple):
    """The figures of one wound, and of every other amount of damage there."""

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
        text = (
            f"The {place} goes from {full} to {signed(left)}, and his total from "
            f"{who.max_hit_points} to {signed(who.hit_points)}: {effect}."
        )
        if full - left < self.damage:
            text += f" It can take only {full - left} of the {self.damage}."
        return text

    @property
    def details(self) -> list[str]:
        points = ", ".join(f"{name} {full}" for name, full in self.who.max_location_hp.items())
        return [
            f"D20. {in_words(self.d20)}",
            f"Hit points: {points}",
            f"Damage to the {self.location}. {in_words(self.effects)}",
        ]


def _wounded(rules: Rules, state: State, location: str, damage: int) -> Combatant:
    practice = PracticeTable(rules, state)
    rules.wound(practice.table, practice.fighter, location, [Term("damage", damage)])
    return practice.fighter


def _location_hit(rules: Rules, state: State, face: int) -> str:
    """Return where an ordinary blow at him lands when the D20 shows this."""
    practice = PracticeTable(rules, state, location=face)
    blow = Blow(
        practice.foe, practice.fighter, practice.foe.weapons[0], outcome="hit", level=SUCCESS
    )
    blow.attack = Check("attack", SUCCESS, 100, blow.weapon, SUCCESS, (50, 50))
    return rules.hit_location(practice.table, blow) or "a miss"


def _effect(rules: Rules, who: Combatant, location: str) -> str:
    if who.status != "in":
        words = OUT.get(who.status, who.status)
    elif rules.is_prone(who):
        words = "fights on from the ground"
    else:
        words = "useless" if location in who.crippled else "fights on"
    bleeds = location in who.bleeding and who.status != "dead"
    return f"{words}, and bleeds" if bleeds else words


def _wound_knobs(rules: Rules) -> list[Knob]:
    return [
        Knob("location", "Location", _locations(rules), "left arm"),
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


TOPICS = {
    "skill": Topic(_skill_knobs, _roll),
    "aiming": Topic(_aim_knobs, _aim),
    "defence": Topic(_defence_knobs, _exchange),
    "wounds": Topic(_wound_knobs, _wound),
}
