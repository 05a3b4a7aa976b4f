"""Questions about strike ranks."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import Any

from rqnb.files.nodes import Event
from rqnb.model.errors import listed
from rqnb.model.names import opening
from rqnb.model.terms import Term, signed, total
from rqnb.rules.rq3.in_force import in_force
from rqnb.rules.systems import Rules
from rqnb.teaching.misconceptions.timing import split_just_ended
from rqnb.teaching.puzzle import Puzzle
from rqnb.teaching.scenes import Scene

FLOORS = ("at least 1", "not before now")
KNOWN_BY_RULE = ("aim", "split", "mastery", "First Aid", *FLOORS)
"""Terms that the learner is meant to supply."""
FROM_THE_SHEET = ("melee SR", "DEX SR", "weapon SR")
DEEDS = {
    "attack": ("is to strike", "the blow fall"),
    "load": ("has yet to load the {using}", "it be loaded"),
    "fire": ("is to shoot the {using}, which is loaded already", "the shot go"),
    "cast": ("is to cast {using}", "the spell go"),
    "flee": ("is to flee", "the escape be made"),
    "leave": ("is to leave the fight", "the fight be left"),
}
SCORES = range(1, 41)


def terms_of(pairs: Iterable[Sequence[Any]]) -> list[Term]:
    return [Term(*pair) for pair in pairs]


def _unfloored(pairs: Iterable[Sequence[Any]]) -> int:
    """The engine lets nothing fall in the past, but a learner's sum may."""
    return total(term for term in terms_of(pairs) if term.label not in FLOORS)


def bands(read: Callable[[int], object], numbers: range, open_ended: bool = False) -> str:
    """A table in words: "1–9: 4, 10–15: 3"."""
    runs = [(value, list(run)) for value, run in groupby(numbers, read)]
    spans = [f"{run[0]}" + f"–{run[-1]}" * (len(run) > 1) for _, run in runs]
    spans[-1] = f"{runs[-1][1][0]} up" if open_ended else spans[-1]
    return ", ".join(f"{span}: {value}" for span, (value, _) in zip(spans, runs, strict=True))


def given_terms(event: Event) -> str:
    """The dice and other figures of a wind-up that neither the sheet nor the rules supply."""
    terms = terms_of(event["terms"])[1:]
    given = [
        f"the {label} {'are' if label.endswith('points') else 'is'} {signed(value)}"
        for label, value in terms
        if label not in KNOWN_BY_RULE + FROM_THE_SHEET
    ]
    return opening(listed(given)) + "." if given else ""


def melee_sr(scene: Scene) -> Puzzle | None:
    if scene.event["kind"] != "enter":
        return None
    who, rules = scene.who, scene.rules
    if (who.sheet.dex_sr, who.sheet.siz_sr) != (None, None):
        return None

    def under(rules: Rules) -> int:
        return rules.dex_sr(who.dex) + rules.siz_sr(who.siz)

    prompt = (
        f"{opening(scene.name)} has DEX {who.dex} and SIZ {who.siz}. "
        f"The table for DEX is {bands(rules.dex_sr, SCORES, True)}. "
        f"That for SIZ is {bands(rules.siz_sr, SCORES, True)}. What is the melee SR?"
    )
    working = f"{who.melee_sr} = {who.dex_sr} (DEX SR) + {who.siz_sr} (SIZ SR)."
    return Puzzle(prompt, who.melee_sr, working, under, ("SR tables",))


def due(scene: Scene) -> Puzzle | None:
    event = scene.event
    if event["kind"] != "schedule" or "why" in event or len(event["terms"]) < 2:
        return None
    start, *terms = terms_of(event["terms"])
    if terms[0].label == "ambush":
        return None

    def under(rules: Rules) -> int | None:
        """The prompt says where the count starts, so only a change in the other terms counts."""
        theirs = scene.under(rules).event
        if not theirs or theirs["terms"][1:] == event["terms"][1:]:
            return None
        return start.value + _unfloored(theirs["terms"][1:])

    split = split_just_ended(scene) if start.label != "blow before" else []
    end = DEEDS.get(event["action"], ("", "it be done"))[1]
    facts = [f"It is SR {event['time']}.", *_deed(scene), _start(event, split), given_terms(event)]
    prompt = f"{' '.join(filter(None, facts))} On which strike rank will {end}?"
    return Puzzle(prompt, event["due"], event["text"], under, _topics(event, bool(split)))


def _deed(scene: Scene) -> list[str]:
    event, who, name = scene.event, scene.who, opening(scene.name)
    action = in_force(scene.rules).by_step.get(event["action"])
    labels = [label for label, _ in event["terms"]]
    if event["action"] in DEEDS:
        deed = DEEDS[event["action"]][0].format(using=event.get("using"))
    else:
        pace = "as long as a blow" if "melee SR" in labels else "DEX SR" * ("DEX SR" in labels)
        deed = f"is to begin this: {action.do if action else event['action']}"
        deed += f", which takes {pace}" * bool(pace)
    facts = [f"{name} has melee SR {who.melee_sr} and DEX SR {who.dex_sr}, and {deed}."]
    if action and action.timing == "blow" and event.get("using"):
        weapon = scene.truth.state.combatants[who.id].weapon(event["using"])
        facts.append(
            f"The {weapon.name} has weapon SR {weapon.sr}, and the skill is {weapon.attack}%."
        )
    if event.get("aim") and event["action"] != "load":
        facts.append(f"It is aimed at the {event['aim']}.")
    return facts


def _start(event: Event, split: list[int]) -> str:
    label, start = event["terms"][0]
    if label == "blow before":
        return f"It is a later blow of several, and the blow before this one is due on {start}."
    if start != event["time"]:
        return f"The count began on {start}."
    return f"A split attack has just ended, with blows on {listed(split)}." if split else ""


def _topics(event: Event, after_split: bool) -> tuple[str, ...]:
    labels = [label for label, _ in event["terms"]]
    bearing = {
        "splitting": after_split or "blow before" in labels,
        "aiming": "aim" in labels,
        "mastery": "mastery" in labels,
        "missiles": event["action"] in ("load", "fire"),
        "fleeing": "DEX SR" in labels and event["action"] not in ("load", "fire"),
        "next blow": True,
    }
    return tuple(topic for topic, bears in bearing.items() if bears)


def _clock(scene: Scene, topic: str, what: str, lost: str) -> Puzzle | None:
    terms = terms_of(scene.event["next_terms"])
    if len(terms) < 2:
        return None

    def under(rules: Rules) -> int | None:
        theirs = scene.under(rules).event
        return _unfloored(theirs["next_terms"]) if theirs else None

    more = "".join(f" Count {n:+} for {label}." for label, n in terms[2:])
    prompt = f"On SR {terms[0].value}, {what}.{more} On which strike rank is the first {lost} lost?"
    return Puzzle(prompt, total(terms), scene.event["text"], under, (topic,))


def bleeding(scene: Scene) -> Puzzle | None:
    if scene.event["kind"] != "bleeding" or not scene.event["fresh"]:
        return None
    what = f"{scene.name}'s {scene.event['location']} starts to bleed"
    return _clock(scene, "bleeding", what, "hit point")


def fatigue(scene: Scene) -> Puzzle | None:
    if scene.event["kind"] != "enter":
        return None
    return _clock(scene, "fatigue", f"{scene.name} enters the fight", "fatigue point")
