"""Questions about a blow that has hit."""

from collections.abc import Sequence
from math import prod

from rqnb.engine.sources import Fixed
from rqnb.files.nodes import Answer
from rqnb.model.blow import Blow
from rqnb.model.names import opening
from rqnb.model.terms import Kind, Term, signed
from rqnb.rules.rq3.table import Table
from rqnb.rules.rq3.wounds import LIMBS
from rqnb.rules.systems import Rules
from rqnb.teaching.misconceptions.blows import BEYOND_A_LIMB
from rqnb.teaching.puzzle import Puzzle
from rqnb.teaching.questions.timing import bands, terms_of
from rqnb.teaching.scenes import Played, Scene

MISS = "miss"
FATES = SOUND, USELESS, BLEEDING, OUT = "working", "useless", "useless and bleeding", "out"


def chart(scene: Scene) -> Puzzle | None:
    event = scene.event
    if event["kind"] != "outcome" or not event.get("aim") or not scene.rules.osborn_aiming:
        return None
    blow, who = scene.truth.blow, scene.who
    rolled = [one for one in scene.step.earlier if one["kind"] == "chart"]
    if not (blow and blow.attack and (blow.location or rolled)) or blow.attack.raised:
        return None
    if scene.rules.stray(blow, 1) == "anywhere":
        return None
    # One that lands where called rolls no chart, and to say so would give the answer away.
    roll = rolled[0]["roll"] if rolled else blow.attack.roll * 37 % 50 + 1
    spare = {
        (who.seat, n, "chart", 1): Answer(roll, "dice") for n in (who.actions, who.actions + 1)
    }

    def under(rules: Rules) -> str | None:
        theirs = scene.under(rules, spare).blow
        return (theirs.location or MISS) if theirs else None

    attack = next(one for one in reversed(scene.step.earlier) if one["kind"] == "attack")
    row = bands(lambda face: scene.rules.stray(blow, face) or MISS, range(1, 101))
    by = prod(term.value for term in terms_of(attack["divisors"]) if term.kind is Kind.AIMED)
    divided = {1: "is not divided", 2: "is already halved"}.get(by, f"is already divided by {by}")
    prompt = (
        f"{opening(scene.name)} aims at the {blow.aim}, and hits: a roll of {attack['roll']} "
        f"against {attack['skill']}%, which {divided} for the aim. If the chart is needed, "
        f"its D100 is {roll}, and its row is {row}. Where does the blow land, or is it a miss?"
    )
    quarter = "half of that, which is a quarter of the skill" if by == 2 else "half of that"
    working = f"Against {attack['skill']}%, {attack['roll']} is " + (
        f"beyond {quarter}. {rolled[0]['text']}"
        if rolled
        else f"within {quarter}. It lands where called: the {blow.location}."
    )
    choices = (*blow.defender.body.locations, MISS)
    return Puzzle(prompt, blow.location or MISS, working, under, ("aimed-blow chart",), choices)


def _wounding(scene: Scene) -> Blow | None:
    """The blow that deals this wound, unless it is the GM's or a fumble's."""
    blow = scene.truth.blow
    is_its = blow and blow.defender.id == scene.who.id and blow.wounds
    return blow if blow and is_its and blow.damage == scene.event["damage"] else None


def _figures(terms: Sequence[Term], stopping: Sequence[Term]) -> str:
    """Without the signs of what comes off, since those are for the learner to know."""
    off = {label for label, _ in stopping}
    return "; ".join(
        f"{label}: {abs(n) if label in off else signed(n)}"
        for label, n in terms
        if label != BEYOND_A_LIMB
    )


def _lands(scene: Scene, id: str, place: str, had: int, blow: Blow | None) -> str:
    who, level = scene.before.combatants[id], blow and blow.level
    kind = f"{level} " if blow and blow.outcome != "hit" and blow.lands else ""
    return (
        f"A {kind}blow comes at {who.label}'s {place}, "
        f"which has {signed(had)} of {who.max_location_hp[place]} hit points."
    )


