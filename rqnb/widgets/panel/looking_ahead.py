"""Looking ahead from the present: who will win, advice on a decision, and the odds of a blow."""

from collections.abc import Callable
from html import escape

import ipywidgets as W

from rqnb.charts.key import colours_of
from rqnb.charts.odds_chart import odds_chart
from rqnb.files.nodes import Node
from rqnb.model.errors import InputError
from rqnb.odds.odds import odds
from rqnb.odds.preview import preview
from rqnb.play.fight import Fight, node_of
from rqnb.play.lines import luck_on_offer
from rqnb.studies import intervals
from rqnb.studies.advice import BUDGET, Advice
from rqnb.studies.forecasts import WinChances, WinCounts, checkpoints_before
from rqnb.studies.results import whole_share
from rqnb.widgets.base.background import Background, Work
from rqnb.widgets.base.browser import Surface
from rqnb.widgets.base.controls import Buttons, button, checkbox, html, row, show
from rqnb.widgets.base.frame import Act, explained
from rqnb.widgets.panel.forms import IntentForm

STAGES = ((100, 30), (400, 100), (1_200, 300))
"""Fights from the present, and then from each earlier blow. Each stage sharpens the one before."""
ENOUGH_TO_SHOW = 10
AFTER_A_CLICK = 0.35
"""Seconds that are left to the page, and to the next click of a quick run."""

IN_VIEW = 5

NARROWEST, WIDEST = 420, 860
DRAFTED = "Exact odds of the intent above, as if the blow fell now. They follow what you choose."
NEXT = "Exact odds of the next attack, if scripts and tactics make the decisions until then."


class ForecastSwitch(W.HBox):  # type: ignore[misc]
    """`sharpened` is called when the line under the timeline has changed."""

    def __init__(self, act: Act) -> None:
        self.act, self._fortunes = act, WinCounts()
        self._node: Node | None = None
        self._background = Background(self._ended, self._show)
        self.stage = 0
        """Counts the changes to the line."""
        self.switch, self.chances = checkbox("who will win?"), html("rqnb-local")
        self.switch.tooltip = "Play on from here many times, with other dice. Players may see it"
        self.switch.observe(lambda _: act.redraw(), "value")
        super().__init__([self.chances, self.switch], _dom_classes=("rqnb-forecast",))

    def close(self) -> None:
        self._background.stop()
        super().close()

    def line_to(self, node: Node) -> list[WinChances]:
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
        stops = checkpoints_before(node)
        for now, earlier in STAGES:
            yield from self._fortunes.playing(node, now)
            for stop in reversed(stops):
                yield from self._fortunes.playing(stop.node, earlier)
            self.stage += 1
            self.act.redraw()

    def _ended(self, failure: BaseException | None) -> None:
        self._show()
        if failure:
            # Left on, a rule that loops would hang the kernel again after the next answer.
            self.switch.value = False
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


class AdviceDesk(W.VBox):  # type: ignore[misc]
    """`asks` is to be placed beside the entry. `take` and `correct` give an answer."""

    def __init__(
        self,
        fight: Fight,
        act: Act,
        take: Callable[[object], None],
        correct: Callable[[int, object], None],
    ) -> None:
        self.fight, self.act, self._take, self._correct = fight, act, take, correct
        self._advice: Advice | None = None
        self._given_at: Node | None = None
        self._luck_answer = 0
        """The number of the answer that it is about, if play has gone past that."""
        self._background = Background(self._ended, self._progress)
        tip = "Try each answer many times, and rank them"
        self.on_this = button("Advise", act, self.advise, tip)
        self.on_luck = button("Advise on luck", act, self.advise_on_luck, tip)
        self.asks = row(self.on_this, self.on_luck)
        self.verdict = html("rqnb-hint", flex="1 1 0")
        self.enough = button("Enough", act, self._stop, "Rank them on the fights so far")
        self.options = Buttons(act, self._chosen, "rqnb-advice")
        self.shut = button("Close", act, self._clear).add_class("rqnb-small")
        heading = W.HBox([self.verdict, self.enough.add_class("rqnb-small"), self.shut])
        super().__init__([heading, self.options], _dom_classes=("rqnb-local",))

    def close(self) -> None:
        self._background.stop()
        super().close()

    @property
    def stands_for_the_choices(self) -> bool:
        return bool(self._advice and not self._background.is_busy and not self._luck_answer)

    @property
    def stands_for_luck(self) -> bool:
        return bool(self._advice and not self._background.is_busy and self._luck_answer)

    def advise(self) -> None:
        now = node_of(self.fight)
        if luck_on_offer(now) and not (now.prompt and now.prompt.is_decision):
            self.advise_on_luck()
        else:
            self._start(now, 0)

    def advise_on_luck(self) -> None:
        now = node_of(self.fight)
        if not (offers := luck_on_offer(now)):
            raise InputError("no luck is on offer just now.")
        # Pressed again, it goes on to the next who has luck on offer.
        offer = next((one for one in offers if one.number < self._luck_answer), offers[0])
        asked = next(one for one in now.back() if one.prompt is offer.prompt)
        self._start(asked, offer.number)

    def _start(self, node: Node, luck_answer: int) -> None:
        self._clear()
        now = node_of(self.fight)
        advice = Advice(node, self.fight.seed, BUDGET, now)
        self._advice, self._given_at, self._luck_answer = advice, now, luck_answer
        self._background.start(advice.playing())
        self._progress()

    def _progress(self) -> None:
        if self._advice and self._background.is_busy:
            count, fights = len(self._advice.answers), self._advice.fights
            self.enough.disabled = not all(one.fights for one in self._advice.race.runners)
            self.verdict.value = f"Trying {count} answers: {fights:,} fights so far…"

    def _ended(self, failure: BaseException | None) -> None:
        self.act(lambda: self._stop(failure))

    def _stop(self, failure: BaseException | None = None) -> None:
        self._background.stop()
        if failure:
            self._clear()
            raise failure

    def _clear(self) -> None:
        self._background.stop()
        self._advice, self._luck_answer = None, 0

    def _chosen(self, answer: object) -> None:
        number = self._luck_answer
        self._clear()
        if not number:
            self._take(answer)
        elif answer:
            self._correct(number, answer)

    def draw(self, node: Node) -> None:
        if node is not self._given_at:
            self._clear()
        advice, game, prompt = self._advice, node.game, node.prompt
        can = not (game.missing_rule or game.rules.clock_only)
        show(self.on_this, can and prompt and prompt.is_decision)
        show(self.on_luck, can and luck_on_offer(node))
        show(self, advice)
        show(self.enough, self._background.is_busy)
        ready = advice.options if advice and not self._background.is_busy else []
        self.options.fill([(f"{one.figures()}: {one.text}", one.answer) for one in ready])
        if advice and not self._background.is_busy:
            more = f" <i>Scroll for all {len(ready)}.</i>" * (len(ready) > IN_VIEW)
            whose = f"<b>Luck for {escape(advice.name)}.</b> " * bool(self._luck_answer)
            self.verdict.value = whose + escape(advice.verdict) + more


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
            drafted = preview(self.fight, draft).odds if draft else None
            if draft and not drafted:
                raise InputError("the intent above strikes no blow that can be weighed.")
            self.chart.value = odds_chart(drafted or odds(self.fight), width)._svg()
            self.hint.value = DRAFTED if drafted else NEXT
        except InputError as error:
            self.hint.value = escape(f"No odds here: {error}")
