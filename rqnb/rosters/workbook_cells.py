"""A program that turns a workbook into text, in a process whose memory is limited.

It takes the workbook on standard input, and the most text allowed as its argument. It prints JSON:
each sheet's text by its name, or one string that says why the workbook cannot be read.
"""

import csv
import io
import json
import sys
from contextlib import suppress

MOST_MEMORY = 1_000_000_000


def _text(cell: object) -> str:
    # Twelve digits are enough to lose the noise of a formula's arithmetic.
    return f"{cell:.12g}" if isinstance(cell, float) else str(cell)


def _sheets(data: bytes, limit: int) -> dict[str, str] | str:
    try:
        from python_calamine import CalamineError, CalamineWorkbook, PasswordError
    except ImportError:
        return "a workbook needs the package python-calamine, which is not installed."
    sheets = {}
    room = limit
    book = None
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in book.sheet_names:
            text = io.StringIO()
            writer = csv.writer(text, delimiter="\t", lineterminator="\n")
            for row in book.get_sheet_by_name(name).to_python(skip_empty_area=False):
                while row and row[-1] == "":
                    row.pop()
                room -= writer.writerow(map(_text, row))
                if room < 0:
                    return f"its cells hold more than the limit of {limit / 1e6:g} MB."
            if text.getvalue().strip():
                sheets[name] = text.getvalue()
    except PasswordError:
        return "it is locked with a password."
    except CalamineError:
        if book is None:
            return "it is neither text nor a workbook that can be opened."
        return "a sheet is damaged, or its cells are too far apart."
    return sheets


if __name__ == "__main__":
    # Windows has no such limit, and macOS refuses it.
    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
    json.dump(_sheets(sys.stdin.buffer.read(), int(sys.argv[1])), sys.stdout)
