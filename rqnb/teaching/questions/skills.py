"""Questions about a skill roll."""

from rqnb.engine.sources import Fixed
from rqnb.model.blow import Check
from rqnb.model.errors import listed
from rqnb.model.names import opening
from rqnb.model.terms import Level
from rqnb.rules.osborn.luck import Luck
from rqnb.rules.rq3.table import Table
from rqnb.rules.systems import Rules
from rqnb.teaching.puzzle import Puzzle, Value
from rqnb.teaching.questions.timing import terms_of
from rqnb.teaching.scenes import Scene

LEVELS = tuple(str(one) for one in reversed(Level))
DIVIDED = {
    "split": "The attack is split among {} foes.",
    "divided": "The defence is against {} foes.",
    "aimed": "The blow is aimed.",
    "long range": "The target is at long range.",
}


def attack(scene: Scene) -> Puzzle | None:
    return _skill(scene, ("rounding",)) if scene.event["kind"] == "attack" else None


def defence(scene: Scene) -> Puzzle | None:
    is_defence = scene.event["kind"] in ("parry", "dodge")
    return _skill(scene, ("divided parry", "rounding")) if is_defence else None


def _skill(scene: Scene, topics: tuple[str, ...]) -> Puzzle:
    event = scene.event
    base, *others = terms_of(event["skill_terms"])
    facts = [f"{opening(scene.name)} is about to {event['kind']}, with a skill of {base.value}%."]
    facts += [f"Count {n:+} for {label}." for label, n in others]
    facts += [
        DIVIDED[label].format(n) if label in DIVIDED else f"It is divided by {n} for {label}."
        for label, n in event["divisors"]
    ]

    def under(rules: Rules) -> float | None:
        theirs = scene.under(rules).event
        return theirs["skill"] if theirs and theirs["weapon"] == event["weapon"] else None

    prompt = f"{' '.join(facts)} What is the roll made against?"
    return Puzzle(prompt, event["skill"], event["text"], under, topics)


def level(scene: Scene) -> Puzzle | None:
    event = scene.event
    if event["kind"] not in ("attack", "parry", "dodge"):
        return None
    roll, skill = event["roll"], event["skill"]

    def note(guess: Value) -> str:
        faces = [n for n in range(1, 101) if str(scene.rules.success_level(n, skill)) == guess]
        if not faces:
            return f"At {skill}%, no roll is a {guess}."
        rolls = f"{faces[0]}" + f" to {faces[-1]}" * (len(faces) > 1)
        return f"At {skill}%, a {guess} is a roll of {rolls}."

    def under(rules: Rules) -> str:
        return str(rules.success_level(roll, skill))

    prompt = f"{opening(scene.name)} rolls {roll} against {skill}%. "
    prompt += f"Is that a {listed(LEVELS, 'or')}?"
    working = f"{event['text']} {note(event['level'])}"
    return Puzzle(prompt, event["level"], working, under, ("levels",), LEVELS, note)


def luck(scene: Scene) -> Puzzle | None:
    event = scene.event
    # Where a house rule says what a point buys, only one is ever spent, and dice may decide.
    if event["kind"] != "luck" or type(scene.rules).lucky_roll is not Luck.lucky_roll:
        return None
    after = Level[event["level"].upper()]
    before = Level(after - event["spent"])

    def under(rules: Rules) -> int | None:
        table = Table(rules, scene.before.copy(), Fixed())
        check = Check(event["on"], before, 50, None, before, (50, 50))
        for points in range(1, len(Level) + 1):
            check = rules.lucky_roll(table, table.state.combatants[scene.who.id], check)
            if check.level >= after:
                return points
        return None

    prompt = f"{opening(scene.name)} has rolled a {before}. "
    prompt += f"How many points of luck make it a {after}?"
    steps = " → ".join(str(Level(one)) for one in range(before, after + 1))
    return Puzzle(
        prompt, event["spent"], f"One level a point: {steps}. {event['text']}", under, ("luck",)
    )
