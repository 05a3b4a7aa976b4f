"""What every handout is: one HTML page that loads nothing else."""

from base64 import b64encode
from hashlib import sha256
from html import escape
from importlib.resources import files
from pathlib import Path

from rqnb.files.text import PathLike, write_safely
from rqnb.model.errors import InputError, quoted

CREDIT = (
    "Roundless combat, with its bleeding, aimed blows and luck, is by Kelwyn Osborn (1991), and "
    "phase rounds are by Newton (1993). This page is unofficial: neither they nor RuneQuest's "
    "publishers have endorsed it."
)
PRINT = 'document.getElementById("print").onclick = () => print()'


def source(name: str) -> str:
    return files("rqnb").joinpath("templates", name).read_text("utf-8")


def document(title: str, style: str, body: str, script: str) -> str:
    """`body` is HTML. The browser is told to fetch nothing, and to run no script but this one."""
    digest = b64encode(sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title><style>{style}</style>{body}"
        f"<script>{script}</script></html>\n"
    )


def paper(title: str, body: str) -> str:
    """A page that is meant to be printed."""
    return document(title, source("paper.css"), f'<button id="print">Print</button>{body}', PRINT)


class Handout:
    """As a cell's value it shows in a frame, which keeps its styles and script to itself."""

    height = 560

    def __init__(self, text: str, html: str = "") -> None:
        self._text, self._html = text, html

    def __repr__(self) -> str:
        return self._text

    @property
    def html(self) -> str:
        """The whole page."""
        return self._html

    def save(self, path: PathLike) -> None:
        """Write it as one HTML file."""
        if not isinstance(path, str) and not hasattr(path, "__fspath__"):
            raise InputError(f'{quoted(path)} is not the name of a file, such as "handout.html".')
        if Path(path).suffix.lower() not in (".html", ".htm"):
            raise InputError(
                f"{path}: a handout's name must end in .html. For a PDF, print that from a browser."
            )
        write_safely(path, self.html)

    def _for_notebook(self) -> str:
        return self.html

    def _repr_html_(self) -> str:
        # Within single quotes only these two need escaping, which keeps a notebook small.
        page = self._for_notebook().replace("&", "&amp;").replace("'", "&#39;")
        caption = escape(self._text.partition("\n")[0])
        # A notebook that is not yet trusted loses the frame, and keeps the line under it.
        return (
            f'<iframe title="{caption}" sandbox="allow-scripts allow-modals" style="width:100%;'
            f"height:{self.height}px;border:1px solid #8a949e;box-sizing:border-box;"
            f"background:#fff;resize:vertical\" srcdoc='{page}'></iframe>"
            f'<div class="tex2jax_ignore mathjax_ignore"><small>{caption}</small></div>'
        )
