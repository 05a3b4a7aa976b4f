"""The history: change an earlier roll, jump to any moment, or go back to an old line."""

import ipywidgets as W

from rqnb.model.errors import InputError
from rqnb.model.history import Moment
from rqnb.model.question import Question
from rqnb.play.answers import answers_back
from rqnb.play.fight import Fight
from rqnb.widgets.controls import Act, Once, Select, button, html, on_enter, row, show, text_box


def _is_roll(question: Question) -> bool:
    """In clock-only play, so is what came of a blow."""
    return bool(question.dice) or "locations" in question.about


class HistoryDesk(W.VBox):  # type: ignore[misc]
    def __init__(self, fight: Fight, act: Act) -> None:
        self.fight = fight
        self.rolls, self.moments, self.lines = (
            Select(label).add_class("rqnb-wide") for label in ("Roll", "Moment", "Old line")
        )
        self.value = text_box("should be", width="190px")
        on_enter(self.value, lambda: act(self._correct))
        self.correct = Once("Change it", act, self._correct, style="primary")
        self.branching = row(
            self.lines, Once("Go back to it", act, lambda: fight.switch(self.lines.value))
        )
        hint = "Later answers are kept where they still apply, and all is worked out again."
        hint += " For an attack you may type the whole blow, as in 41 17 6 2."
        super().__init__(
            [
                row(self.rolls, self.value, self.correct),
                html("rqnb-hint", hint),
                row(
                    self.moments, button("Jump there", act, lambda: fight.jump(self.moments.value))
                ),
                self.branching,
            ]
        )

    def _correct(self) -> None:
        if not self.value.value.strip():
            raise InputError("type what the roll should be.")
        self.fight.correct(self.rolls.value, self.value.value)
        self.value.value = ""

    def draw(self, moment: Moment) -> None:
        end = moment.line_end()
        line = list(answers_back(end))
        past = [one for one in answers_back(moment) if _is_roll(one.question)]
        self.rolls.fill([(repr(one), one.number) for one in past])
        self.correct.set(disabled=not past)
        self.moments.fill([("the latest", end.answered + 1), *((repr(a), a.number) for a in line)])
        self.lines.fill([(text, number) for number, text in enumerate(self.fight.branches)])
        show(self.branching, self.lines.options)
