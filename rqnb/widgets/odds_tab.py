"""The exact odds of the intent being chosen, or else of the next attack."""

from html import escape

import ipywidgets as W

from rqnb.charts.odds_chart import odds_chart
from rqnb.files.nodes import Node
from rqnb.model.errors import InputError
from rqnb.odds.odds import odds
from rqnb.odds.preview import odds_of_intent
from rqnb.play.fight import Fight
from rqnb.widgets.browser import Surface
from rqnb.widgets.controls import html
from rqnb.widgets.frame import Act
from rqnb.widgets.intent_form import IntentForm

NARROWEST, WIDEST = 420, 860
DRAFTED = "Exact odds of the intent above, as if the blow fell now. They follow what you choose."
NEXT = "Exact odds of the next attack, if scripts and tactics make the decisions until then."


class OddsTab(W.VBox):  # type: ignore[misc]
    def __init__(self, fight: Fight, act: Act, intent: IntentForm) -> None:
        self.fight, self.intent = fight, intent
        self.hint, self.chart = html("rqnb-hint"), Surface("Odds", "rqnb-odds", resized=act.redraw)
        self._drawn_for: object = None
        super().__init__([self.chart, self.hint])

    def draw(self, node: Node) -> None:
        draft = self.intent.draft() if self.intent.is_asked else None
        width = min(max(self.chart.width or WIDEST, NARROWEST), WIDEST)
        if (node, draft, width) == self._drawn_for:
            return
        self.chart.value, self._drawn_for = "", (node, draft, width)
        try:
            drafted = odds_of_intent(self.fight, draft) if draft else None
            if draft and not drafted:
                raise InputError("the intent above strikes no blow that can be weighed.")
            self.chart.value = odds_chart(drafted or odds(self.fight), width)._svg()
            self.hint.value = DRAFTED if drafted else NEXT
        except InputError as error:
            self.hint.value = escape(f"No odds here: {error}")
