"""The question, and the controls that answer it."""

from functools import partial
from html import escape

import ipywidgets as W

from rqnb.model.dice import dice, die_name
from rqnb.model.errors import InputError
from rqnb.model.history import Moment
from rqnb.model.question import GO_ON, Question
from rqnb.play.fight import Fight
from rqnb.widgets.controls import Act, button, html, on_enter, row, show, text_box
from rqnb.widgets.intent_form import IntentForm

MOST_FACE_BUTTONS = 6


class Asking(W.VBox):  # type: ignore[misc]
    def __init__(self, fight: Fight, act: Act) -> None:
        self.fight, self.act = fight, act
        self._typing = False
        self.question = html("rqnb-question")
        self.faces = [
            button("", act, partial(self._face, n), style="primary")
            for n in range(MOST_FACE_BUTTONS)
        ]
        for face in self.faces:
            face.layout.width = "44px"
        self.typed = text_box("Your roll", width="190px")
        self.typed.add_class("rqnb-typed")
        on_enter(self.typed, lambda: act(self._enter))
        self.hint = html("rqnb-hint")
        self.dice = W.VBox(
            [
                row(
                    *self.faces,
                    self.typed,
                    button("Enter", act, self._enter, "Use the roll that you typed"),
                    button("Roll for me", act, fight.roll, "Roll these dice here"),
                ),
                self.hint,
            ]
        )
        self.choices = W.VBox()
        self.intent = IntentForm(fight, act)
        self.go_on = button("Go on", act, fight.step, style="primary")
        self.play_on = button("Play on, to see to the wounded", act, lambda: fight.gm(play_on=True))
        answers = W.VBox([self.dice, self.choices, self.intent, row(self.go_on, self.play_on)])
        super().__init__([self.question, answers.add_class("rqnb-answers")])

    def _face(self, number: int) -> None:
        self._typing = False
        self.fight.answer(self.faces[number].description)

    def _enter(self) -> None:
        if not self.typed.value.strip():
            raise InputError("type the total that your dice show, or press Roll for me.")
        typed, self.typed.value, self._typing = self.typed.value, "", True
        self.fight.answer(typed)

    def _choose(self, number: int) -> None:
        self.fight.answer(self.fight._asking().choices[number].value)

    def draw(self, moment: Moment) -> None:
        question = moment.question
        self.question.value = f'<div aria-live="polite">{escape(repr(self.fight))}</div>'
        was_rolling = self.dice.layout.display is None
        show(self.dice, question and question.dice)
        show(self.choices, question and question.choices)
        show(self.intent, question and question.menu)
        show(self.go_on, question and question.purpose == GO_ON)
        wounded = any(item.kind in ("bleed", "hazard") for item in moment.state.agenda)
        show(self.play_on, not question and wounded)
        if question and question.dice:
            self._draw_dice(question, question.dice)
            if self._typing and not was_rolling:
                self.typed.focus()
        elif question and question.menu:
            self.intent.draw(moment)
        elif question:
            self._draw_choices(question)

    def _draw_dice(self, question: Question, text: str) -> None:
        thrown = dice(text)
        few = thrown.highest - thrown.lowest < MOST_FACE_BUTTONS
        for total, face in enumerate(self.faces, thrown.lowest):
            if few:
                face.description = str(total)
            show(face, few and total <= thrown.highest)
        self.typed.placeholder = f"{thrown.lowest} to {thrown.highest}"
        hint = f"Type the total of {die_name(text)} from real dice, or have it rolled."
        if question.scripted is not None:
            hint = f"The script has {question.scripted}: Next uses it. Or give any other roll."
        self.hint.value = escape(hint)

    def _draw_choices(self, question: Question) -> None:
        while len(self.choices.children) < len(question.choices):
            more = button("", self.act, partial(self._choose, len(self.choices.children)))
            self.choices.children += (more.add_class("rqnb-choice"),)
        for number, control in enumerate(self.choices.children):
            choice = question.choices[number] if number < len(question.choices) else None
            # A point that buys nothing over the one before is not worth a button.
            show(control, choice and (choice.helps or not number))
            if choice:
                control.description = choice.text
