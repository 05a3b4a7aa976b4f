"""Getting combatants in: an editor, and a place to paste stat blocks or a spreadsheet."""

from dataclasses import replace
from html import escape

import ipywidgets as W

from rqnb.files.characters import character_table, read_character
from rqnb.files.rosters import Reading, read_roster
from rqnb.files.scenario import scenario_in
from rqnb.model.character import Character
from rqnb.model.dice import whole_number
from rqnb.model.errors import InputError, at
from rqnb.model.history import Moment
from rqnb.model.state import Combatant
from rqnb.play.fight import Fight, moment_of
from rqnb.rules.rq3.figures import muster
from rqnb.widgets.controls import Act, Once, Select, button, html, row, show, text_box, told
from rqnb.widgets.gm_desk import ANSWERED_BY
from rqnb.widgets.sheet_form import SheetForm
from rqnb.widgets.transfer import uploaded


def _roll_call(moment: Moment) -> str:
    sides: dict[str, list[str]] = {}
    for who in moment.state.combatants.values():
        sides.setdefault(who.side, []).append(who.name)
    return "; ".join(
        f"<b>{escape(side)}</b>: {escape(', '.join(names))}" for side, names in sides.items()
    )


class RosterDesk(W.VBox):  # type: ignore[misc]
    def __init__(self, fight: Fight, act: Act) -> None:
        self.fight = fight
        self._loaded: Character | None = None
        """What the form was filled from. If the fight has another now, the form is stale."""
        self.who = Select("Combatant", lambda: act(self._load))
        roll = button(
            "Roll them", act, lambda: self.form.roll_scores(), "Roll this creature's dice"
        )
        self.form = SheetForm(lambda: act(lambda: None), roll)
        self.form.fill(None, "players")
        self.copies = text_box("How many", "1", "120px")
        self.add = Once("Add", act, self._add, style="primary")
        self.apply = Once("Apply changes", act, self._apply, style="primary")
        self.remove = Once("Remove", act, self._remove)
        self.figures, self.present = html("rqnb-hint"), html()
        buttons = row(self.who, self.apply, self.remove, self.copies, self.add)
        super().__init__([self.present, buttons, self.form, self.figures])

    def _load(self) -> None:
        self._loaded = self._sheet_in(moment_of(self.fight))
        self.form.fill(self._loaded, self.form.boxes["side"].value)

    def _sheet_in(self, moment: Moment) -> Character | None:
        who = moment.state.combatants.get(self.who.value)
        return replace(who.sheet, answers=moment.answers_for(who.id)) if who else None

    def _add(self) -> None:
        table = self.form.table() | {"id": None, "script": None}
        self.fight.add(table, whole_number(told(self.copies) or 1))
        self.copies.value = ""

    def _apply(self) -> str:
        self.fight.edit(self.who.value, self.form.table())
        self._load()
        return "" if moment_of(self.fight).step.waiting else "Changed."

    def _remove(self) -> None:
        self.fight.remove(self.who.value)
        self.who.fill([("someone new", None)])
        self._load()

    def draw(self, moment: Moment) -> None:
        state = moment.state
        self.present.value = _roll_call(moment)
        self.who.fill([("someone new", None), *((state.label(id), id) for id in state.combatants)])
        if self._sheet_in(moment) != self._loaded:
            self._load()
        show(self.apply, self.who.value)
        show(self.remove, self.who.value)
        self.add.set(description="Add copies" if self.who.value else "Add")
        who: Combatant | None = None
        try:
            rules = self.fight.rules
            who = muster(rules, read_character(self.form.table(), rules.__known__), "", 0)
            points = ", ".join(f"{place} {hp}" for place, hp in who.location_hp.items())
            text = f"Melee SR {who.melee_sr}; {points}. Type over a grey figure to override it."
        except InputError as error:
            text = f"Not ready yet: {error}"
        self.figures.value = escape(text)
        self.form.draw(who)


class PasteDesk(W.VBox):  # type: ignore[misc]
    def __init__(self, fight: Fight, act: Act) -> None:
        self.fight = fight
        self._reading: Reading | None = None
        self._file: tuple[str, bytes] | None = None
        self.text = W.Textarea(
            description="Paste",
            placeholder="Stat blocks, one or several, or cells copied from a spreadsheet",
            continuous_update=False,
            rows=5,
            layout={"width": "98%"},
        )
        self.text.observe(lambda _: act(self._paste) if self._reading else None, "value")
        self.side = text_box("Side", "foes", "150px")
        self.answers = Select("Answered by")
        self.answers.fill([("as the text says", None), *ANSWERED_BY])
        self.copies = text_box("How many of each", "1", "165px")
        self.upload = W.FileUpload(
            description="Upload a file", accept=".csv,.tsv,.txt,.md,.toml", layout={"width": "auto"}
        )
        self.upload.observe(lambda change: act(self._upload) if change.new else None, "value")
        self.accept = Once("Add these", act, self._accept, style="primary")
        self.found, self.present = html("rqnb-reading"), html()
        reading = row(
            button("Read it", act, self._paste),
            self.upload,
            html("rqnb-hint", "up to 1 MB; a saved character too"),
        )
        self.accepting = row(self.accept, self.side, self.answers, self.copies)
        super().__init__([self.present, self.text, reading, self.accepting, self.found])

    def _paste(self) -> None:
        self._read(None)

    def _upload(self) -> None:
        self._read(uploaded(self.upload) or ("", b""))

    def _read(self, upload: tuple[str, bytes] | None) -> None:
        self._reading, self._file = None, upload
        file = upload or ("the pasted text", self.text.value.encode())
        with at(file[0]):
            if file[0].lower().endswith(".toml"):
                # A saved character, or a whole scenario's cast, joins as it is but for its side.
                side = {"side": self.side.value.strip()} if told(self.side) else {}
                cast = scenario_in(file[1], file[0], self.fight.rules.__known__).characters
                sheets = (
                    read_character(
                        character_table(one) | side | {"script": None}, self.fight.rules.__known__
                    )
                    for one in cast
                )
                self._reading = Reading(tuple(sheets), (), ())
            else:
                self._reading = read_roster(file[1], told(self.side))

    def _accept(self) -> None:
        # The side, or the text, may have been changed since it was read.
        self._read(self._file)
        assert self._reading
        changes = {"answers": self.answers.value} if self.answers.value else {}
        sheets = [replace(sheet, **changes) for sheet in self._reading.characters]
        self.fight.add(sheets, whole_number(told(self.copies) or 1))
        self._reading = None
        self.text.value = self.copies.value = self.side.value = ""

    def draw(self, moment: Moment) -> None:
        self.present.value = _roll_call(moment)
        show(self.accepting, self._reading)
        self.found.value = f"<div>{escape(repr(self._reading))}</div>" if self._reading else ""
