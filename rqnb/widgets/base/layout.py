"""Ways of grouping controls: captioned lines, folds, drawers and tabs."""

from collections.abc import Callable, Mapping
from html import escape
from itertools import count

import ipywidgets as W

from rqnb.widgets.base.browser import Entry, Surface
from rqnb.widgets.base.controls import column, html, pickable, row, show, visible
from rqnb.widgets.base.frame import Act

_openings = count(1)


def line(caption: str, *controls: W.Widget) -> W.HBox:
    """One line of a form. The captions of a form stand in a column of their own."""
    parts = [html("rqnb-caption", escape(caption)), row(*controls)]
    return W.HBox(parts, _dom_classes=("rqnb-line",))


class Fold(W.VBox):  # type: ignore[misc]
    """What is seldom needed, under a heading that opens it."""

    def __init__(self, title: str, act: Act, *contents: W.Widget) -> None:
        self._title = title
        self.heading = W.Button(_dom_classes=("rqnb-fold", "rqnb-once"))
        self.heading.on_click(lambda _: self._turn(act))
        self.body = column("rqnb-folded", *contents)
        super().__init__([self.heading, self.body])
        self.unfold(False)

    def _turn(self, act: Act) -> None:
        self.unfold(not self.is_open)
        act.redraw()

    def unfold(self, is_open: bool = True) -> None:
        self.is_open = is_open
        self.heading.description = f"{'▾' if is_open else '▸'} {self._title}"
        show(self.body, is_open)


class Drawer(W.VBox):  # type: ignore[misc]
    """Controls that a click on a picture brings up, until they are closed."""

    def __init__(self, act: Act, *contents: W.Widget) -> None:
        self.title, self._act = html(flex="1 1 auto"), act
        close = W.Button(description="Close", _dom_classes=("rqnb-small", "rqnb-closing"))
        close.on_click(lambda _: act(self.shut))
        super().__init__([W.HBox([self.title, close]), *contents], _dom_classes=("rqnb-drawer",))
        self.shut()

    @property
    def is_open(self) -> bool:
        return self.layout.display is None

    def pull(self, title: str) -> None:
        # The number makes it new to the page, which then scrolls to it.
        number = next(_openings)
        self.title.value = f'<b class="rqnb-opening" data-number="{number}">{escape(title)}</b>'
        show(self, True)
        self._act.send_cursor_to(number, any(isinstance(one, Entry) for one in visible(self)))

    def retitle(self, title: str) -> None:
        """Change the title, without drawing the cursor as `pull` does."""
        self.title.value = f"<b>{escape(title)}</b>"

    def shut(self) -> None:
        show(self, False)


class Tabs(W.VBox):  # type: ignore[misc]
    """Each page is built when first opened: all together would double the wait for a panel.

    ipywidgets' own Tab is not used, since Colab does not show it beside other libraries' widgets.
    """

    def __init__(self, act: Act, makers: Mapping[str, Callable[[], W.Widget]]) -> None:
        self._makers, self.titles = makers, tuple(makers)
        self._pages: dict[str, W.Widget] = {}
        self.title = self.titles[0] if makers else ""
        self.bar = Surface("Tabs", "rqnb-tabs", lambda pick: act(lambda: self.turn_to(*pick)))
        self.pane = column("rqnb-pane")
        super().__init__([self.bar, self.pane], _dom_classes=("rqnb-tabbed",))
        show(self, makers)
        show(self.bar, len(makers) > 1)

    def turn_to(self, title: str = "") -> None:
        self.title = title or self.title

    def page(self, title: str) -> W.Widget:
        if title not in self._pages:
            self._pages[title] = self._makers[title]()
            self.pane.children += (self._pages[title],)
        return self._pages[title]

    def shown(self) -> W.Widget:
        """Bring the chosen page to the front, and give it."""
        tabs = (
            f'<span role="tab" aria-selected="{str(title == self.title).lower()}"'
            f"{pickable(title)}>{title}</span>"
            for title in self.titles
        )
        self.bar.value = f'<div role="tablist">{"<br>".join(tabs)}</div>'
        front = self.page(self.title)
        for page in self._pages.values():
            show(page, page is front)
        return front
