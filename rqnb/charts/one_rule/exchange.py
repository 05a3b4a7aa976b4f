"""Every attack against every defence, and the chosen one's damage as it is whittled down."""

from rqnb.charts.key import RED
from rqnb.charts.lettering import INK, Label
from rqnb.charts.one_rule.parts import GOLD, LEFT, NAVY, PALE, RIGHT, SILVER, WHITE, cell
from rqnb.charts.sketch import Sketch, Style
from rqnb.teaching.exploring.blows import ATTACKS, DEFENCES, Exchange, Result

START, ROW = 136, 24


def draw_exchange(sketch: Sketch, exchange: Exchange) -> float:
    step = (RIGHT - START) / len(DEFENCES)
    for column, defence in enumerate(DEFENCES):
        x, title = START + column * step, f"{exchange.deed}: {defence}"
        sketch.labels.append(Label(x + step / 2, 16, title, 12, "center", bold=True))
    for row, attack in enumerate(ATTACKS):
        y = 28 + row * ROW
        sketch.labels.append(Label(LEFT, y + ROW / 2, f"attack: {attack}", 12, bold=True))
        for column, defence in enumerate(DEFENCES):
            x, result = START + column * step, exchange.results[attack, defence]
            colour = GOLD if (attack, defence) == exchange.chosen else WHITE
            cell(sketch, Style(colour), (x, y, x + step, y + ROW), result.brief)
    top = 28 + len(ATTACKS) * ROW + 14
    _damage(sketch, exchange.results[exchange.chosen], top)
    return top + 2 * ROW + 6


def _damage(sketch: Sketch, result: Result, top: float) -> None:
    """What is dealt, and under it what stops that and what is left."""
    dealt = [(label, n, NAVY) for label, n in result.terms if n > 0]
    stopped = [(label, -n) for label, n in result.terms if n < 0]
    met = [(label, n, (PALE, SILVER)[i % 2]) for i, (label, n) in enumerate(stopped)]
    met += [("taken", result.damage, RED)] * bool(result.damage)
    point = (RIGHT - START) / max(16, *(sum(n for _, n, _ in row) for row in (dealt, met)))
    for y, title, parts in ((top, "dealt", dealt), (top + ROW, "stopped or taken", met)):
        sketch.labels.append(Label(LEFT, y + ROW / 2, title if dealt else "", 12))
        x: float = START
        for label, n, colour in parts:
            box, ink = (x, y, x + n * point, y + ROW), WHITE if colour in (NAVY, RED) else INK
            cell(sketch, Style(colour), box, f"{n} ({label})", str(n), ink=ink)
            x += n * point
