"""Changing an earlier roll, and watching all that follows from it move."""

from itertools import islice

import ipywidgets as W

from rqnb.model.errors import InputError
from rqnb.model.history import Moment
from rqnb.play.fight import Fight
from rqnb.play.replay import answers_back
from rqnb.widgets.controls import Act, Select, button, html, on_enter, row, text_box


class HistoryDesk(W.VBox):  # type: ignore[misc]
    def __init__(self, fight: Fight, act: Act) -> None:
        self.fight = fight
        self.rolls = Select("Roll")
        self.rolls.add_class("rqnb-wide")
        self.value = text_box("should be", width="130px")
        on_enter(self.value, lambda: act(self._correct))
        self.correct = button("Change it", act, self._correct, style="primary")
        hint = "Later answers are kept where they still apply, and all is worked out again."
        super().__init__([row(self.rolls, self.value, self.correct), html("rqnb-hint", hint)])

    def _correct(self) -> None:
        if not self.value.value.strip():
            raise InputError("type what the roll should be.")
        self.fight.correct(self.rolls.value, self.value.value)
        self.value.value = ""

    def draw(self, moment: Moment) -> None:
        rolls = islice((one for one in answers_back(moment) if one.question.dice), 2_000)
        self.rolls.fill([(repr(one), one.number) for one in rolls])
        self.correct.disabled = not self.rolls.options
