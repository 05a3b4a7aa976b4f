"""The panel of a fight: the question, its controls, the timeline, and the desks below."""

from itertools import islice

import ipywidgets as W

from rqnb.charts.timeline import present
from rqnb.model.history import Moment
from rqnb.play.fight import Fight
from rqnb.widgets.advancement_desk import AdvancementDesk
from rqnb.widgets.asking import Asking
from rqnb.widgets.cards import cards_html, event_lines, log_html
from rqnb.widgets.controls import Act, button, checkbox, html, row
from rqnb.widgets.frame import Frame
from rqnb.widgets.gm_desk import GmDesk
from rqnb.widgets.history_desk import HistoryDesk

ROUTINE = ("fatigue", "enter", "starting luck", "location", "intent")
"""Events that give way to others in the two lines above the timeline."""


class Overview(W.HBox):  # type: ignore[misc]
    """The combatants, beside the log."""

    def __init__(self, act: Act) -> None:
        self.cards, self.events = html(flex="1 1 442px"), html()
        self.whole = checkbox("show the whole log")
        self.whole.observe(lambda _: act(lambda: None), "value")
        log = W.VBox([self.events, self.whole], layout={"flex": "1 1 340px"})
        super().__init__(
            [self.cards, log], layout={"flex_flow": "row wrap", "align_items": "flex-start"}
        )

    def draw(self, moment: Moment) -> None:
        self.cards.value = cards_html(moment)
        self.events.value = log_html(moment, self.whole.value)


class Panel(Frame):
    def __init__(self, fight: Fight) -> None:
        super().__init__()
        self.fight, act = fight, self.act
        self._charted: Moment | None = None
        self.asking = Asking(fight, act)
        self.playing = [
            button(
                "Next", act, fight.step, "Let the script, the dice or the tactics answer", "success"
            ),
            button(
                "To next decision", act, fight.run_to_decision, "Roll until someone must decide"
            ),
            button("To the end", act, fight.run, "Let dice and tactics finish the fight"),
        ]
        self.undo = button("Undo", act, fight.undo, "Take back the last answer")
        self.redo = button("Redo", act, fight.redo)
        self.again = button("Start again", act, fight.restart, "Redo can bring it all back")
        self.chart = html("rqnb-chart")
        self.desks = {
            "Combatants and log": Overview(act),
            "Change a roll": HistoryDesk(fight, act),
            "GM": GmDesk(fight, act),
            "Advancement": AdvancementDesk(fight, act),
        }
        self.tabs = W.Tab(list(self.desks.values()), titles=list(self.desks))
        self.tabs.observe(lambda _: act(lambda: None), "selected_index")
        toolbar = row(*self.playing, self.undo, self.redo, self.again)
        # The toolbar is on top so that Next stays under the pointer whatever is asked.
        self.lay_out(toolbar, self.asking, self.message, self.chart, self.tabs)
        self.render()

    def draw(self) -> None:
        fight, moment = self.fight, self.fight._moment
        if moment is not self._charted:
            self.chart.value, self._charted = present(fight)._svg(), moment
        for control in self.playing:
            control.disabled = fight.over
        self.undo.disabled = self.again.disabled = moment is fight._first
        self.redo.disabled = not moment.children
        if fight._correction and not self._notice:
            self._notice = repr(fight._correction)
        # Only the desk in view is drawn, so that the others cost a click nothing.
        self.tabs.children[self.tabs.selected_index or 0].draw(moment)
        self.asking.draw(moment)

    def latest(self) -> str:
        recent = list(islice(self.fight._moment.events_back(), 8))
        telling = [event for event in recent if event["kind"] not in ROUTINE] or recent
        return "".join(event_lines(telling[1::-1]))
