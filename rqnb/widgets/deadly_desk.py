"""A game master's two questions about an encounter: how deadly, and how many make it fair."""

from collections.abc import Callable, Generator
from functools import partial

import ipywidgets as W

from rqnb.files.nodes import Node
from rqnb.model.roster import stem_of
from rqnb.play.fight import Fight, node_of
from rqnb.studies.encounters import changes_by_hand
from rqnb.studies.fairness import numbers_to_try
from rqnb.studies.results import Simulation
from rqnb.studies.setups import Setup
from rqnb.studies.studies import counted
from rqnb.studies.sweeps import Sweep
from rqnb.widgets.controls import Select, button, row, show
from rqnb.widgets.frame import Act
from rqnb.widgets.study_view import StudyView

WITHIN, WITHIN_AT_EACH = 4, 8


class DeadlyDesk(W.VBox):  # type: ignore[misc]
    def __init__(self, fight: Fight, act: Act, watch: Callable[[Fight], None]) -> None:
        self.fight, act = fight, act.apart()
        self.view, self.whom = StudyView(act, watch), Select("of")
        self._about: object = None
        deadly = button("How deadly is this?", act, partial(self.view.start, self._deadly))
        fair = button("How many make it a fair fight?", act, partial(self.view.start, self._fair))
        super().__init__([row(deadly, fair, self.whom, self.view.running), act.message, self.view])

    def _encounter(self) -> Setup:
        return Setup.of_roster(node_of(self.fight), self.fight.rules)

    def _deadly(self) -> Simulation:
        how = counted({"within": WITHIN, "seed": self.fight.seed})
        return Simulation([self._encounter()], *how)

    def _fair(self) -> Generator[None, None, Sweep]:
        base, whom, seed = self._encounter(), self.whom.value, self.fight.seed
        numbers = yield from numbers_to_try(base, whom, seed)
        how = counted({"within": WITHIN_AT_EACH, "seed": seed})
        return Sweep(base, f"{whom}.count", numbers, *how)

    def draw(self, node: Node) -> None:
        cast = [who for who in node.state.combatants.values() if who.status != "removed"]
        changes = [change for _, change in changes_by_hand(node)]
        if (about := (node.game.rules, [who.sheet for who in cast], changes)) != self._about:
            # Figures for another roster, or another set-up, would mislead.
            self._about = about
            self.view.clear()
            kinds = dict.fromkeys(stem_of(who.name) for who in reversed(cast))
            self.whom.fill([(kind, kind) for kind in kinds], next(iter(kinds), None))
        show(self, node.has_begun and not node.game.missing_rule)
        self.view.draw()
