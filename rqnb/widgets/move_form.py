"""The controls for a move under phase rounds. The map shows it before it is made."""

from functools import partial

import ipywidgets as W

from rqnb.files.nodes import Node
from rqnb.model.character import Point
from rqnb.model.errors import InputError
from rqnb.model.intent import Intent
from rqnb.model.menu import Menu
from rqnb.odds.preview import preview
from rqnb.play.answers import asked_at, free_move_at, intent_at
from rqnb.play.fight import Fight, node_of
from rqnb.play.presets import suggested
from rqnb.play.typed_intent import way_to_a_point
from rqnb.widgets.controls import Select, button, checkbox, row, show
from rqnb.widgets.frame import Act

NAMES = {
    **{"charge": "Charge", "keep distance": "Keep my distance", "go": "Go to a point"},
    **{"retreat": "Retreat", "run": "Run away", "hold": "Hold", "delay": "Delay"},
}
AT_A_FOE, TO_A_POINT = ("charge", "keep distance"), ("go", "retreat", "run")


class MoveForm(W.VBox):  # type: ignore[misc]
    def __init__(self, fight: Fight, act: Act) -> None:
        self.fight = fight
        self._drawn_for: Node | None = None
        self._offered: Intent | None = None
        self._do = "hold"
        self._to: Point | None = None
        self._drawing = False
        self.ways = {do: button(name, act, partial(self._pick, do)) for do, name in NAMES.items()}
        self.target = Select("foe", lambda: act(lambda: None))
        self.free = checkbox("free move only")
        self.free.observe(lambda _: None if self._drawing else act(lambda: None), "value")
        super().__init__([row(*self.ways.values(), self.target, self.free)])

    @property
    def is_asked(self) -> bool:
        return self._drawn_for is node_of(self.fight)

    @property
    def is_changed(self) -> bool:
        return self.draft() != self._offered

    @property
    def _menu(self) -> Menu:
        menu = asked_at(node_of(self.fight)).menu
        assert menu
        return menu

    def _pick(self, do: str) -> None:
        self._do = do

    def choose_point(self, point: Point) -> None:
        self._do = way_to_a_point(self._do, self._menu)
        self._to = round(point[0], 1), round(point[1], 1)

    def choose_foe(self, id: str) -> bool:
        """Gives whether a move can have that one as its foe."""
        do = self._do if self._do in AT_A_FOE else "charge"
        if is_possible := any(id in offer.targets for offer in self._menu.legal(do)):
            self._do = do
            self.target.fill([(id, id)])
        return is_possible

    def draft(self) -> Intent:
        do = self._do
        limited = self.free.value and do in (*AT_A_FOE, "go")
        return Intent(
            do,
            (self.target.value,) if do in AT_A_FOE else (),
            to=self._to if do in TO_A_POINT else None,
            metres=free_move_at(node_of(self.fight)) if limited else None,
        )

    def proposal(self) -> Intent | None:
        """The move as drafted, if one is asked for and the draft makes sense."""
        try:
            return intent_at(node_of(self.fight), self.draft(), {}) if self.is_asked else None
        except InputError:
            return None

    def draw(self, node: Node) -> str:
        """Gives what the draft would come to."""
        offers = {offer.do: offer for offer in self._menu.offers}
        wanted, is_new = self.target.value, node is not self._drawn_for
        if is_new:
            move, self._drawn_for, self._drawing = suggested(node, "hold").value, node, True
            self._do, self._to, wanted = move.do, move.to, next(iter(move.targets), None)
            self.free.value, self._drawing = move.metres is not None, False
        for do, control in self.ways.items():
            show(control, do in offers and not offers[do].why_not)
            control.description = "✓ " * (do == self._do) + NAMES[do]
            control.button_style = "info" if do == self._do else ""
        offer = offers[self._do]
        self.target.fill([(node.state.label(id), id) for id in offer.targets], wanted)
        show(self.target, offer.targets)
        show(self.free, "go" in offers and offer.metres > free_move_at(node))
        self._offered = self.draft() if is_new else self._offered
        try:
            text = repr(preview(self.fight, self.draft()))
        except InputError as error:
            text = str(error) if self._to else "Click a point on the map, or type it."
        reasons: dict[str, list[str]] = {}
        for barred in (one for one in offers.values() if one.why_not):
            reasons.setdefault(barred.why_not, []).append(NAMES[barred.do].lower())
        barring = (f" Not now ({why}): {', '.join(ways)}." for why, ways in reasons.items())
        return text + "".join(barring)
