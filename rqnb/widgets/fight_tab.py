"""The combatants, beside the log. The GM's changes, or the history, open in the log's place."""

from collections.abc import Callable, Collection

import ipywidgets as W

from rqnb.files.nodes import Node
from rqnb.play.fight import Fight
from rqnb.widgets.browser import Pick, Surface
from rqnb.widgets.cards import cards_html, log_html
from rqnb.widgets.controls import button, checkbox, column, html, row, show
from rqnb.widgets.frame import Act
from rqnb.widgets.gm_desk import GmDesk
from rqnb.widgets.history_desk import HistoryDesk
from rqnb.widgets.layout import Drawer
from rqnb.widgets.luck_form import Correct


class FightTab(W.HBox):  # type: ignore[misc]
    def __init__(
        self,
        fight: Fight,
        act: Act,
        parts: Collection[str],
        picked: Callable[[Pick], None],
        edit: Callable[[str], None],
        correct: Correct,
    ) -> None:
        self.fight, self.act, self._parts, self._correct = fight, act, parts, correct
        self._edit = edit if "roster" in parts else None
        self._gm: GmDesk | None = None
        self._history: HistoryDesk | None = None
        self.cards = Surface("Combatants", "rqnb-cards", lambda pick: act(lambda: picked(pick)))
        self.events, self.whole = html("rqnb-events"), checkbox("the whole log")
        self.whole.observe(lambda _: act.redraw(), "value")
        self.to_gm = button("Wound, heal, delay…", act, self.overrule, "Or click a combatant")
        to_history = button("Change a roll…", act, self._look_back, "Or click a bar")
        show(self.cards, "cards" in parts)
        show(to_history, "history" in parts)
        for widget in (self.events, self.whole):
            show(widget, "log" in parts)
        self.logged = column("rqnb-logged", row(self.to_gm, to_history, self.whole), self.events)
        self.side = column("rqnb-side", self.logged)
        super().__init__([self.cards, self.side], _dom_classes=("rqnb-fighting",))

    def _bring_up(self, desk: Drawer, title: str) -> None:
        if desk not in self.side.children:
            self.side.children += (desk,)
        for other in self.side.children[1:]:
            show(other, other is desk)
        desk.pull(title)

    def overrule(self, id: str | None = None, place: str | None = None) -> None:
        self._gm = self._gm or GmDesk(self.fight, self.act, self._edit)
        self._gm.turn_to(id, place)
        self._bring_up(self._gm, "The GM's changes")

    def _look_back(self) -> None:
        self._history = self._history or HistoryDesk(self.fight, self.act, self._correct)
        self._bring_up(self._history, "Change a roll")

    def draw(self, node: Node) -> None:
        anyone = bool(node.state.combatants)
        if self._gm and not anyone:
            self._gm.shut()
        desk = next((one for one in (self._gm, self._history) if one and one.is_open), None)
        show(self.to_gm, anyone and "gm" in self._parts)
        show(self.logged, not desk)
        if "cards" in self._parts:
            asked = None if desk else node.prompt and node.prompt.owner
            self.cards.put(cards_html(node, self.fight.rules), ("who", asked))
        if desk:
            desk.draw(node)
        elif "log" in self._parts:
            self.events.value = log_html(node, self.whole.value)
