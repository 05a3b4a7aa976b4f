"""In clock-only play, the controls for the wound that a blow dealt at the table."""

import ipywidgets as W

from rqnb.model.errors import InputError
from rqnb.model.history import Moment
from rqnb.play.fight import Fight
from rqnb.widgets.controls import Act, Once, Select, html, on_enter, row, text_box, told


class OutcomeForm(W.VBox):  # type: ignore[misc]
    def __init__(self, fight: Fight, act: Act) -> None:
        self.fight = fight
        self._drawn_for: Moment | None = None
        self.location = Select("What came of it? Hit on the")
        self.damage = text_box("for", "damage", "130px")
        on_enter(self.damage, lambda: act(self._wound))
        wound = Once("Wound", act, self._wound, style="primary")
        hint = html("rqnb-hint", "The damage that got past parry and armour.")
        super().__init__([row(self.location, self.damage, wound, hint)])

    def _wound(self) -> None:
        if not (self.location.value and told(self.damage)):
            raise InputError("choose the location, and type the damage.")
        self.fight.answer(f"{self.location.value} {self.damage.value}")

    def draw(self, moment: Moment) -> None:
        if moment is not self._drawn_for and moment.question:
            locations = reversed(moment.question.about.get("locations", ()))
            self.location.fill([("(location)", None), *((name, name) for name in locations)], None)
            self.damage.value, self._drawn_for = "", moment
