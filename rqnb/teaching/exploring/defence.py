"""Attack against parry or dodge, and what is left of the damage."""

from typing import Any, NamedTuple

from rqnb.model.errors import InputError
from rqnb.model.state import State
from rqnb.model.terms import CRITICAL, FAILURE, SPECIAL, SUCCESS, Term, working
from rqnb.rules.rq3 import stages
from rqnb.rules.systems import Rules
from rqnb.teaching.exploring.bench import FIGHTER, Bench, armed, sparring
from rqnb.teaching.exploring.rolls import D100
from rqnb.teaching.exploring.topic import Knob, Settings, Topic, die_knobs, slider

WEAPON, SKILL = "broadsword", 60
ATTACKS = tuple(map(str, (SUCCESS, SPECIAL, CRITICAL)))
DEFENCES = (str(FAILURE), *ATTACKS)
MEANS = ("buckler", "target shield", "broadsword", "dodge")


class Result(NamedTuple):
    outcome: str
    terms: list[Term]
    """Of the damage. There are none if it is never rolled."""
    damage: int
    wear: int
    """The armour points that the parrying weapon loses."""

    @property
    def brief(self) -> str:
        return self.outcome if self.outcome in ("dodged", "parried") else f"takes {self.damage}"


class Exchange(NamedTuple):
    means: str
    results: dict[tuple[str, str], Result]
    """By the attack's level and the defence's."""
    chosen: tuple[str, str]

    @property
    def deed(self) -> str:
        return "dodge" if self.means == "dodge" else "parry"

    @property
    def says(self) -> str:
        result = self.results[self.chosen]
        if not result.terms:
            return f"The blow is {result.outcome}, and no damage is rolled."
        wear = f"\nThe {self.means} loses {result.wear} of its armour points." * bool(result.wear)
        left = result.damage or "nothing"
        return f"{working(result.terms)} leaves {left}.{wear}"

    @property
    def details(self) -> list[str]:
        return [
            f"Attack {attack}, by the level of the {self.deed}. "
            + "; ".join(f"{level}: {self.results[attack, level].brief}" for level in DEFENCES)
            for attack in ATTACKS
        ]


def _knobs(rules: Rules) -> list[Knob]:
    who = sparring(rules, armed(WEAPON, SKILL))[FIGHTER]
    return [
        Knob("attack", "Attack", ATTACKS, ATTACKS[0]),
        Knob("defence", "Defence", DEFENCES, ATTACKS[0]),
        Knob("using", "with", MEANS, MEANS[0]),
        *die_knobs("damage", f"{WEAPON.capitalize()}'s roll", who.weapons[0].damage, 8),
        *die_knobs("bonus", "Bonus {}", who.damage_bonus, 3),
        slider("armour", "Armour", 0, 8, 2),
    ]


def _result(rules: Rules, state: State, faces: dict[str, int]) -> Result:
    bench = Bench(rules, state, **faces)
    before = sum(weapon.ap for weapon in bench.foe.weapons)
    stages.work_out(bench.table, blow := bench.blow(), stages.WITHOUT_FUMBLES)
    wear = before - sum(weapon.ap for weapon in bench.foe.weapons)
    return Result(blow.outcome, list(blow.harm or ()), blow.damage, wear)


def _exchange(rules: Rules, settings: Settings) -> Exchange:
    means = settings["using"]
    guard: dict[str, Any] = {"weapons": [{"name": means, "parry": SKILL}]}
    guard = {"dodge": SKILL} if means == "dodge" else guard
    fight = sparring(rules, armed(WEAPON, SKILL), guard | {"armour": settings["armour"]})
    state = fight.state
    # A chest takes all that reaches it, as a limb does not.
    dice = {"location": Bench(rules, state).foe.body.melee.index("chest") + 1}
    dice |= {name: settings[name] for name in ("damage", "bonus") if name in settings}
    face = {str(rules.success_level(roll, SKILL)): roll for roll in reversed(D100)}
    if lacking := [level for level in DEFENCES if level not in face]:
        raise InputError(f"under these rules, no roll at {SKILL}% is a {lacking[0]}.")
    results = {
        (attack, level): _result(
            rules,
            state,
            dice | {"attack": face[attack], "parry": face[level], "dodge": face[level]},
        )
        for attack in ATTACKS
        for level in DEFENCES
    }
    return Exchange(means, results, (settings["attack"], settings["defence"]))


DEFENCE = Topic(_knobs, _exchange)
