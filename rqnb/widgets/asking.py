"""The question, and the controls that answer it."""

from collections.abc import Iterator
from functools import partial
from html import escape

import ipywidgets as W

from rqnb.model.dice import dice, die_name
from rqnb.model.errors import InputError
from rqnb.model.history import Moment
from rqnb.model.question import GO_ON, Question
from rqnb.play.answers import asked_at
from rqnb.play.fight import Fight, moment_of
from rqnb.play.typed_ahead import whole_blow_hint
from rqnb.widgets.controls import Act, Once, html, on_enter, row, show, text_box
from rqnb.widgets.intent_form import IntentForm
from rqnb.widgets.move_form import MoveForm
from rqnb.widgets.outcome_form import OutcomeForm

MOST_FACE_BUTTONS = 6


def _answer_buttons(widget: W.Widget) -> Iterator[Once]:
    if widget.layout.display != "none":
        if isinstance(widget, Once):
            yield widget
        for child in getattr(widget, "children", ()):
            yield from _answer_buttons(child)


class Asking(W.VBox):  # type: ignore[misc]
    def __init__(self, fight: Fight, act: Act) -> None:
        self.fight, self.act = fight, act
        self._typing = False
        self.question = html("rqnb-question")
        self.faces = [
            Once("", act, partial(self._face, n), style="primary").add_class("rqnb-face")
            for n in range(MOST_FACE_BUTTONS)
        ]
        self.typed = text_box("Your roll", width="200px")
        self.typed.add_class("rqnb-typed")
        on_enter(self.typed, lambda: act(self._enter))
        self.hint = html("rqnb-hint", flex="1 1 300px")
        self.enter = Once("Enter", act, self._enter, "Use the roll that you typed")
        self.roll = Once("Roll for me", act, fight.roll, "Roll these dice here")
        self.dice = row(*self.faces, self.typed, self.enter, self.roll, self.hint)
        self.choices = W.VBox()
        self.outcome = OutcomeForm(fight, act)
        self.intent = IntentForm(fight, act)
        self.move = MoveForm(fight, act)
        self.go_on = Once("Go on", act, fight.step, style="primary")
        self.play_on = Once("Play on, to see to the wounded", act, lambda: fight.gm(play_on=True))
        answers = W.VBox(
            [
                self.outcome,
                self.choices,
                self.intent,
                self.move,
                self.dice,
                row(self.go_on, self.play_on),
            ]
        )
        super().__init__([self.question, answers.add_class("rqnb-answers")])

    def _face(self, number: int) -> None:
        self._typing = False
        self._give(self.faces[number].button.description)

    def _enter(self) -> None:
        if not self.typed.value.strip():
            raise InputError("type the total that your dice show, or press Roll for me.")
        typed, self.typed.value, self._typing = self.typed.value, "", True
        try:
            self._give(typed)
        except InputError:
            # Of several numbers, the good ones need not be typed again.
            self.typed.value = typed if len(typed.split()) > 1 else ""
            raise

    def _give(self, typed: str) -> None:
        """With an intent it is the D3. With an attack, the blow's other dice may follow."""
        question = asked_at(moment_of(self.fight))
        if question.menu:
            self.fight.answer(self.intent.draft(), delay=typed)
        else:
            self.fight.answer(typed)

    def _choose(self, number: int) -> None:
        self.fight.answer(asked_at(moment_of(self.fight)).choices[number].value)

    def draw(self, moment: Moment) -> None:
        playable = not moment.game.missing_rule
        question = moment.question if playable else None
        moving = question and question.purpose in ("move", "retreat")
        show(self.choices, question and question.choices)
        show(self.intent, question and question.menu and not moving)
        show(self.move, moving)
        show(self.outcome, question and "locations" in question.about)
        show(self.go_on, question and question.purpose == GO_ON)
        wounded = any(item.kind in ("bleed", "hazard") for item in moment.state.agenda)
        show(self.play_on, playable and not question and wounded)
        die, hint = None, ""
        if question and question.dice:
            die, hint = question.dice, self._dice_hint(question)
        elif moving:
            self.move.draw(moment)
        elif question and question.menu:
            die, hint = self.intent.draw(moment)
        elif question:
            self._draw_choices(question)
            self.outcome.draw(moment)
        self._draw_dice(die, hint, declaring=bool(question and question.menu))
        for control in _answer_buttons(self):
            control.show_for(moment)

    def ask(self) -> None:
        """Last of all, so that whoever sees the new question sees all that goes with it."""
        self.question.value = f'<div aria-live="polite">{escape(repr(self.fight))}</div>'

    def _dice_hint(self, question: Question) -> str:
        if question.scripted is not None:
            return f"The script has {question.scripted}: Next uses it. Or give any other roll."
        if question.purpose == "attack":
            return whole_blow_hint(question)
        added = dice(str(question.dice)).constant
        total = f"{die_name(str(question.dice))} from real dice" + f", with the {added:+}" * bool(
            added
        )
        return f"Type the total of {total}, and press Enter."

    def _draw_dice(self, die: str | None, hint: str, declaring: bool) -> None:
        was_rolling = self.typed.layout.display is None
        thrown = dice(die or "0")
        few = die and thrown.highest - thrown.lowest < MOST_FACE_BUTTONS
        for total, face in enumerate(self.faces, thrown.lowest):
            if few:
                tip = f"Declare, with {total} on the die" if declaring else ""
                face.set(description=str(total), tooltip=tip)
            show(face, few and total <= thrown.highest)
        self.typed.description = (
            f"declares, with {die_name(die)}" if die and declaring else "Your roll"
        )
        self.typed.placeholder = f"{thrown.lowest} to {thrown.highest}"
        self.hint.value = escape(hint)
        show(self.typed, die)
        show(self.enter, die and not declaring)
        show(self.roll, die and not declaring)
        if die and self._typing and not was_rolling:
            self.typed.focus()

    def _draw_choices(self, question: Question) -> None:
        while len(self.choices.children) < len(question.choices):
            more = Once("", self.act, partial(self._choose, len(self.choices.children)))
            self.choices.children += (more.add_class("rqnb-choice"),)
        for number, control in enumerate(self.choices.children):
            choice = question.choices[number] if number < len(question.choices) else None
            # A point that buys nothing over the one before is not worth a button.
            show(control, choice and (choice.helps or not number))
            if choice:
                control.set(description=choice.text)
