"""How deadly is the fight that the GM has set up, and how many foes make it fair?"""

from collections import defaultdict
from collections.abc import Generator
from dataclasses import replace
from typing import NamedTuple

from rqnb.files.nodes import Node
from rqnb.model.agenda import Stage
from rqnb.model.errors import listed
from rqnb.model.names import plain
from rqnb.model.roster import MOST_COMBATANTS
from rqnb.model.state import Combatant
from rqnb.play.answers import require_playable
from rqnb.play.autoplayer import members
from rqnb.play.pending import OF_NO_EFFECT, changes_by_hand
from rqnb.play.start import playable, starting_state
from rqnb.play.text.phrases import effect_words
from rqnb.rules.rq3 import modifiers
from rqnb.rules.rq3.gm import Change, deeds_of
from rqnb.rules.systems import Rules
from rqnb.studies.batches import opening, play
from rqnb.studies.setups import OF_A_MODIFIER, Setup, changes_words

OF_THE_ROSTER = ("join", "edit", "remove")


class Encounter(NamedTuple):
    """The `[[gm]]` entries that set a fight up again, and a note of what they hold and omit."""

    entries: tuple[Change, ...]
    note: str


def encounter_at(node: Node, rules: Rules) -> Setup:
    """Return the present roster as the GM has set it up, with no story and its blows rolled."""
    require_playable(node)
    scenario, present = node.game.scenario, node.state.combatants
    cast = {
        id: replace(who.sheet, id=id, answers=node.answers_for(id))
        for id, who in present.items()
        if who.status != "removed"
    }
    changes, note = _entries_at(node)
    if scenario.story or len(cast) < len(present):
        cast = {id: replace(sheet, script={}) for id, sheet in cast.items()}
    if changes != scenario.gm:
        # As in live play, a script then gives way wherever it no longer fits.
        scenario = replace(scenario, gm=changes, edits=scenario.edits + 1)
    scenario = replace(scenario, characters=tuple(cast.values()))
    rolled = type(rules)(**vars(rules) | {"clock_only": False})
    return Setup(playable(scenario), rolled, node.game.tactics, note=note)


def _entries_at(node: Node) -> Encounter:
    """Gather the scenario's entries, the GM's set-up and plans, and the standing modifiers."""
    scenario, state = node.game.scenario, node.state
    gone = {id for id, who in state.combatants.items() if who.status == "removed"}
    names = _modifier_names(node)
    kept, left_out = [], []
    # A story's entries fit only its scripted dice.
    relaid = scenario.story
    for before, change in changes_by_hand(node):
        if change.get("who") in gone:
            continue
        if "at" in change:
            kept.append(change)
            continue
        if _is_about_a_modifier(change, names) and change not in node.step.waiting:
            relaid, change = True, _without(change, OF_A_MODIFIER)
        change = _without(change, OF_THE_ROSTER + OF_NO_EFFECT)
        if not deeds_of(change):
            continue
        if _is_before_play(before) and "spend_luck" not in change:
            kept.append(change | {"at": _last_entry(before)})
        else:
            left_out.append(change)

    entries = [] if scenario.story else [one for one in scenario.gm if one.get("who") not in gone]
    entries += kept
    held = [changes_words(kept, node)] if kept else []
    if relaid:
        # Those that have come due give way to the modifiers that now stand.
        to_come = [item.details for item in state.agenda if item.kind == "gm"]
        entries = [
            _without(one, OF_A_MODIFIER)
            if _is_about_a_modifier(one, names) and one not in to_come
            else one
            for one in entries
        ]
        standing, words = _standing_modifiers(node, names)
        entries, held = standing + [one for one in entries if deeds_of(one)], words + held
    return Encounter(tuple(entries), _note(node, held, left_out))


