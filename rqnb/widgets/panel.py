"""The panel of a fight: the question, its controls, the timeline, and the desks below."""

from itertools import islice

import ipywidgets as W

from rqnb.charts.timeline import present
from rqnb.model.history import Moment
from rqnb.play.fight import Fight
from rqnb.rules.rq3.in_force import in_force
from rqnb.rules.stacking import JOINT, parts_of, stacked
from rqnb.rules.systems import SYSTEMS, Rules
from rqnb.widgets.advancement_desk import AdvancementDesk
from rqnb.widgets.asking import Asking
from rqnb.widgets.cards import cards_html, event_lines, log_html
from rqnb.widgets.controls import Act, Select, button, checkbox, html, row, show
from rqnb.widgets.files_desk import FilesDesk, SafetyBar
from rqnb.widgets.frame import Frame
from rqnb.widgets.gm_desk import GmDesk
from rqnb.widgets.history_desk import HistoryDesk
from rqnb.widgets.move_form import clickable_map
from rqnb.widgets.odds_desk import OddsDesk
from rqnb.widgets.roster_desk import PasteDesk, RosterDesk
from rqnb.widgets.rules_desk import RulesDesk

KEPT_APART = "Each set of rules keeps its own fight. Switch back to find the other as you left it."
MOST_LATEST = 30
ROUTINE = ("fatigue", "enter", "starting luck", "location", "intent")
"""Events that give way to others in the lines above the timeline."""


class Overview(W.HBox):  # type: ignore[misc]
    """The combatants, beside the log."""

    def __init__(self, fight: Fight, act: Act) -> None:
        self.fight = fight
        self.cards, self.events = html(flex="1 1 442px"), html()
        self.whole = checkbox("show the whole log")
        self.whole.observe(lambda _: act(lambda: None), "value")
        log = W.VBox([self.events, self.whole], layout={"flex": "1 1 340px"})
        layout = {"flex_flow": "row wrap", "align_items": "flex-start"}
        super().__init__([self.cards, log], layout=layout)

    def draw(self, moment: Moment) -> None:
        self.cards.value = cards_html(moment, self.fight.rules)
        self.events.value = log_html(moment, self.whole.value)


DESKS = {
    "Combatants and log": Overview,
    "Change a roll": HistoryDesk,
    "GM": GmDesk,
    "Roster": RosterDesk,
    "Paste": PasteDesk,
    "Files": FilesDesk,
    "Odds": OddsDesk,
    "House rules": RulesDesk,
    "Advancement": AdvancementDesk,
}
NEED_COMBATANTS = ("GM", "Odds", "Advancement")


def _rules_on_offer(fight: Fight) -> dict[str, Rules]:
    """Each system, alone and with the house rules in force, and all that have been played."""
    house = parts_of(type(fight.rules))[1]
    fresh = [stacked(system, added)() for added in ((), house) for system in SYSTEMS.values()]
    played = [*reversed([game.rules for game in fight._set_aside]), fight.rules]
    return {_title(one): one for one in (*fresh, *played)}


def _title(rules: Rules) -> str:
    base, house = parts_of(type(rules))
    first = base.system if base in SYSTEMS.values() else base.__name__
    return JOINT.join([first, *(one.__name__ for one in house)])


class Panel(Frame):
    def __init__(self, fight: Fight) -> None:
        super().__init__()
        self.fight, act = fight, self.act
        self._charted: Moment | None = None
        self.safety, self.asking = SafetyBar(fight, act), Asking(fight, act)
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
        self.system = Select("Rules", lambda: act(self._use_system))
        self.clock_only = Select("Play", lambda: act(self._use_clock))
        self.chart, self.map = html("rqnb-chart", flex="0 1 auto"), html("rqnb-map")
        # Each desk is built when first opened: all together would double the wait for a panel.
        self.tabs = W.Tab([W.VBox() for _ in DESKS], titles=list(DESKS))
        self.tabs.selected_index = (
            0 if fight._moment.events or fight._moment.parent else list(DESKS).index("Roster")
        )
        self.tabs.observe(lambda _: act(lambda: None), "selected_index")
        toolbar = row(*self.playing, self.undo, self.redo, self.again, self.system, self.clock_only)
        self.pictures = row(self.map, self.chart, align_items="flex-start")
        # The toolbar is on top so that Next stays under the pointer whatever is asked.
        self.lay_out(self.safety, toolbar, self.asking, self.message, self.pictures, self.tabs)
        self.render()

    def _use_system(self) -> str:
        self.fight.use_rules(self.system.value)
        return KEPT_APART

    def _use_clock(self) -> str:
        self.fight.use_rules(self.fight.rules, {"clock_only": self.clock_only.value})
        return KEPT_APART

    def draw(self) -> None:
        fight, moment = self.fight, self.fight._moment
        begun = bool(moment.parent)
        if begun and moment is not self._charted:
            self.chart.value, self._charted = present(fight)._svg(), moment
        show(self.pictures, begun)
        self._draw_toolbar(moment, playable=begun and not fight._missing_rule)
        self.safety.draw(moment)
        if fight._correction and not self._notice:
            self._notice = repr(fight._correction)
        if moment is fight._first and not self._notice:
            self._notice = " ".join(in_force(fight.rules).unused())
        self.asking.draw(moment)
        show(self.map, fight.rules.axis.phases)
        if begun and fight.rules.axis.phases:
            self.map.value = clickable_map(fight, self.asking.move.proposal(moment))
        self._draw_desk(moment)

    def drawn(self) -> None:
        self.asking.ask()

    def _draw_toolbar(self, moment: Moment, playable: bool) -> None:
        fight = self.fight
        for control in self.playing:
            control.disabled = fight.over or not playable
        self.undo.disabled = self.again.disabled = moment is fight._first
        self.redo.disabled = not moment.children
        self.system.fill(list(_rules_on_offer(fight).items()), fight.rules)
        self.clock_only.fill([("in full", False), ("clock only", True)], fight.rules.clock_only)

    def _draw_desk(self, moment: Moment) -> None:
        """Only the desk in view is drawn, so that the others cost a click nothing."""
        index = self.tabs.selected_index or 0
        title, holder = list(DESKS)[index], self.tabs.children[index]
        usable = moment.state.combatants or title not in NEED_COMBATANTS
        show(holder, usable)
        if usable:
            holder.children = holder.children or [DESKS[title](self.fight, self.act)]
            holder.children[0].draw(moment)

    def latest(self) -> str:
        """All that has happened since someone was last asked, and at least two lines."""
        moment, fresh = self.fight._moment, 0
        for earlier in islice(moment.back(), MOST_LATEST):
            fresh += sum(event["kind"] not in ROUTINE for event in earlier.events)
            if not earlier.cause.automatic:
                break
        recent = list(islice(moment.events_back(), 3 * MOST_LATEST))
        telling = [event for event in recent if event["kind"] not in ROUTINE] or recent
        lines = "".join(event_lines(telling[: max(2, min(fresh, MOST_LATEST))]))
        return f'<div class="rqnb-log rqnb-latest" tabindex="0">{lines}</div>' * bool(lines)
