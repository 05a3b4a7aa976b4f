"""A fresh fight that is short enough to keep by hand, and has several rules in it."""

from random import Random

from rqnb.files.house_rules import RulesLike, rules_for
from rqnb.model.errors import InputError
from rqnb.model.intent import Intent
from rqnb.model.scenario import Scenario
from rqnb.play.fight import Fight, node_of
from rqnb.play.tactics.named import TACTICS
from rqnb.rules.rq3.turn import Tactic, Turn
from rqnb.rules.stacking import HouseRulesLike
from rqnb.teaching.questions.turns import is_action
from rqnb.teaching.scenes import Scene, coming
from rqnb.teaching.situations import AIMS, FOES, HERO, MELEE, Sheet, armed, pace_of

ACTIONS = range(7, 13)
TRIES = 60
UNTIDY = ("fumble", "delay")
"""Events that are for the GM to sort out, and would only distract."""


def short_fight(rng: Random, rules: RulesLike, house_rules: HouseRulesLike) -> list[Scene]:
    """All its scenes. If house rules let no fight end soon, it is the start of one."""
    chosen = rules_for(Scenario(()), rules, {}, house_rules)
    system = chosen.system
    if system == "classic":
        raise InputError("the clock is kept under roundless or phases rules, not classic.")
    scenes: list[Scene] = []
    for _ in range(TRIES):
        cast = _cast(rng, system == "phases")
        scenario = {"rules": system, "combatant": cast}
        tactics = _varied(rng, chosen.may_aim()) if system == "roundless" else None
        fight = Fight(scenario, rules=chosen, tactics=tactics, seed=rng.randrange(10**6))
        start = node_of(fight)
        scenes = [Scene(one, n) for one in [*start.back()][::-1] for n in range(len(one.events))]
        actions = 0
        for scene in coming(start):
            if actions + is_action(scene) > ACTIONS[-1]:
                break
            actions += is_action(scene)
            scenes.append(scene)
        kinds = {scene.event["kind"] for scene in scenes}
        if actions in ACTIONS and "end" in kinds and kinds.isdisjoint(UNTIDY):
            break
    return scenes


def _cast(rng: Random, on_ground: bool) -> list[Sheet]:
    """Harst against a foe with a blade and one with a bow. No two have one DEX, so none tie."""
    names = (HERO, *rng.sample(FOES, 2))
    cast: list[Sheet] = [
        {"name": name, "side": "foes", "dex": dex, "siz": rng.randint(8, 20), "luck": 0}
        | {"str": rng.randint(11, 17), "con": rng.randint(8, 13)}
        | pace_of(name)
        | {"tactics": "stubborn", "armour": rng.randint(0, 1)}
        | armed(rng.choice(MELEE), rng.randint(35, 70))
        for name, dex in zip(names, rng.sample(range(8, 21), 3), strict=True)
    ]
    hero, blade, archer = cast
    hero |= {"side": HERO, "armour": 5, "con": 16}
    hero |= armed(rng.choice(MELEE[1:]), rng.choice((85, 95, 120, 210)), parry=60)
    archer["weapons"] = [{"name": "self bow", "attack": 45}, {"name": "dagger", "attack": 35}]
    if on_ground:
        hero |= {"position": [0, 0], "mount": rng.choice((None, None, "horse"))}
        blade |= {"position": [rng.randint(12, 30), 0], "script": {"retreat": ["retreat"]}}
        archer |= {"position": [rng.randint(32, 42), rng.randint(4, 9)]}
        return cast
    blade["enters"] = rng.choice((0, 0, rng.randint(5, 10)))
    return cast


def _varied(rng: Random, may_aim: bool) -> Tactic:
    """Harst splits, aims and strikes plainly by turns, and the archer may flee after one shot."""
    ways, aim = rng.sample(("split", "aim", "plain"), 3), rng.choice(AIMS)
    flees = rng.random() < 0.5

    def varied(turn: Turn) -> object:
        if turn.purpose != "intent" or turn.state.actions_of(turn.me):
            return None
        me, blow = turn.me, turn.first("attack")
        if turn.legal("shoot"):
            return Intent("flee" if flees and me.actions > 1 and turn.legal("flee") else "shoot")
        way = ways[me.actions % len(ways)] if me.name == HERO else "plain"
        if blow and way == "split" and blow.most_targets > 1:
            return Intent("attack", tuple(blow.targets[:2]))
        if blow and way == "aim" and may_aim:
            return Intent("attack", tuple(blow.targets[:1]), aim=aim)
        return TACTICS["stubborn"](turn)

    return varied
