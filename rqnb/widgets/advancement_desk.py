"""From a fight to a character's ticks, experience rolls and file."""

import ipywidgets as W

from rqnb.model.history import Moment
from rqnb.play.adventure import Adventure
from rqnb.play.fight import Fight
from rqnb.widgets.adventure import AdventurePanel
from rqnb.widgets.controls import Act, Select, close_all, html


class AdvancementDesk(W.VBox):  # type: ignore[misc]
    """Keeps each character's adventure until the fight changes his ticks or luck."""

    def __init__(self, fight: Fight, act: Act) -> None:
        self.fight = fight
        self.who = Select("Character", lambda: act(lambda: None))
        self._panels: dict[str, AdventurePanel] = {}
        hint = "Save him now to carry his ticks and luck to the next fight, or end the adventure."
        self._fixed = [self.who, html("rqnb-hint", hint)]
        super().__init__(self._fixed)

    def draw(self, moment: Moment) -> None:
        self.who.fill([(moment.state.label(id), id) for id in moment.state.combatants])
        character = self.fight.character(self.who.value)
        panel = self._panels.get(self.who.value)
        if not panel or panel.adventure._pages[0].sheet != character:
            fresh = AdventurePanel(Adventure(character, rules=self.fight.rules, seed=self._seed()))
            self._panels[self.who.value] = fresh
            self.children = [*self._fixed, fresh]
            if panel:
                close_all(panel)
        self.children = [*self._fixed, self._panels[self.who.value]]

    def _seed(self) -> int:
        return self.fight.seed * 1_000 + self.fight[self.who.value].seat

    def close(self) -> None:
        for panel in self._panels.values():
            close_all(panel)
        super().close()
