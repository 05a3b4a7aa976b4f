"""Small controls, made once and then only updated."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from html import escape, unescape
from typing import Any

import ipywidgets as W
from traitlets import observe

from rqnb.widgets.base.browser import Click

Pairs = Sequence[tuple[str, Any]]


def row(*children: W.Widget) -> W.HBox:
    return W.HBox(children, _dom_classes=("rqnb-row",))


def column(css_class: str, *children: W.Widget) -> W.VBox:
    return W.VBox(children, _dom_classes=(css_class,))


def notice(text: str) -> str:
    return f'<div class="rqnb-notice" role="status">{escape(text)}</div>' * bool(text)


def pickable(*pick: object) -> str:
    """The attribute with which a part of a `Surface` reports a click."""
    return f' data-pick="{escape(json.dumps(pick))}"'


def html(css_class: str = "", value: str = "", **layout: str) -> W.HTML:
    widget = W.HTML(value, layout=layout)
    return widget.add_class(css_class) if css_class else widget


def button(
    text: str, act: Click, do: Callable[[], object], tip: str = "", style: str = ""
) -> W.Button:
    made = W.Button(description=text, tooltip=tip, button_style=style)
    made.on_click(lambda _: act(do))
    return made


class Once(W.Box):  # type: ignore[misc]
    """A button that a double click presses once, and that answers only what it was shown for.

    A click says which widget was pressed and no more. So there are two, which take turns, and a
    late click on the one that has left the page is ignored. `js/page.js` does the rest.
    """

    def __init__(
        self, text: str, act: Click, do: Callable[[], object], tip: str = "", style: str = ""
    ) -> None:
        self._act, self._do = act, do
        self._shown_for: object = None
        self._has_turned = False
        self._twins = [
            W.Button(description=text, tooltip=tip, button_style=style) for _ in range(2)
        ]
        for twin in self._twins:
            twin.on_click(self._pressed)
        super().__init__(self._twins[:1], layout={"flex": "0 0 auto", "max_width": "100%"})
        self.add_class("rqnb-once")

    @property
    def button(self) -> W.Button:
        return self.children[0]

    def set(self, **traits: object) -> None:
        for twin in self._twins:
            for name, value in traits.items():
                setattr(twin, name, value)

    def show_for(self, prompt: object) -> None:
        if prompt is not self._shown_for and not self._has_turned:
            self._turn()
        self._shown_for, self._has_turned = prompt, False

    def _turn(self) -> None:
        self.children = [twin for twin in self._twins if twin is not self.button]

    def _pressed(self, twin: W.Button) -> None:
        if twin is self.button:
            self._turn()
            self._has_turned = True
            self._act(self._do)

    def close(self) -> None:
        for twin in self._twins:
            close_all(twin)
        super().close()


def text_box(label: str, placeholder: str = "", width: str = "130px") -> W.Text:
    return W.Text(
        description=label, placeholder=placeholder, continuous_update=False, layout={"width": width}
    )


def told(box: W.Text) -> str | None:
    """What was typed, or None for an empty box."""
    return str(box.value).strip() or None


def checkbox(label: str) -> W.Checkbox:
    return W.Checkbox(description=label, indent=False, layout={"width": "auto"})


def show(widget: W.Widget, visible: object) -> None:
    widget.layout.display = None if visible else "none"


class Buttons(W.HBox):  # type: ignore[misc]
    """One for each of some answers, however many there are."""

    def __init__(
        self, act: Click, chosen: Callable[[Any], object], css_class: str, style: str = ""
    ) -> None:
        super().__init__(_dom_classes=("rqnb-row", css_class))
        self._act, self._chosen, self._style = act, chosen, style
        self._values: list[Any] = []

    def _choose(self, number: int) -> object:
        return self._chosen(self._values[number]) if number < len(self._values) else None

    def fill(self, pairs: Pairs) -> None:
        self._values = [value for _, value in pairs]
        for number in range(len(self.children), len(pairs)):
            more = Once("", self._act, partial(self._choose, number), style=self._style)
            self.children += (more,)
        show(self, pairs)
        for number, control in enumerate(self.children if pairs else ()):
            show(control, number < len(pairs))
            if number < len(pairs):
                control.set(description=pairs[number][0])


class Select(W.Dropdown):  # type: ignore[misc]
    """A drop-down that tells the user's choices from its own refilling."""

    def __init__(self, label: str, changed: Callable[[], None] | None = None) -> None:
        super().__init__(description=label)
        self._filling = False
        self.options: Pairs
        self.observe(lambda _: changed and not self._filling and changed(), "index")

    @observe("value")
    def _propagate_value(self, change: Any) -> None:
        """In place of ipywidgets' own, which blanks the box when the value chosen is None."""
        values = [value for _, value in self.options]
        if change.new in values and (self.index is None or values[self.index] != change.new):
            self.index: int | None = values.index(change.new)

    def fill(self, pairs: Pairs, value: Any = ...) -> None:
        """Offer these, with `value` chosen, or else the same as before, or else the first."""
        wanted, values = self.value if value is ... else value, [item for _, item in pairs]
        self._filling = True
        try:
            with self.hold_sync():
                if tuple(pairs) != tuple(self.options):
                    self.options = tuple(pairs)
                self.index = (values.index(wanted) if wanted in values else 0) if pairs else None
        finally:
            self._filling = False


