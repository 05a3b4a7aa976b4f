"""What every panel shares: errors shown on the page, one redraw a click, and a text form."""

import traceback
from collections.abc import Callable
from html import escape
from importlib.resources import files
from pathlib import Path
from typing import Any

import ipywidgets as W

from rqnb.engine.slips import Slip
from rqnb.model.errors import InputError
from rqnb.widgets.controls import html, text_of, visible

PACKAGE = Path(__file__).parent.parent


def explained(error: Exception) -> str:
    """An error in words, with the user's own line if it came from a house rule or tactic."""
    if isinstance(error, Slip):
        return f"{error}\nNothing has changed."
    if isinstance(error, InputError):
        text = str(error)
        return text[:1].upper() + text[1:] if text[:2].islower() and ": " not in text[:20] else text
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [
        frame
        for frame in frames
        if not Path(frame.filename).is_relative_to(PACKAGE)
        and "site-packages" not in frame.filename
    ]
    frame = (theirs or frames)[-1]
    place = f"In {frame.name}, line {frame.lineno}: {frame.line or ''}"
    notes = getattr(error, "__notes__", ())
    return "\n".join([f"{type(error).__name__}: {error}", *notes, place, "Nothing has changed."])


class Frame(W.VBox):  # type: ignore[misc]
    def __init__(self) -> None:
        sheet = (files("rqnb.widgets") / "style.css").read_text("utf-8")
        script = escape((files("rqnb.widgets") / "double_click.js").read_text("utf-8"))
        self._sheet = html(value=f'<style onload="{script}">{sheet}</style>', display="none")
        self.message = html("rqnb-message")
        self._acting = False
        self._error = self._notice = ""
        super().__init__()
        self.add_class("rqnb")

    def lay_out(self, *children: W.Widget) -> None:
        self.children = [self._sheet, *children]

    def act(self, do: Callable[[], object]) -> None:
        """Carry out a click. The page would show nothing of an exception, so it is caught here."""
        self._acting, self._error, self._notice = True, "", ""
        try:
            said = do()
            self._notice = said if isinstance(said, str) else ""
        except Exception as error:
            self._error = explained(error)
        finally:
            self._acting = False
        self._show()

    def render(self) -> None:
        """Redraw after a change from a cell. A click redraws once, when it is done."""
        if not self._acting:
            self._error = self._notice = ""
            self._show()

    def _show(self) -> None:
        try:
            self.draw()
            latest = self.latest()
        except Exception as error:
            self._error, latest = self._error or explained(error), ""
        if self._error:
            latest = f'<div class="rqnb-error" role="alert">{escape(self._error)}</div>'
        elif self._notice:
            latest = f'<div class="rqnb-notice" role="status">{escape(self._notice)}</div>'
        self.message.value = latest
        self.drawn()

    def draw(self) -> None:
        raise NotImplementedError

    def drawn(self) -> None:
        """Whatever must reach the page last."""

    def latest(self) -> str:
        """HTML for the message line when there is nothing else to say."""
        return ""

    def summary(self) -> str:
        """What is on show, read from the widgets. nbval compares it, and so does a cold reader."""
        lines = [""]
        for widget in visible(self, stored=True):
            if isinstance(widget, W.HTML):
                lines += [text_of(widget.value), ""]
            elif isinstance(widget, W.Button | W.FileUpload):
                lines[-1] += (
                    f"({widget.description}) " if widget.disabled else f"[{widget.description}] "
                )
            else:
                value = getattr(widget, "label", widget.value)
                lines[-1] += f"[{widget.description}: {value}] ".replace("[: ", "[")
        return "\n".join(line.rstrip() for line in lines if line.strip())

    def _repr_mimebundle_(self, **options: Any) -> Any:
        return {**super()._repr_mimebundle_(**options), "text/plain": self.summary()}