def _ignored_armour(scene: Scene, blow: Blow) -> list[Term]:
    if blow.protection:
        return []
    table = Table(scene.rules, scene.before.copy(), Fixed())
    return table.rules.armour_terms(table.state.combatants[blow.defender.id], str(blow.location))


def _taken(played: Played, id: str) -> int | None:
    for event in played.events:
        if event["kind"] == "wound" and event["actor_id"] == id:
            return int(event["damage"])
    return 0 if played.blow and played.blow.outcome == "parried" else None


def damage(scene: Scene) -> Puzzle | None:
    event = scene.event
    if event["kind"] != "wound":
        return None
    blow, id, terms = _wounding(scene), scene.who.id, terms_of(event["damage_terms"])
    stopping = [*blow.parry, *blow.protection] if blow else []
    terms += _ignored_armour(scene, blow) if blow else []
    lands = _lands(scene, id, event["location"], event["location_hp"] + event["damage"], blow)
    prompt = f"{lands} The figures are {_figures(terms, stopping)}. How much damage is taken?"
    topics = ("damage", "parrying")
    return Puzzle(
        prompt, event["damage"], event["text"], lambda rules: _taken(scene.under(rules), id), topics
    )


def parry(scene: Scene) -> Puzzle | None:
    if scene.event["kind"] != "outcome":
        return None
    blow = scene.truth.blow
    if not (blow and blow.parried_with and blow.parry and blow.harm and blow.location):
        return None
    id, place = blow.defender.id, blow.location
    if (answer := _taken(scene.truth, id)) is None:
        return None
    terms = [*blow.harm, *_ignored_armour(scene, blow)]
    prompt = (
        f"{_lands(scene, id, place, scene.before.combatants[id].location_hp[place], blow)} "
        f"The parry succeeds. The figures are {_figures(terms, [*blow.parry, *blow.protection])}. "
        "How much damage is taken?"
    )
    wounds = [event["text"] for event in scene.truth.events if event["kind"] == "wound"]
    working = wounds[0] if blow.wounds else scene.event["text"]
    topics = ("parrying", "damage")
    return Puzzle(prompt, answer, working, lambda rules: _taken(scene.under(rules), id), topics)


def limb(scene: Scene) -> Puzzle | None:
    event = scene.event
    if event["kind"] != "wound" or not event["damage"]:
        return None
    who, place, damage = scene.who, event["location"], event["damage"]
    if who.body.locations[place].part not in LIMBS or who.crippled or who.status != "in":
        return None

    def fate(played: Played) -> str:
        after = played.state.combatants[who.id]
        if after.status != "in":
            return OUT
        if place not in after.crippled:
            return SOUND
        return BLEEDING if place in after.bleeding else USELESS

    def under(rules: Rules) -> str | None:
        played = scene.under(rules)
        return fate(played) if played.event else None

    name = opening(scene.name)
    prompt = (
        f"{name} has {event['hit_points'] + damage} hit points, and the {place} has "
        f"{event['location_hp'] + damage} of its {who.max_location_hp[place]}. It takes {damage}. "
        f"Is it now “{SOUND}”, “{USELESS}” or “{BLEEDING}”? Or is {scene.name} “{OUT}”?"
    )
    own = [one for one in scene.truth.events if one["actor_id"] == who.id]
    answer, left = fate(scene.truth), event["location_hp"]
    said = [f"The {place} goes from {signed(left + damage)} to {signed(left)},"]
    said += [f"and the total from {event['hit_points'] + damage} to {signed(event['hit_points'])}."]
    said += [one["text"] for one in own if one["kind"] in ("crippled", "out")]
    said += {SOUND: ["It still works."], BLEEDING: ["It bleeds."]}.get(answer, [])
    return Puzzle(prompt, answer, " ".join(said), under, ("wounded limbs",), FATES)
