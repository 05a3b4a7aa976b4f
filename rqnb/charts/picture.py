"""A finished chart: shown in a notebook, put in the panel, or saved."""

import json
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from functools import cached_property
from html import escape
from io import BytesIO, StringIO
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from PIL import Image

from rqnb.charts.lettering import POINTS_PER_PIXEL, family_with
from rqnb.charts.sketch import PIXELS_PER_INCH, Sketch, Tip
from rqnb.files.text import PathLike, write_safely
from rqnb.model.errors import InputError

PRINT_DPI = 300
MOST_PIXELS = 60e6
MOST_PIXELS_HIGH = 65_000


def chart_format(path: PathLike) -> str:
    """Return "png", "svg" or "pdf", by a file name's ending."""
    kind = Path(path).suffix.lower().removeprefix(".")
    if kind not in ("png", "svg", "pdf"):
        raise InputError(f"{path}: a chart's name must end in .png, .svg or .pdf.")
    return kind


@contextmanager
def _drawing_settings(salt: str | None = "rqnb") -> Iterator[None]:
    settings: Any = {"svg.fonttype": "none", "svg.hashsalt": salt, "savefig.bbox": None}
    settings["text.hinting"] = "no_hinting"  # Hinted letters are wider than they were laid out.
    with rc_context(settings), warnings.catch_warnings():
        # SVG keeps such letters as text, and a PNG has a note about its boxes.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def _tip_svg(tip: Tip) -> str:
    area = f'x="{tip.x:.1f}" y="{tip.y:.1f}" width="{tip.width:.1f}" height="{tip.height:.1f}"'
    pick = f' data-pick="{escape(json.dumps(tip.pick))}"' if tip.pick else ""
    return f"<rect {area}{pick}><title>{escape(tip.text)}</title></rect>"


def _with_font_note(sketch: Sketch) -> Sketch:
    """Return the sketch, or a taller one that says why some of its letters are boxes."""
    letters = set("".join(label.text for label in sketch.labels))
    lacking = sorted(letter for letter in letters if not family_with(letter))
    if not lacking:
        return sketch
    codes = ", ".join(f"U+{ord(letter):04X}" for letter in lacking[:3])
    if len(lacking) > 3:
        codes += "…"
    noted = copy(sketch)
    noted.labels = list(sketch.labels)
    note = f"Boxes stand for letters that matplotlib found in no font ({codes})."
    noted.paragraph(f"{note} Saved as SVG, they are left to the reader's fonts.", 10)
    return noted


class Picture:
    """A chart. A cell shows it as a PNG, `print` gives it in words, and `save` exports it."""

    def __init__(self, sketch: Sketch) -> None:
        self._sketch = sketch

    def __repr__(self) -> str:
        return "\n".join(self._sketch.lines)

    @cached_property
    def figure(self) -> Figure:
        """The matplotlib figure."""
        return _with_font_note(self._sketch).figure()

    def save(self, path: PathLike) -> None:
        """Write a PNG at 300 dots an inch, an SVG or a PDF, by the name's ending."""
        kind = chart_format(path)
        if kind == "svg":
            write_safely(path, '<?xml version="1.0" encoding="utf-8"?>\n' + self._svg("rqnb"))
        else:
            write_safely(path, self._bytes(kind, PRINT_DPI))

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        image = Image.open(BytesIO(self._bytes("png", PIXELS_PER_INCH * 1.5))).convert("RGB")
        small = BytesIO()
        # A palette makes it a third of the size, which matters in a stored notebook.
        image = image.quantize(128, Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE)
        image.save(small, "png", optimize=True)
        about = {"width": round(self._sketch.width), "alt": repr(self)[:1000]}
        return {"image/png": small.getvalue(), "text/plain": repr(self)}, {"image/png": about}

    def _bytes(self, kind: str, dpi: float) -> bytes:
        width, height = self.figure.get_size_inches()
        dpi = min(dpi, (MOST_PIXELS / (width * height)) ** 0.5, MOST_PIXELS_HIGH / height)
        if dpi < 72 and kind == "png":
            raise InputError("this chart is too large for a PNG. Save it as SVG.")
        data = BytesIO()
        with _drawing_settings():
            self.figure.savefig(data, format=kind, dpi=dpi, facecolor="white")
        return data.getvalue()

    def _svg(self, salt: str | None = None) -> str:
        """Return SVG with tooltips. With no `salt` its ids are fresh, so two never clash."""
        sketch, text = self._sketch, StringIO()
        # The note on fonts is not true of SVG. Otherwise, keep what a user added to the figure.
        is_shared = "figure" in vars(self) and _with_font_note(sketch) is sketch
        figure = self.figure if is_shared else sketch.figure()
        with _drawing_settings(salt):
            FigureCanvasSVG(figure).print_svg(  # type: ignore[no-untyped-call]
                text, metadata={"Date": None, "Creator": None, "Format": None, "Type": None}
            )
        # matplotlib's style sheet would apply to the whole page.
        body = text.getvalue().partition("</defs>")[2].rpartition("</svg>")[0]
        tips = "".join(_tip_svg(tip) for tip in sketch.tips)
        scale = POINTS_PER_PIXEL
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{sketch.width:g}" '
            f'height="{sketch.height:g}" viewBox="0 0 {sketch.width * scale:g} '
            f'{sketch.height * scale:g}" role="img" aria-label="{escape(repr(self)[:4000])}" '
            f'style="max-width:100%;height:auto">{body}'
            f'<g transform="scale({scale})" fill="none" pointer-events="all">{tips}</g></svg>'
        )
