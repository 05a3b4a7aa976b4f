"""The exact odds of the next attack, from where the fight stands."""

from html import escape

import ipywidgets as W

from rqnb.analysis.odds import odds
from rqnb.model.errors import InputError
from rqnb.model.history import Moment
from rqnb.play.fight import Fight
from rqnb.widgets.controls import Act, html


class OddsDesk(W.VBox):  # type: ignore[misc]
    def __init__(self, fight: Fight, act: Act) -> None:
        self.fight, self.report = fight, html("rqnb-report")
        self._drawn_for: Moment | None = None
        hint = "The next attack, exactly, if scripts and tactics make the decisions until then."
        super().__init__([html("rqnb-hint", hint), self.report])

    def draw(self, moment: Moment) -> None:
        if moment is self._drawn_for:
            return
        try:
            text = repr(odds(self.fight))
        except InputError as error:
            text = f"No odds here: {error}"
        self.report.value, self._drawn_for = f"<div>{escape(text)}</div>", moment
