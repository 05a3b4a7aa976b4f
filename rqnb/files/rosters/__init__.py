"""Combatants from pasted stat blocks and from spreadsheets."""

import re
from unicodedata import normalize

from rqnb.files.rosters.grid import find_grid
from rqnb.files.rosters.reading import Notes, Reading
from rqnb.files.rosters.settling import settle
from rqnb.files.rosters.spreadsheet import read_rows
from rqnb.files.rosters.stat_blocks import read_blocks
from rqnb.files.text import decode
from rqnb.model.errors import InputError, quoted

__all__ = ["Reading", "read_roster"]

_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")


def read_roster(data: bytes | str, side: str | None = None) -> Reading:
    """Read stat blocks or a spreadsheet. `side` is for those whose text gives none."""
    if not isinstance(data, bytes | str):
        raise InputError(f"{quoted(data)} is not text. Give the contents of the file.")
    text, notes = _TERMINAL_COLOUR.sub("", normalize("NFC", decode(data))), Notes()
    grid = find_grid(text)
    drafts = read_rows(grid, notes) if grid else read_blocks(text, notes)
    return notes.reading(settle(drafts, side, notes))
