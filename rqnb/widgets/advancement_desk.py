"""From a fight to a character's ticks, experience rolls and file."""

import ipywidgets as W

from rqnb.model.history import Moment
from rqnb.play.adventure import AdventureInFight
from rqnb.play.fight import Fight, history_of
from rqnb.widgets.adventure import AdventurePanel
from rqnb.widgets.controls import Act, Select, close_all, html


class AdvancementDesk(W.VBox):  # type: ignore[misc]
    def __init__(self, fight: Fight, act: Act) -> None:
        self.fight = fight
        self.who = Select("Character", lambda: act(lambda: None))
        self._panel: AdventurePanel | None = None
        self._drawn_for: object = None
        hint = "Save him now to carry his ticks and luck to the next fight, or end the adventure."
        self._fixed = [self.who, html("rqnb-hint", hint)]
        super().__init__(self._fixed)

    def draw(self, moment: Moment) -> None:
        self.who.fill([(moment.state.label(id), id) for id in moment.state.combatants])
        if self._panel and self._drawn_for == (moment.game, self.who.value):
            self._panel.render()
            return
        old, self._drawn_for = self._panel, (moment.game, self.who.value)
        self._panel = AdventurePanel(AdventureInFight(history_of(self.fight), self.who.value))
        self.children = [*self._fixed, self._panel]
        if old:
            close_all(old)
