"""Endless made-up situations for one rule, and a record of which rules are still missed."""

from collections.abc import Callable
from random import Random
from typing import Any

from rqnb.model.names import match
from rqnb.play.fight import Fight
from rqnb.play.shown import Shown
from rqnb.rules.stacking import HouseRulesLike
from rqnb.teaching.exercise import Exercise, exercise

HERO, FOES = "Harst", ("the broo", "the troll", "the bandit")
MELEE = ("dagger", "broadsword", "greatsword", "long spear", "battleaxe")
STREAK = 3
"""A rule is still missed until this many in a row are right at the first try."""


class _Dealer(Random):
    """Deals out situations at random, under a drill's house rules."""

    house_rules: HouseRulesLike = None


def _fight(
    rng: _Dealer,
    hero: dict[str, Any],
    foes: int = 1,
    foe: dict[str, Any] | None = None,
    **more: Any,
) -> Fight:
    """Harst enters at some time, among foes who only stand there unless told otherwise."""

    def someone(name: str, side: str) -> dict[str, Any]:
        scores = {key: rng.randint(7, 20) for key in ("str", "con", "siz", "dex")}
        weapon = {"name": rng.choice(MELEE), "attack": rng.randint(30, 95)}
        return {"name": name, "side": side, "luck": 0, "weapons": [weapon], **scores}

    enters = 0 if more else rng.randint(1, 40)
    cast = [someone(HERO, "hero") | {"enters": enters} | hero]
    standing = {"tactics": "passive", "hit_points": 60}
    cast += [someone(name, "foes") | standing | (foe or {}) for name in FOES[:foes]]
    return Fight(
        {"combatant": cast, **more}, seed=rng.randrange(10**6), house_rules=rng.house_rules
    )


def _intent(**intent: Any) -> dict[str, Any]:
    return {"script": {"intent": [intent], "attack": [96, 96, 96]}, "tactics": "stubborn"}


def _splitting(rng: _Dealer) -> Exercise:
    foes = rng.randint(2, 3)
    script = {
        "intent": [{"do": "attack", "targets": FOES[:foes]}, {"do": "attack"}],
        "attack": [95] * 3,
    }
    fight = _fight(rng, {"script": script}, foes)
    stage = rng.choice(("skill", "later blow", "next attack"))
    if stage == "skill":
        return exercise(fight, "attack")
    fight.run_to("split_delay" if stage == "later blow" else "attack")
    return exercise(fight, "due")


def _divided_parry(rng: _Dealer) -> Exercise:
    hero = {
        "weapons": [{"name": "target shield", "parry": rng.randint(40, 130)}],
        "tactics": "passive",
    }
    foe = {"script": {"attack": [20]}, "tactics": "stubborn"}
    return exercise(_fight(rng, hero, rng.randint(2, 3), foe), "defence")


def _bleeding(rng: _Dealer) -> Exercise:
    cut = {"at": rng.randint(1, 50), "who": HERO, "damage": 5, "location": "left arm"}
    return exercise(_fight(rng, {"hit_points": 15, "tactics": "passive"}, gm=[cut]), "bleeding")


def _levels(rng: _Dealer) -> Exercise:
    roll = rng.choice(
        [rng.randint(1, 6), rng.randint(1, 22), rng.randint(1, 100), rng.randint(95, 100)]
    )
    return exercise(_fight(rng, {"script": {"attack": [roll]}}), "level")


def _damage(rng: _Dealer) -> Exercise:
    foe = {"armour": rng.randint(1, 5), "hit_points": rng.randint(10, 20)}
    return exercise(
        _fight(rng, {"script": {"attack": [rng.choice((1, 5, 25, 30))]}}, 1, foe), "damage"
    )


def _moving(rng: _Dealer) -> Exercise:
    hero = {
        "position": [0, 0],
        "move": rng.randint(2, 6),
        "mount": rng.choice((None, None, "horse")),
    }
    gap = rng.choice((1, rng.randint(5, 20), 200, 200))
    hero |= {"script": {"retreat": ["retreat"], "attack": [95]}}
    return exercise(_fight(rng, hero, 1, {"position": [gap, 0]}, rules="phases"), "move")


def _armed(name: str, skill: int) -> dict[str, Any]:
    return {"weapons": [{"name": name, "attack": skill}]}


RULES: dict[str, Callable[[_Dealer], Exercise]] = {
    "next blow": lambda rng: exercise(_fight(rng, {})),
    "fleeing": lambda rng: exercise(_fight(rng, _intent(do="flee"))),
    "bleeding": _bleeding,
    "fatigue": lambda rng: exercise(_fight(rng, {"enters": rng.randint(1, 50)}), "fatigue", HERO),
    "aiming": lambda rng: exercise(
        _fight(rng, _intent(do="attack", aim="head")), rng.choice(("due", "due", "attack"))
    ),
    "splitting": _splitting,
    "divided parry": _divided_parry,
    "mastery": lambda rng: exercise(_fight(rng, _armed(rng.choice(MELEE), rng.randint(100, 520)))),
    "missiles": lambda rng: exercise(_fight(rng, _armed("self bow", rng.randint(30, 95)))),
    "levels": _levels,
    "damage": _damage,
    "moving in phases": _moving,
}


class Drill(Shown):
    """As a cell's last value it shows its widget."""

    def __init__(
        self,
        rule: str = "next blow",
        *,
        seed: int | None = None,
        house_rules: HouseRulesLike = None,
    ) -> None:
        self._rng = _Dealer(seed)
        self._rng.house_rules = house_rules
        self._set: dict[str, list[Exercise]] = {}
        self.rule = rule
        self.exercise = self.next()

    def __repr__(self) -> str:
        return repr(self.exercise)

    def next(self, rule: str | None = None) -> Exercise:
        """A new situation, for the same rule or another."""
        self.rule = match("rule to drill", rule or self.rule, RULES)
        self.exercise = RULES[self.rule](self._rng)
        self._set.setdefault(self.rule, []).append(self.exercise)
        self._redraw()
        return self.exercise

    @property
    def scores(self) -> dict[str, list[bool]]:
        """For each rule tried, whether each first answer was right."""
        tries = {rule: [one._first_try for one in done] for rule, done in self._set.items()}
        found = {rule: [one for one in all_ if one is not None] for rule, all_ in tries.items()}
        return {rule: rights for rule, rights in found.items() if rights}

    @property
    def still_missed(self) -> list[str]:
        return [rule for rule, rights in self.scores.items() if not all(rights[-STREAK:])]
