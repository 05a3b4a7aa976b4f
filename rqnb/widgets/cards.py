"""The combatants and the log, as the panel has them."""

from itertools import islice

from rqnb.charts.body import body_svg
from rqnb.charts.cards import card_classes, card_lines, event_lines, next_up
from rqnb.charts.timeline.rows import by_side
from rqnb.files.nodes import Node
from rqnb.model.state import Combatant, State
from rqnb.rules.systems import Rules
from rqnb.widgets.controls import pickable

LOG_LINES = 16
"""The panel shows this many, so that a click costs the same however long the fight."""


def cards_html(node: Node, rules: Rules) -> str:
    asked = node.prompt and node.prompt.owner
    cards = (_card(who, node.state, rules, who.id == asked) for who in by_side(node.state))
    return f'<div class="rqnb-hand">{"".join(cards)}</div>'


def _card(who: Combatant, state: State, rules: Rules, asked: bool) -> str:
    text = f"<div>{'<br>'.join(card_lines(who, state, rules))}</div>"
    classes = card_classes(who, asked)
    return f'<div class="{classes}"{pickable("who", who.id)}>{text}{body_svg(who)}</div>'


def next_up_html(node: Node, rules: Rules) -> str:
    if node.state.over:
        return "Click a bar for its dice, or a time to go back to it."
    return next_up(node, rules)


def log_html(node: Node, whole: bool) -> str:
    """Latest first in the page and last on the screen, which keeps the end scrolled into view."""
    lines = event_lines(islice(node.events_back(), None if whole else LOG_LINES))
    return f'<div class="rqnb-log" role="log" tabindex="0">{"".join(lines)}</div>'
