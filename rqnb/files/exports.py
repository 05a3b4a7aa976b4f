"""The log and the roster for other programs, and for paper. Users' text stays text in each."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from html import escape

from rqnb.model.history import Event
from rqnb.model.state import Combatant
from rqnb.model.terms import Term, total

COLUMNS = (
    *("time", "when", "kind", "actor", "target", "skill", "roll", "level", "location", "damage"),
    *("hit_points", "due", "text"),
)
SHEET_STYLE = """@page { size: landscape; margin: 10mm } body { font: 10pt sans-serif }
table { border-collapse: collapse; width: 100%; margin-bottom: 5mm; break-inside: avoid }
td, th { border: 1px solid #777; padding: 3px 5px; text-align: left; overflow-wrap: anywhere }
.ranks { table-layout: fixed } .ranks th { font-size: 7pt; padding: 1px; text-align: center }
.ranks td { height: 5mm } .ranks th:first-child { width: 16% } .tick { background: #ddd }
* { print-color-adjust: exact }"""


def _markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|$~&#!@]|:(?=/))", r"\\\1", " ".join(text.split()))


def log_markdown(title: str, events: Iterable[Event]) -> str:
    lines = [f"# {_markdown(title)}", "", "| when | what happens |", "|---|---|"]
    lines += [f"| {_markdown(event['when'])} | {_markdown(event['text'])} |" for event in events]
    return "\n".join(lines) + "\n"


def _counted_once(event: Event) -> Event:
    """Damage to a location is in its wound's row alone, so that the column can be added up."""
    is_repeated = event["kind"] != "wound" and event.get("location")
    return event | {"damage": None} if is_repeated else event


def log_csv(events: Iterable[Event]) -> str:
    """With a byte order mark, without which Excel misreads letters such as Þ."""

    def cell(value: object) -> object:
        formula = isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r"))
        return f"'{value}" if formula else value

    text = io.StringIO()
    rows = ([cell(event.get(column)) for column in COLUMNS] for event in map(_counted_once, events))
    csv.writer(text).writerows([COLUMNS, *rows])
    return "\ufeff" + text.getvalue()


def strike_rank_sheet(
    title: str, roster: Sequence[tuple[str, Combatant, dict[str, list[Term]]]], every: int
) -> str:
    """An HTML page to print: each one's wind-ups, and a grid to keep the clock on."""
    figures = [
        "<tr><th>Combatant<th>DEX<th>DEX SR<th>Strike ranks to a blow<th>Hit points<th>Fatigue"
    ]
    for name, who, wind_ups in roster:
        blows = "; ".join(f"{weapon} {total(terms)}" for weapon, terms in wind_ups.items())
        points = ", ".join(f"{at} {full}" for at, full in who.max_location_hp.items())
        cells = (
            name,
            who.dex,
            who.dex_sr,
            blows,
            f"{who.max_hit_points} ({points})",
            who.fatigue_points,
        )
        figures.append("<tr>" + "".join(f"<td>{escape(str(cell))}" for cell in cells))
    grids = []
    for first in (1, 37):
        ranks = range(first, first + 36)
        shade = [' class="tick"' * (rank % every == 0) for rank in ranks]
        head = "<tr><th>SR" + "".join(f"<th{s}>{r}" for s, r in zip(shade, ranks, strict=True))
        rows = (
            f"<tr><td>{escape(name)}" + "".join(f"<td{s}>" for s in shade) for name, *_ in roster
        )
        grids.append(f'<table class="ranks">{head}{"".join(rows)}</table>')
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{escape(title)}</title>'
        f"<style>{SHEET_STYLE}</style><h1>{escape(title)}</h1><p>Add the strike ranks to a blow, "
        "and any die, to the strike rank counted from, and mark that square. Those who entered on "
        f"0 tire on the shaded ranks.</p><table>{''.join(figures)}</table>{''.join(grids)}</html>\n"
    )
