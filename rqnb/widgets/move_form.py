"""The controls for a move under phase rounds, and the map that shows it before it is made."""

from functools import partial
from html import escape

import ipywidgets as W

from rqnb.analysis.preview import preview
from rqnb.charts.battle_map import Ground
from rqnb.charts.picture import Picture
from rqnb.model.errors import InputError
from rqnb.model.history import Moment
from rqnb.model.intent import Intent, as_point
from rqnb.play.answers import asked_at, intent_at
from rqnb.play.fight import Fight, moment_of
from rqnb.widgets.controls import Act, Once, Select, button, checkbox, html, row, show, text_box
from rqnb.widgets.intent_form import suggested

NAMES = {
    **{"charge": "Charge", "keep distance": "Keep my distance", "go": "Go to a point"},
    **{"retreat": "Retreat", "run": "Run away", "hold": "Hold", "delay": "Delay"},
}

# An HTML widget reports no clicks, so a click on the map types its point into the box.
_CLICK = """const r = this.getBoundingClientRect(), k = {width} / r.width;
const box = this.closest('.rqnb').querySelector('.rqnb-point input');
box.value = [(event.clientX - r.left) * k - {x}, {y} - (event.clientY - r.top) * k]
.map(pixels => (pixels / {scale}).toFixed(1)).join(', ');
box.dispatchEvent(new Event('change', {{bubbles: true}}))"""


def clickable_map(fight: Fight, proposal: Intent | None) -> str:
    ground = Ground(fight, proposal, 345, 330)
    x, y = (f"({value})" for value in ground.origin)
    script = _CLICK.format(width=ground.sketch.width, x=x, y=y, scale=ground.scale)
    return Picture(ground.sketch)._svg().replace("<svg ", f'<svg onclick="{escape(script)}" ', 1)


class MoveForm(W.VBox):  # type: ignore[misc]
    def __init__(self, fight: Fight, act: Act) -> None:
        self.fight = fight
        self._drawn_for: Moment | None = None
        self._do = "hold"
        self._drawing = False
        self.ways = {do: button(name, act, partial(self._pick, do)) for do, name in NAMES.items()}
        self.target = Select("foe", lambda: act(lambda: None))
        self.point = text_box("to", "click the map", "140px").add_class("rqnb-point")
        self.point.observe(lambda _: None if self._drawing else act(self._pointed), "value")
        self.free = checkbox("free move only")
        self.free.observe(lambda _: None if self._drawing else act(lambda: None), "value")
        self.preview = html("rqnb-hint")
        confirm = Once("Confirm", act, lambda: fight.answer(self.draft()), style="primary")
        controls = confirm, *self.ways.values(), self.target, self.point, self.free
        super().__init__([row(*controls), self.preview])

    def _pick(self, do: str) -> None:
        self._do = do

    def _pointed(self) -> None:
        question = self.fight.question
        legal = [offer.do for offer in question.menu.legal()] if question and question.menu else []
        if self._do != "run":
            self._do = next((do for do in ("go", "retreat") if do in legal), self._do)

    def draft(self) -> Intent:
        do, typed = self._do, self.point.value.strip()
        limited = self.free.value and do in ("charge", "keep distance", "go")
        return Intent(
            do,
            (self.target.value,) if do in ("charge", "keep distance") else (),
            to=as_point(typed) if typed and do in ("go", "retreat", "run") else None,
            metres=asked_at(moment_of(self.fight)).about["free"] if limited else None,
        )

    def proposal(self, moment: Moment) -> Intent | None:
        """The move as drafted, if one is asked for and the draft makes sense."""
        try:
            return intent_at(moment, self.draft(), {}) if moment is self._drawn_for else None
        except InputError:
            return None

    def draw(self, moment: Moment) -> None:
        assert moment.question
        assert moment.question.menu
        offers = {offer.do: offer for offer in moment.question.menu.offers}
        wanted = self.target.value
        if moment is not self._drawn_for:
            move, self._drawn_for, self._drawing = suggested(self.fight, "hold"), moment, True
            self._do, wanted = move.do, next(iter(move.targets), None)
            self.point.value = "{:g}, {:g}".format(*move.to) if move.to else ""
            self.free.value, self._drawing = move.metres is not None, False
        for do, control in self.ways.items():
            show(control, do in offers and not offers[do].why_not)
            control.description = "✓ " * (do == self._do) + NAMES[do]
            control.button_style = "info" if do == self._do else ""
        offer = offers[self._do]
        self.target.fill([(moment.state.label(id), id) for id in offer.targets], wanted)
        show(self.target, offer.targets)
        show(self.point, self._do in ("go", "retreat", "run"))
        far = offer.metres > moment.question.about["free"] and "go" in offers
        show(self.free, far)
        try:
            text = repr(preview(self.fight, self.draft()))
        except InputError as error:
            text = str(error) if self.point.value else "Click a point on the map, or type it."
        reasons: dict[str, list[str]] = {}
        for barred in (one for one in offers.values() if one.why_not):
            reasons.setdefault(barred.why_not, []).append(NAMES[barred.do].lower())
        text += "".join(f" Not now ({why}): {', '.join(ways)}." for why, ways in reasons.items())
        self.preview.value = escape(text)
