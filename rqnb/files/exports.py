"""The log and the roster for other programs, and for paper. Users' text stays text in each."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rqnb.files.nodes import Event
from rqnb.files.templates import render
from rqnb.files.text import MOST_TEXT, PathLike
from rqnb.model.state import Combatant
from rqnb.model.terms import Term, total

COLUMNS = (
    "time",
    "when",
    "kind",
    "actor",
    "target",
    "skill",
    "roll",
    "level",
    "location",
    "damage",
    "hit_points",
    "due",
    "text",
)
MARKDOWN_HEAD = "| when | what happens |"
RANKS_IN_A_GRID = 36


def _markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|$~&#!@]|:(?=/))", r"\\\1", " ".join(text.split()))


def log_markdown(title: str, events: Iterable[Event]) -> str:
    """Return the log as a Markdown table under a heading."""
    lines = [f"# {_markdown(title)}", "", MARKDOWN_HEAD, "|---|---|"]
    lines += [f"| {_markdown(event['when'])} | {_markdown(event['text'])} |" for event in events]
    return "\n".join(lines) + "\n"


def _counted_once(event: Event) -> Event:
    """Leave a location's damage in its wound's row alone, so that the column can be added up."""
    is_repeated = event["kind"] != "wound" and event.get("location")
    return event | {"damage": None} if is_repeated else event


def log_csv(events: Iterable[Event]) -> str:
    """Return the log as CSV, with the byte order mark that Excel needs for letters such as Þ."""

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
    """One combatant on the strike-rank sheet, with the terms of each weapon's wind-up."""

    name: str
    who: Combatant
    wind_ups: dict[str, list[Term]]
    clocks: list[Due]


def strike_rank_sheet(
    title: str, roster: Sequence[SheetRow], now: int, every: int, in_rounds: bool
) -> str:
    """Return an HTML page of how each one stands, with grids to keep the clock on from `now`.

    One rank in `every` is shaded. With `in_rounds`, that is a round, and ranks count within it.
    """
    first = max(1, now)
    grids = [range(start, start + RANKS_IN_A_GRID) for start in (first, first + RANKS_IN_A_GRID)]
    return render(
        "strike_rank_sheet.html",
        title=title,
        roster=roster,
        grids=grids,
        every=every,
        in_rounds=in_rounds,
        total=total,
    )
