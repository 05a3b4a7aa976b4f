"""What the panel and a replay say of each combatant, as HTML in which users' text stays text."""

from collections.abc import Iterable
from html import escape
from importlib.resources import files

from rqnb.files.nodes import Event, Node
from rqnb.model.agenda import Pending, Reminder
from rqnb.model.names import opening
from rqnb.model.state import Combatant, State
from rqnb.model.terms import signed
from rqnb.play.text.phrases import Phrases, effect_words
from rqnb.rules.rq3.in_force import in_force
from rqnb.rules.rq3.modifiers import modifiers_on
from rqnb.rules.systems import Rules

CARD_STYLE = files("rqnb.charts").joinpath("cards.css").read_text("utf-8")
MOST_NEXT = 6
STATUS = {"coming": "yet to enter", "left": "out of the fight", "shock": "in shock"}


def card_classes(who: Combatant, asked: bool) -> str:
    return "rqnb-card" + " rqnb-asked" * asked + " rqnb-out" * (who.status != "in")


def card_lines(who: Combatant, state: State, rules: Rules) -> list[str]:
    magic = f", MP {who.magic_points}" if who.sheet.spells else ""
    luck = f", luck {who.luck}" if rules.luck and (who.luck or who.sheet.luck != 0) else ""
    lines = [
        f"<b>{escape(opening(state.label(who.id)))}</b> ({escape(who.side)})",
        f"HP {signed(who.hit_points)} of {who.max_hit_points}{magic}",
        f"fatigue {signed(who.fatigue_points)}{luck}",
    ]
    ticks = {
        one.details["location"]: _due(one, state, rules) for one in state.pending("bleed", who)
    }
    troubles = [
        f"{location} bleeds" + (f" {ticks[location]}" if location in ticks else "")
        if flow == "flowing"
        else f"{location} may bleed again"
        for location, flow in who.bleeding.items()
    ]
    troubles += [
        f"{item.details['name']} {_due(item, state, rules)}"
        for item in state.pending("hazard", who)
    ]
    troubles += [
        f"{item.kind} {_due(item, state, rules)}"
        for item in state.agenda
        if item.owner == who.id and isinstance(item.task, Reminder)
    ]
    fresh = {weapon.name: weapon.ap for weapon in who.sheet.weapons}
    worn = [weapon for weapon in who.weapons if weapon.ap < fresh.get(weapon.name, 0)]
    troubles += [f"{weapon.name} down to {weapon.ap} AP" for weapon in worn]
    troubles += ["on the ground"] * (who.status == "in" and bool(rules.is_prone(who)))
    troubles += [f"loses {count} {deed}" for deed, count in who.forfeits.items() if count]
    lines += [f'<span class="rqnb-bad">{escape(trouble)}</span>' for trouble in troubles]
    figures = {name: one.traits for name, one in modifiers_on(state, who).items()}
    effects = ", ".join(effect_words(name, figures.get(name, {})) for name in who.effects)
    notes = effects, _gm_s_spells(who, rules), _next(who, state, rules)
    return lines + [escape(text) for text in notes if text]


def _gm_s_spells(who: Combatant, rules: Rules) -> str:
    """Tactics never cast these, so the GM needs reminding of them."""
    known = rules.__known__("spells")
    spells = [f"{name} {points}" for name, points in who.sheet.spells.items() if name not in known]
    return f"for the GM: {', '.join(spells)}" if spells else ""


def _due(item: Pending, state: State, rules: Rules) -> str:
    if item in state.underway:
        return "now"
    if rules.axis.phases:
        phase = in_force(rules).clock.place_words(state, item).get("in_phase")
        return f"in {phase.capitalize()}" if phase else f"in round {item.due}"
    if not (length := rules.axis.round_length):
        return f"on {item.due}"
    (number, rank), present = divmod(item.due - 1, length), max(state.time - 1, 0) // length
    return f"on SR {rank + 1}" + f" of round {number + 1}" * (number != present)


def next_up(node: Node, rules: Rules) -> str:
    """Who acts next, and when."""
    state = node.state

    def turn(item: Pending) -> tuple[float, ...]:
        order = rules.order(state, state.combatants[str(item.owner)], item)
        return item not in state.underway, item.due, item.stage, item.rank, *order

    items = (one for one in (*state.underway, *state.agenda) if one.owner and one.is_action)
    words = [
        f"<b>{escape(opening(state.label(str(item.owner))))} {_due(item, state, rules)}</b>"
        + f": {escape(Phrases(state, rules).action(item))}" * (number < 2)
        for number, item in enumerate(sorted(items, key=turn)[:MOST_NEXT])
    ]
    return f"Next: {' · '.join(words)}" if words else "Next: nobody has an action under way."


def _next(who: Combatant, state: State, rules: Rules) -> str:
    underway = [item for item in state.underway if item.owner == who.id and item.is_action]
    actions = underway or state.actions_of(who)
    status = "" if who.status == "in" else STATUS.get(who.status, who.status)
    if actions and not state.over:
        when = _due(actions[0], state, rules)
        return f"{status}; " * bool(status) + f"{when}: {Phrases(state, rules).action(actions[0])}"
    return status or ("waiting" if who.intent and who.intent.do == "wait" else "")


def event_lines(events: Iterable[Event]) -> list[str]:
    return [
        f'<div><span class="rqnb-when">{escape(event["when"])}</span> {escape(event["text"])}</div>'
        for event in events
    ]
