"""The history: change an earlier roll, jump to any moment, or go back to an old line."""

import ipywidgets as W

from rqnb.model.errors import InputError
from rqnb.model.history import Moment
from rqnb.play.fight import Fight
from rqnb.play.replay import answers_back
from rqnb.widgets.controls import Act, Select, button, html, on_enter, row, show, text_box


class HistoryDesk(W.VBox):  # type: ignore[misc]
    def __init__(self, fight: Fight, act: Act) -> None:
        self.fight = fight
        self.rolls, self.moments, self.lines = (
            Select(label).add_class("rqnb-wide") for label in ("Roll", "Moment", "Old line")
        )
        self.value = text_box("should be", width="130px")
        on_enter(self.value, lambda: act(self._correct))
        self.correct = button("Change it", act, self._correct, style="primary")
        self.branching = row(
            self.lines, button("Go back to it", act, lambda: fight.switch(self.lines.value))
        )
        hint = "Later answers are kept where they still apply, and all is worked out again."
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
        end = self.fight._line_end()
        line = list(answers_back(end, self.fight.rules))
        past = [one for one in line if one.number <= moment.answered and one.question.dice]
        self.rolls.fill([(repr(one), one.number) for one in past])
        self.correct.disabled = not past
        self.moments.fill([("the latest", end.answered + 1), *((repr(a), a.number) for a in line)])
        self.lines.fill([(text, number) for number, text in enumerate(self.fight.branches)])
        show(self.branching, self.lines.options)
