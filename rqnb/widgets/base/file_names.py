"""Names for the files that a panel writes."""

import re
from itertools import count
from pathlib import Path


def file_name(title: str, suffix: str) -> str:
    stem = re.sub(r"\W+", "-", title.casefold()).strip("-")[:50] or "fight"
    # Windows keeps such names as con.toml for devices.
    return stem + "-1" * bool(re.fullmatch(r"con|prn|aux|nul|(com|lpt)[0-9¹²³]", stem)) + suffix


def unused_path(name: str) -> Path:
    """A button must never write over a file that the user did not name."""
    first = Path(name)
    paths = (first.with_stem(f"{first.stem}-{n}") if n > 1 else first for n in count(1))
    return next(path for path in paths if not path.exists())