def _note(node: Node, held: list[str], left_out: list[Change]) -> str:
    note = "All on the roster start afresh, and the kit's tactics play everyone."
    if held:
        note += f" With what the GM has set up: {'; '.join(held)}."
    cast, omitted = _cast(node), []
    if node.game.scenario.story:
        omitted.append("the scenario's story")
    elif len(cast) < len(node.state.combatants) and any(who.sheet.script for who in cast):
        omitted.append("the scripts, which were written for those removed too")
    if not _is_before_play(node):
        hurt = [who.label for who in cast if who.hit_points < who.max_hit_points]
        omitted.append("the play so far" + (f", and its harm to {listed(hurt)}" if hurt else ""))
    if left_out:
        omitted.append(changes_words(left_out, node))
    if omitted:
        note += f" Left out: {'; '.join(omitted)}. To play on from here, tick “who will win?”."
    return note


def _cast(node: Node) -> list[Combatant]:
    return [who for who in node.state.combatants.values() if who.status != "removed"]


def _without(change: Change, keys: tuple[str, ...]) -> Change:
    return {key: value for key, value in change.items() if key not in keys}


def _is_before_play(node: Node) -> bool:
    """Whether nobody has acted since the fight's first question."""
    now, first = node.state, node.set_up.state
    return (now.time, now.stage) <= (first.time, max(first.stage, Stage.GM))


def _last_entry(node: Node) -> int:
    """Return the time by which all who are in the fight had entered it."""
    return max((who.sheet.enters for who in _cast(node) if who.status != "coming"), default=0)


def _modifier_names(node: Node) -> set[str]:
    """Return the names of all the modifiers that the GM or the scenario has laid."""
    return {event["name"] for event in node.events_back() if event.get("did") == "modifier"}


def _is_about_a_modifier(change: Change, names: set[str]) -> bool:
    return "modifier" in change or plain(change.get("clear", "")) in map(plain, names)


def _standing_modifiers(node: Node, names: set[str]) -> tuple[list[Change], list[str]]:
    """Return the entries that lay them from the start, and each in words."""
    state, cast = node.state, _cast(node)
    entries: list[Change] = []
    bearers: dict[str, list[str]] = defaultdict(list)
    for who in cast:
        borne = {name: one.traits for name, one in modifiers.modifiers_on(state, who).items()}
        if who.status == "dead":
            # None is laid on the dead, but he is to fight again.
            borne = modifiers.of_side(state, who.side) | borne
        for name, traits in borne.items():
            if name not in names:
                continue
            bearers[effect_words(name, traits)].append(who.label)
            for on in ("attack", "defence", "attacked"):
                if points := traits.get(modifiers.ON[on][0]):
                    entry = {"at": 0, "who": who.id, "modifier": points, "on": on, "name": name}
                    entries.append(entry)
    words = [
        f"{effect} for {'everyone' if len(labels) == len(cast) else listed(labels)}"
        for effect, labels in bearers.items()
    ]
    return entries, words


TRIAL, MOST_TRIED, STEPS = 16, 32, 7


def numbers_to_try(base: Setup, whom: str, seed: int) -> Generator[None, None, list[int]]:
    """From one up to as many as mostly win, found by doubling. It pauses after each fight."""
    state = starting_state(base.scenario, base.rules)
    ids = members(whom, state)
    side, room = state.combatants[ids[0]].side, MOST_COMBATANTS - len(state.combatants) + len(ids)
    most = 2
    while most < MOST_TRIED:
        setup, wins = base.changed({f"{whom}.count": min(most, room)}), 0
        start = opening(setup)
        for number in range(TRIAL):
            wins += ("wins", side) in play(setup, start, seed, number)
            yield
        if wins >= TRIAL * 0.7:
            break
        most *= 2
    most = min(max(most, 3), room)
    # Half as many mostly lost, so the answer is seldom far below that.
    least = max(1, min(most // 2 - most // 8, most - STEPS + 1))
    return sorted({round(least + (most - least) * n / (STEPS - 1)) for n in range(STEPS)})