class Picks(W.HBox):  # type: ignore[misc]
    """Several in order: each one chosen brings up a drop-down for one more."""

    def __init__(self, label: str, more: str, changed: Callable[[], None]) -> None:
        self._selects, self._more, self._changed = [Select(label, changed)], more, changed
        super().__init__(self._selects, layout={"flex_flow": "row wrap"})

    @property
    def chosen(self) -> list[Any]:
        return [select.value for select in self.children if select.value is not None]

    def fill(self, pairs: Pairs, chosen: Sequence[Any], most: int, alone: Pairs = ()) -> None:
        """`alone` are first choices that allow no others."""
        self._selects[0].fill([*alone, *pairs], chosen[0] if chosen else None)
        taken = [self._selects[0].value]
        wanted = [one for one in chosen[1:] if any(one == value for _, value in pairs)]
        shown = 1
        while taken[-1] not in (None, *(value for _, value in alone)) and shown < most:
            if shown == len(self._selects):
                self._selects.append(Select("and", self._changed))
            left = [pair for pair in pairs if pair[1] not in taken]
            wanted = [one for one in wanted if one not in taken]
            self._selects[shown].fill([(self._more, None), *left], wanted[0] if wanted else None)
            taken.append(self._selects[shown].value)
            shown += 1
        self.children = self._selects[:shown]

    def close(self) -> None:
        for select in self._selects:
            close_all(select)
        super().close()


def classes_shown(widget: W.Widget) -> set[str]:
    """The CSS classes of it and of all within it, but for what is hidden."""
    if widget.layout.display == "none":
        return set()
    return set(widget._dom_classes).union(*map(classes_shown, getattr(widget, "children", ())))


def visible(widget: W.Widget, stored: bool = False) -> Iterator[W.Widget]:
    """The controls that a user can see. `stored` leaves out those that depend on the machine."""
    if widget.layout.display == "none" or (stored and "rqnb-local" in widget._dom_classes):
        return
    if isinstance(widget, W.Box):
        for child in widget.children:
            yield from visible(child, stored)
    else:
        yield widget


def text_of(markup: str) -> str:
    """What some HTML says, with each picture as its text alternative."""
    markup = re.sub(r'(?s)<svg[^>]*? aria-label="([^"]*)".*?</svg>', r"\1\n", markup)
    markup = re.sub(r"(?s)<details>.*?</details>", "", markup)
    if 'class="rqnb-log' in markup:
        # A log is written latest first, and shown the other way up.
        markup = "".join(reversed(re.findall(r"<div>.*?</div>", markup)))
    markup = re.sub(r"</(div|tr|li|p)>", "\n", re.sub("</t[dh]>|<br>", " | ", markup))
    return re.sub(r"\n+", "\n", unescape(re.sub(r"<[^>]*>", "", markup))).strip()


def close_all(widget: W.Widget) -> None:
    """Layouts and styles are widgets too, and closing a box closes nothing in it."""
    for part in (
        *getattr(widget, "children", ()),
        *(getattr(widget, n, None) for n in ("layout", "style")),
    ):
        if isinstance(part, W.Widget):
            close_all(part)
    widget.close()
