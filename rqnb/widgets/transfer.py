"""Getting files out of the browser, and naming them."""

import re
from base64 import b64encode
from html import escape
from itertools import count
from pathlib import Path


def file_name(title: str, suffix: str) -> str:
    return (re.sub(r"\W+", "-", title.casefold()).strip("-")[:50] or "fight") + suffix


def unused_path(name: str) -> Path:
    """A button must never write over a file that the user did not name."""
    first = Path(name)
    paths = (first.with_stem(f"{first.stem}-{n}") if n > 1 else first for n in count(1))
    return next(path for path in paths if not path.exists())


def download_link(label: str, name: str, content: str | bytes) -> str:
    data = b64encode(content.encode() if isinstance(content, str) else content).decode()
    return (
        f'<a class="rqnb-download" download="{escape(name)}" '
        f'href="data:application/octet-stream;base64,{data}">{escape(label)}</a>'
    )
