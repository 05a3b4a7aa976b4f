"""Each side's chance from here, found between clicks while the switch is on."""

from collections.abc import Callable
from html import escape

import ipywidgets as W

from rqnb.charts.study_chart import colours_of
from rqnb.files.nodes import Node
from rqnb.studies import intervals
from rqnb.studies.fortunes import Fortune, Fortunes, stops_before
from rqnb.studies.wording import whole_share
from rqnb.widgets.background import Background, Work
from rqnb.widgets.controls import checkbox, html, show
from rqnb.widgets.frame import Act, explained

STAGES = ((100, 30), (400, 100), (1_200, 300))
"""Fights from the present, and then from each earlier blow. Each stage sharpens the one before."""
ENOUGH_TO_SHOW = 10
AFTER_A_CLICK = 0.35
"""Seconds that are left to the page, and to the next click of a quick run."""


class ForecastSwitch(W.HBox):  # type: ignore[misc]
    """`sharpened` is called when the line under the timeline has changed."""

    def __init__(self, act: Act, sharpened: Callable[[], None]) -> None:
        self._sharpened, self._fortunes = sharpened, Fortunes()
        self._node: Node | None = None
        self._background = Background(self._show, self._ended)
        self.stage = 0
        """Counts the changes to the line."""
        self.switch, self.chances = checkbox("who will win?"), html("rqnb-local")
        self.switch.tooltip = "Play on from here many times, with other dice. Players may see it"
        self.switch.observe(lambda _: act.redraw(), "value")
        super().__init__([self.chances, self.switch], _dom_classes=("rqnb-forecast",))

    def close(self) -> None:
        self._background.stop()
        super().close()

    def line_to(self, node: Node) -> list[Fortune]:
        return self._fortunes.line_to(node) if self.switch.value else []

    def draw(self, node: Node) -> None:
        game = node.game
        can = node.has_begun and not (game.missing_rule or game.rules.clock_only)
        show(self, can)
        wanted = node if can and self.switch.value else None
        if wanted is not self._node:
            self._node = wanted
            self._background.stop()
            self._show()
            if wanted:
                self._background.start(self._work(wanted), AFTER_A_CLICK)

    def _work(self, node: Node) -> Work:
        stops = stops_before(node)
        for now, earlier in STAGES:
            yield from self._fortunes.playing(node, now)
            for stop in reversed(stops):
                yield from self._fortunes.playing(stop.node, earlier)
            self.stage += 1
            self._sharpened()

    def _ended(self, failure: BaseException | None) -> None:
        self._show()
        if failure:
            self.chances.value = f'<span class="rqnb-bad">{escape(explained(failure))}</span>'

    def _show(self) -> None:
        node = self._node
        if not (node and node.prompt):
            self.chances.value = ""
            return
        wins = self._fortunes.wins_at(node)
        if (fights := wins.total()) < ENOUGH_TO_SHOW:
            self.chances.value = '<span class="rqnb-hint">playing on…</span>'
            return
        sides = colours_of(list(dict.fromkeys(w.side for w in node.state.combatants.values())))
        reach = max(
            intervals.reach_of(wins[side] / fights, *intervals.of_share(wins[side], fights))
            for side in sides
        )
        drawn = {None: "#66707a"} if wins[None] >= fights / 20 else {}
        chips = " ".join(
            f'<span class="rqnb-chance" style="background:{colour}">{escape(side or "a draw")} '
            f"{escape(whole_share(wins[side] / fights))}</span>"
            for side, colour in (*sides.items(), *drawn.items())
        )
        self.chances.value = f'{chips} <span class="rqnb-hint">±{max(1, round(100 * reach))}</span>'
