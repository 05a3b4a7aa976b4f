"""Advice on the present decision, or on luck that is still on offer. A click takes an answer."""

from collections.abc import Callable
from html import escape

import ipywidgets as W

from rqnb.files.nodes import Node
from rqnb.model.errors import InputError
from rqnb.play.fight import Fight, node_of
from rqnb.play.late_luck import luck_on_offer
from rqnb.studies.advice import BUDGET, Advice
from rqnb.widgets.background import Background
from rqnb.widgets.controls import Buttons, button, html, row, show
from rqnb.widgets.frame import Act

IN_VIEW = 5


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
        self._background = Background(self._progress, self._ended)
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
        try:
            self._background.start(advice._working())
        except Exception:
            self._clear()
            raise
        self._progress()

    def _progress(self) -> None:
        if self._advice and self._background.is_busy:
            count, fights = len(self._advice._answers), self._advice.fights
            self.enough.disabled = not all(one.fights for one in self._advice._race.runners)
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
            whose = f"<b>Luck for {escape(advice._name)}.</b> " * bool(self._luck_answer)
            self.verdict.value = whose + escape(advice.verdict) + more
