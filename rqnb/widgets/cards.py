"""The combatants and the log, as HTML in which users' text stays text."""

from collections.abc import Iterable
from html import escape
from itertools import islice

from rqnb.charts.body import body_svg
from rqnb.charts.story import by_side
from rqnb.model.history import Event, Moment
from rqnb.model.names import opening
from rqnb.model.state import Combatant, State
from rqnb.model.terms import signed
from rqnb.play.text.phrases import Phrases
from rqnb.rules.rq3.in_force import is_house_rule_s
from rqnb.rules.systems import Rules

LOG_LINES = 40
"""The panel shows this many, so that a click costs the same however long the fight."""

STATUS = {"coming": "yet to enter", "left": "out of the fight", "shock": "in shock"}


def cards_html(moment: Moment, rules: Rules) -> str:
    asked = moment.question and moment.question.owner
    cards = (_card(who, moment.state, rules, who.id == asked) for who in by_side(moment.state))
    return f'<div class="rqnb-cards">{"".join(cards)}</div>'


def _card(who: Combatant, state: State, rules: Rules, asked: bool) -> str:
    magic = f", MP {who.magic_points}" if who.sheet.spells else ""
    lines = [
        f"<b>{escape(opening(state.label(who.id)))}</b> ({escape(who.side)})",
        f"HP {signed(who.hit_points)} of {who.max_hit_points}{magic}",
        f"fatigue {signed(who.fatigue_points)}, luck {who.luck}",
    ]
    ticks = {item.details["location"]: item.due for item in state.pending("bleed", who)}
    troubles = [
        f"{location} bleeds" + (f" on {ticks[location]}" if location in ticks else "")
        if flow == "flowing"
        else f"{location} may bleed again"
        for location, flow in who.bleeding.items()
    ]
    troubles += [f"{item.details['name']} on {item.due}" for item in state.pending("hazard", who)]
    troubles += [
        f"{item.kind} on {item.due}"
        for item in state.agenda
        if item.owner == who.id and is_house_rule_s(item)
    ]
    fresh = {weapon.name: weapon.ap for weapon in who.sheet.weapons}
    worn = [weapon for weapon in who.weapons if weapon.ap < fresh.get(weapon.name, 0)]
    troubles += [f"{weapon.name} down to {weapon.ap} AP" for weapon in worn]
    troubles += [f"loses {count} {deed}" for deed, count in who.forfeits.items() if count]
    lines += [f'<span class="rqnb-bad">{escape(trouble)}</span>' for trouble in troubles]
    lines += [escape(text) for text in (", ".join(who.effects), _next(who, state, rules)) if text]
    classes = "rqnb-card" + " rqnb-asked" * asked + " rqnb-out" * (who.status != "in")
    return f'<div class="{classes}"><div>{"<br>".join(lines)}</div>{body_svg(who)}</div>'


def _next(who: Combatant, state: State, rules: Rules) -> str:
    underway = [item for item in state.underway if item.owner == who.id and item.is_action]
    actions = underway or state.actions_of(who)
    status = "" if who.status == "in" else STATUS.get(who.status, who.status)
    if actions and not state.over:
        when = "now" if underway else actions[0].details.get("in_phase", f"on {actions[0].due}")
        return f"{status}; " * bool(status) + f"{when}: {Phrases(state, rules).action(actions[0])}"
    return status or ("waiting" if who.intent and who.intent.do == "wait" else "")


def event_lines(events: Iterable[Event]) -> list[str]:
    return [
        f'<div><span class="rqnb-when">{escape(event["when"])}</span> {escape(event["text"])}</div>'
        for event in events
    ]


def log_html(moment: Moment, whole: bool) -> str:
    """Latest first in the page and last on the screen, which keeps the end scrolled into view."""
    lines = event_lines(islice(moment.events_back(), None if whole else LOG_LINES))
    return f'<div class="rqnb-log" role="log" tabindex="0">{"".join(lines)}</div>'
