"""The game master's controls. Each is one call of `Fight.gm`, so each can be undone."""

from collections.abc import Callable
from typing import Any

import ipywidgets as W

from rqnb.model.catalogue import catalogue
from rqnb.model.errors import InputError
from rqnb.model.history import Moment
from rqnb.play.fight import Fight
from rqnb.widgets.controls import (
    Act,
    Once,
    Select,
    checkbox,
    html,
    on_enter,
    row,
    show,
    text_box,
    told,
)

ANSWERED_BY = [("a player", "player"), ("a player; the kit rolls", "kit rolls"), ("the kit", "kit")]


class GmDesk(W.VBox):  # type: ignore[misc]
    def __init__(self, fight: Fight, act: Act) -> None:
        self.fight, self.act = fight, act
        self.who = Select("For", lambda: act(lambda: None))
        self.penalty = text_box("Penalty", "SR", "110px")
        self.location = Select("Location")
        self.amount = text_box("Points", "3 or 1D6", "130px")
        self.hazard = W.Combobox(
            description="Recurring",
            options=list(catalogue("hazards")),
            placeholder="drowning, fire…",
        )
        self.hazard.layout.width = "220px"
        self.hazard_dice = text_box("damage", "1D6", "120px")
        self.hazard_location = Select("to")
        self.breath = checkbox("holds breath first")
        self.running = Select("Running")
        self.note = text_box("Note", "for the log", "330px")
        self.end = self._button("End it", lambda: dict([self.running.value]))
        on_enter(self.penalty, lambda: act(self._add_penalty))
        on_enter(self.note, lambda: act(self._note))
        self.answers = Select("Answered by", lambda: act(self._hand_over))
        self.quick = [
            self.who,
            self.penalty,
            Once("Add penalty", act, self._add_penalty, "Delay his next action by so many"),
            self._button("Change intent", lambda: {"ask": True}, "Ask him for a new intent now"),
            self.answers,
        ]
        super().__init__(
            [
                row(*self.quick),
                row(
                    self.location,
                    self.amount,
                    self._button(
                        "Damage", lambda: self._at(damage=self._filled(self.amount)), "Past armour"
                    ),
                    self._button("Heal", lambda: self._at(heal=self._filled(self.amount))),
                    self._button("Start bleeding", lambda: self._at(bleed=True)),
                    self._button("Stop bleeding", lambda: self._at(bleed=False)),
                ),
                row(
                    self.hazard,
                    self.hazard_dice,
                    self.hazard_location,
                    self.breath,
                    Once("Start", act, self._start),
                    self.running,
                    self.end,
                ),
                row(
                    self._button(
                        "Goes first", lambda: {"first": True}, "He wins the tie for his next action"
                    ),
                    self._button("Remove", lambda: {"remove": True}, "Take him out of the fight"),
                    self._button("Bring back", lambda: {"bring_back": True}, "Also for a chase"),
                    self.note,
                    Once("Add note", act, self._note),
                    Once("Stop the fight", act, lambda: self._change({"stop": True}, anyone=True)),
                ),
                html("rqnb-hint", "Every change goes into the history, and Undo takes it back."),
            ]
        )

    def _button(self, text: str, change: Callable[[], dict[str, Any]], tip: str = "") -> Once:
        return Once(text, self.act, lambda: self._change(change()), tip)

    def _change(self, change: dict[str, Any], anyone: bool = False) -> None:
        self.fight.gm(None if anyone else self.who.value, **change)

    def _hand_over(self) -> None:
        self.fight.answered_by(self.who.value, self.answers.value)

    def _filled(self, box: W.Text) -> str:
        if not box.value.strip():
            raise InputError(f"fill in the box marked {box.description} first.")
        return str(box.value)

    def _add_penalty(self) -> None:
        self._change({"penalty": self._filled(self.penalty)})
        self.penalty.value = ""

    def _at(self, **change: Any) -> dict[str, Any]:
        return {"location": self.location.value, **change}

    def _start(self) -> None:
        how = {"damage": told(self.hazard_dice), "hold_breath": self.breath.value}
        self._change(
            {"start": self._filled(self.hazard), "location": self.hazard_location.value, **how}
        )
        # Nothing of this one is left to creep into the next.
        self.hazard.value = self.hazard_dice.value = ""
        self.breath.value, self.hazard_location.index = False, 0

    def _note(self) -> None:
        self._change({"note": self._filled(self.note)}, anyone=True)
        self.note.value = ""

    def draw(self, moment: Moment) -> None:
        state = moment.state
        self.who.fill([(state.label(id), id) for id in state.combatants])
        who = state.combatants[self.who.value]
        self.location.fill([("none", None), *((name, name) for name in reversed(who.location_hp))])
        whole = [("total hit points", None), *((name, name) for name in reversed(who.location_hp))]
        self.hazard_location.fill(whole)
        self.answers.fill(ANSWERED_BY, moment.answers_for(who.id))
        hazards = [item.details["name"] for item in state.pending("hazard", who)]
        running = [(name, ("end", name)) for name in hazards]
        running += [(name, ("clear", name)) for name in who.effects]
        self.running.fill(running)
        show(self.running, running)
        show(self.end, running)
