"""A roster's sheet from an .xlsx, .xls or .ods file, as text."""

import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path

from rqnb.files.text import MOST_TEXT, too_large
from rqnb.model.errors import InputError, quoted
from rqnb.rosters.grid import find_grid
from rqnb.rosters.reading import Notes

MOST_UNPACKED = 20_000_000
MOST_SECONDS = 20
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_ADVICE = "Copy the roster's cells into a new workbook, or save them as CSV."


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_OFFICE))


def roster_sheet(data: bytes, notes: Notes) -> str:
    """The first sheet that has a roster's header, or else the first that has anything."""
    sheets = _sheets(data)
    if not sheets:
        raise InputError("the workbook is empty.")
    chosen = next((name for name, text in sheets.items() if find_grid(text)), next(iter(sheets)))
    for name, text in sheets.items():
        if name != chosen:
            notes.skip(f"sheet {quoted(name)}", f"only {quoted(chosen)} is read")
            if find_grid(text):
                notes.doubt("Left out", f"the sheet {quoted(name)}, since only one is read.")
    return sheets[chosen]


def _sheets(data: bytes) -> dict[str, str]:
    if len(data) > MOST_TEXT:
        raise too_large(MOST_TEXT)
    if data.startswith(_ZIP):
        try:
            size = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
        except (zipfile.BadZipFile, ValueError, NotImplementedError):
            raise InputError(f"the workbook is damaged. {_ADVICE}") from None
        if size > MOST_UNPACKED:
            raise InputError(f"unpacked, it is over {MOST_UNPACKED / 1e6:g} MB. {_ADVICE}")
    # One cell in a far corner has the library ask for gigabytes, and abort its process without.
    command = [sys.executable, "-P", str(Path(__file__).with_name("workbook_cells.py"))]
    try:
        run = subprocess.run(
            [*command, str(MOST_TEXT)], input=data, capture_output=True, timeout=MOST_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise InputError(f"it takes over {MOST_SECONDS} seconds to open. {_ADVICE}") from None
    if run.returncode:
        raise InputError(f"its cells are too many, or too far apart. {_ADVICE}")
    found: dict[str, str] | str = json.loads(run.stdout)
    if isinstance(found, str):
        raise InputError(f"{found} {_ADVICE}")
    return found
