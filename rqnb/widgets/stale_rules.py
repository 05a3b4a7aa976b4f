"""The notice that a fight plays an old version of a rule, with the button that takes up the new."""

from typing import Any

import ipywidgets as W
from IPython.core.getipython import get_ipython

from rqnb.files.nodes import Node
from rqnb.play.fight import Fight, history_of
from rqnb.play.switching import renewed, stale_words
from rqnb.widgets.controls import Once, html, notice, show
from rqnb.widgets.frame import Act


class StaleRules(W.HBox):  # type: ignore[misc]
    def __init__(self, fight: Fight, act: Act) -> None:
        self.fight, self.act, self._said = fight, act, ""
        self.text = html(flex="1 1 auto")
        renew = Once("Start under the new version", act, self._renew, style="warning")
        super().__init__([self.text, renew])
        self._shell: Any = get_ipython()
        if self._shell:
            self._shell.events.register("post_run_cell", self._after_a_cell)

    def close(self) -> None:
        if self._shell:
            self._shell.events.unregister("post_run_cell", self._after_a_cell)
        self._shell = None
        super().close()

    def _after_a_cell(self, result: object) -> None:
        if stale_words(self.fight.rules) != self._said:
            self.act.redraw()

    def _renew(self) -> str:
        rules = renewed(history_of(self.fight).place)
        self.fight.use_rules(rules, vars(rules))
        return "Now playing the new version. Undo brings back the fight under the old one."

    def draw(self, node: Node) -> None:
        self._said = stale_words(node.game.rules)
        self.text.value = notice(self._said)
        show(self, self._said)
