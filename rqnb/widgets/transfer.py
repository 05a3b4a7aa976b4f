"""Getting files out of the browser, and naming them."""

import re
from base64 import b64encode
from html import escape
from itertools import count
from pathlib import Path

import ipywidgets as W


def file_name(title: str, suffix: str) -> str:
    stem = re.sub(r"\W+", "-", title.casefold()).strip("-")[:50] or "fight"
    # Windows keeps such names as con.toml for devices.
    return stem + "-1" * bool(re.fullmatch(r"con|prn|aux|nul|(com|lpt)[0-9¹²³]", stem)) + suffix


def unused_path(name: str) -> Path:
    """A button must never write over a file that the user did not name."""
    first = Path(name)
    paths = (first.with_stem(f"{first.stem}-{n}") if n > 1 else first for n in count(1))
    return next(path for path in paths if not path.exists())


def uploaded(control: W.FileUpload) -> tuple[str, bytes] | None:
    """The file just chosen. The control is emptied, so that the same one can be chosen again."""
    files, control.value = control.value, ()
    return (files[0]["name"], bytes(files[0]["content"])) if files else None


def download_link(label: str, name: str, content: str | bytes, tell: str = "") -> str:
    """A link reports no click, so it presses the hidden button of class `tell`."""
    script = f"this.closest('.rqnb').querySelector('.{tell}').click()"
    press = f' onclick="{script}"' if tell else ""
    data = b64encode(content.encode() if isinstance(content, str) else content).decode()
    return (
        f'<a class="rqnb-download" download="{escape(name)}"{press} '
        f'href="data:application/octet-stream;base64,{data}">{escape(label)}</a>'
    )
