"""The log and the roster for other programs, and for paper. Users' text stays text in each."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from html import escape
from pathlib import Path
from typing import NamedTuple

from rqnb.files.text import MOST_TEXT, PathLike
from rqnb.model.history import Event
from rqnb.model.state import Combatant
from rqnb.model.terms import Term, signed, total

COLUMNS = (
    *("time", "when", "kind", "actor", "target", "skill", "roll", "level", "location", "damage"),
    *("hit_points", "due", "text"),
)
MARKDOWN_HEAD = "| when | what happens |"
RANKS = 36
SHEET_STYLE = """@page { size: landscape; margin: 10mm } body { font: 10pt sans-serif }
table { border-collapse: collapse; width: 100%; margin-bottom: 5mm; break-inside: avoid }
td, th { border: 1px solid #777; padding: 3px 5px; text-align: left; overflow-wrap: break-word }
td:first-child { overflow-wrap: anywhere; min-width: 25mm }
.ranks { table-layout: fixed } .ranks th { font-size: 7pt; padding: 1px; text-align: center }
.ranks td + td { padding: 0; font-size: 8pt; text-align: center }
.ranks td { height: 5mm } .ranks th:first-child { width: 16% } .tick { background: #ddd }
* { print-color-adjust: exact }"""


def _markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|$~&#!@]|:(?=/))", r"\\\1", " ".join(text.split()))


def log_markdown(title: str, events: Iterable[Event]) -> str:
    lines = [f"# {_markdown(title)}", "", MARKDOWN_HEAD, "|---|---|"]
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


def is_log(path: PathLike) -> bool:
    """Return whether a file starts as an exported log does."""
    with suppress(OSError, ValueError), Path(path).expanduser().open(encoding="utf-8-sig") as file:
        lines = file.read(MOST_TEXT).split("\n", 3)
        return lines[0] == ",".join(COLUMNS) or lines[1:3] == ["", MARKDOWN_HEAD]
    return False


class Due(NamedTuple):
    """Something on a combatant's clock. `rank` is None where time is not in strike ranks."""

    rank: int | None
    letter: str
    text: str


class SheetRow(NamedTuple):
    name: str
    who: Combatant
    wind_ups: dict[str, list[Term]]
    clocks: list[Due]


def strike_rank_sheet(
    title: str, roster: Sequence[SheetRow], now: int, every: int, in_rounds: bool
) -> str:
    """An HTML page to print: how each one stands, and a grid to keep the clock on from `now`."""
    figures = "<tr><th>Combatant<th>DEX<th>DEX SR<th>Strike ranks to a blow, and spells"
    figures += "<th>Hit points<th>Fatigue<th>Clocks" + "".join(map(_figures, roster))
    starts = max(1, now), max(1, now) + RANKS
    grids = "".join(_grid(roster, range(n, n + RANKS), every, in_rounds) for n in starts)
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{escape(title)}</title>'
        f"<style>{SHEET_STYLE}</style><h1>{escape(title)}</h1><p>Add the strike ranks to a blow, "
        "and any die, to the strike rank counted from, and mark that square. Those who entered on "
        "0 tire on the shaded ranks. A is an action, B bleeding, F fatigue, E the end of an "
        f"effect, and * anything else.</p><table>{figures}</table>{grids}</html>\n"
    )


def _figures(row: SheetRow) -> str:
    def left(now: int, full: int) -> str:
        return str(full) if now == full else f"{signed(now)} of {full}"

    who = row.who
    blows = "; ".join(f"{weapon} {total(terms)}" for weapon, terms in row.wind_ups.items())
    if spells := ", ".join(f"{name} {points}" for name, points in who.sheet.spells.items()):
        blows += ". " * bool(blows) + f"Spells: {spells}"
    points = ", ".join(
        f"{at} {left(who.location_hp[at], full)}" for at, full in who.max_location_hp.items()
    )
    cells = (
        row.name + f" ({who.status})" * (who.status not in ("in", "coming")),
        *(who.dex, who.dex_sr, blows, f"{left(who.hit_points, who.max_hit_points)} ({points})"),
        *(signed(who.fatigue_points), "; ".join(due.text for due in row.clocks)),
    )
    return "<tr>" + "".join(f"<td>{escape(str(cell))}" for cell in cells)


def _grid(roster: Sequence[SheetRow], ranks: range, every: int, in_rounds: bool) -> str:
    """With rounds, of `every` ranks each, the ranks are numbered within them."""

    def line(tag: str, name: str, cells: Iterable[object]) -> str:
        shades = (' class="tick"' * (rank % every == 0) for rank in ranks)
        squares = (f"<{tag}{shade}>{cell}" for shade, cell in zip(shades, cells, strict=True))
        return f"<tr><{tag}>{escape(name)}{''.join(squares)}"

    lines = [line("th", "SR", ((rank - 1) % every + 1 if in_rounds else rank for rank in ranks))]
    if in_rounds:
        lines.insert(0, line("th", "Round", ((rank - 1) // every + 1 for rank in ranks)))
    for row in roster:
        marks = ("".join(due.letter for due in row.clocks if due.rank == rank) for rank in ranks)
        lines.append(line("td", row.name, marks))
    return f'<table class="ranks">{"".join(lines)}</table>'
