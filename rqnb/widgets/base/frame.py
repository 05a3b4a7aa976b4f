"""What every panel shares: messages on the page, one redraw a click, and a text form."""

import os
import traceback
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets as W
from IPython.core.getipython import get_ipython

from rqnb.engine.slips import Slip
from rqnb.model.errors import InputError
from rqnb.widgets.base.browser import Page, Surface, Upload
from rqnb.widgets.base.controls import html, notice, text_of, visible

PACKAGE = Path(__file__).parent.parent
UNCHANGED = "Nothing has changed."

REVIVE = "This is a saved copy. To bring it to life, choose Run ▸ Run All Cells."

# Named wherever `*` would do: with `*` in a `:has`, any change to the page restyles the output.
_OUTPUT = ".jp-OutputArea-child"
_COPY = f"{_OUTPUT}:has(.rqnb-saved)"
_WIDGET = ".jp-OutputArea-output.lm-Panel"
_STYLE = (
    f"{_COPY}:has(+ {_OUTPUT} .rqnb){{display:none}}"
    f"{_COPY}:has(+ {_OUTPUT} {_WIDGET}) pre{{display:block!important;word-break:normal;margin:0}}"
    f"{_COPY}+{_OUTPUT}:has({_WIDGET}):not(:has(.rqnb)){{height:0;overflow:hidden;display:block;"
    "visibility:hidden}"
    # A live widget takes a moment to load, and the copy should not flash up meanwhile.
    f"{_COPY}:not(:has(+ {_OUTPUT} .jupyter-widgets)){{animation:rqnb-wait 2s step-end}}"
    "@keyframes rqnb-wait{from{position:absolute;visibility:hidden}}"
)


def explained(error: BaseException) -> str:
    """An error in words, with the user's own line if it came from a house rule or tactic."""
    if isinstance(error, KeyboardInterrupt):
        return f"Stopped. {UNCHANGED}"
    if isinstance(error, Slip):
        return f"{error}\n{UNCHANGED}"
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
    return "\n".join([f"{type(error).__name__}: {error}", *notes, place, UNCHANGED])


def failure(error: BaseException) -> str:
    return f'<div class="rqnb-error" role="alert">{escape(explained(error))}</div>'


class Act:
    """Carries out the clicks of a group of controls. Its `message` is to be placed beside them."""

    def __init__(self, frame: "Frame") -> None:
        self._frame, self.message = frame, html("rqnb-message")

    def __call__(self, do: Callable[[], object]) -> None:
        """If `do` gives a string, that is the message."""
        self._frame.carry_out(do, self.message)

    def apart(self) -> "Act":
        """For another group."""
        return Act(self._frame)

    def redraw(self) -> None:
        """After a change of view, which leaves the last message standing."""
        self._frame.redraw()

    def send_cursor_to(self, opening: int, has_box: bool) -> None:
        """Tell the page which drawer has opened, so that what is typed next goes there."""
        self._frame.page.send({"opening": opening, "hasBox": has_box})

    def download(self, name: str, content: str) -> str:
        self._frame.page.download(name, content)
        return f"Your browser is saving {name}."


class Frame(W.VBox):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(_dom_classes=("rqnb",))
        self.page, self.act = Page(), Act(self)
        self._acting = False
        self._said, self._beside = "", self.act.message
        self.message = self.act.message
        """The one that was last written in."""

    def lay_out(self, *children: W.Widget) -> None:
        self.children = [self.page, *children]

    def carry_out(self, do: Callable[[], object], beside: W.HTML) -> None:
        """The page would show nothing of an exception, so it is caught here."""
        if self._acting:
            # Work that a click has started may end within that click.
            do()
            return
        self._acting = True
        try:
            with self.clicking():
                said = do()
            self._said = notice(said) if isinstance(said, str) else ""
        except (Exception, KeyboardInterrupt) as error:
            self._said = failure(error)
        finally:
            self._acting, self._beside = False, beside
        self.redraw()

    def clicking(self) -> AbstractContextManager[None]:
        """Return the context in which a click's work is done."""
        return nullcontext()

    def render(self) -> None:
        """Redraw after a change from a cell."""
        self._said = self._said if self._acting else ""
        self.redraw()

    def redraw(self) -> None:
        """A click redraws once, when it is done."""
        if self._acting or self.comm is None:
            return
        said, beside = self._said, self._beside
        try:
            self.draw()
            said = said or notice(self.standing_notice())
        except (Exception, KeyboardInterrupt) as error:
            said, beside = said if "rqnb-error" in said else failure(error), self.act.message
        # The click may have put its own controls away.
        if beside is not self.act.message and not (self._said and beside in visible(self)):
            beside = self.act.message
        if beside is not self.message:
            self.message.value, self.message = "", beside
        beside.value = said
        self.drawn()

    def draw(self) -> None:
        raise NotImplementedError

    def drawn(self) -> None:
        """Whatever must reach the page last."""

    def standing_notice(self) -> str:
        """The message when no click has left one."""
        return ""

    def summary(self) -> str:
        """What is on show, read from the widgets. nbval compares it, and so does a cold reader."""
        lines = [""]
        for widget in visible(self, stored=True):
            if isinstance(widget, W.HTML | Surface):
                lines += [text_of(widget.value), ""]
            elif isinstance(widget, W.Button | Upload):
                ends = "()" if getattr(widget, "disabled", False) else "[]"
                lines[-1] += f"{ends[0]}{widget.description}{ends[1]} "
            else:
                value = getattr(widget, "label", widget.value)
                lines[-1] += f"[{widget.description}: {value}] ".replace("[: ", "[")
        return "\n".join(line.rstrip() for line in lines if line.strip())

    def _repr_mimebundle_(self, **options: Any) -> Any:
        publish_saved_copy(summary := self.summary())
        return {**super()._repr_mimebundle_(**options), "text/plain": summary}


def publish_saved_copy(summary: str) -> None:
    shell: Any = get_ipython()
    # Voila's page is never saved.
    if not hasattr(shell, "kernel") or os.environ.get("SERVER_SOFTWARE", "").startswith("voila"):
        return
    # An untrusted notebook loses the styles, and shows the widget's own text after the note.
    copy = f'<pre style="display:none">{escape(summary)}</pre>'
    note = f'<div class="rqnb-saved tex2jax_ignore"><em>{REVIVE}</em>{copy}</div>'
    shell.display_pub.publish({"text/html": f"<style>{_STYLE}</style>{note}"})
