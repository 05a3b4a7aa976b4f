"""What a paste was read as: the doubts, and each one's text beside a sheet that can be mended."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from html import escape
from itertools import groupby
from typing import Any

import ipywidgets as W

from rqnb.files.characters import read_character
from rqnb.model.character import Character
from rqnb.model.errors import InputError, at
from rqnb.play.fight import Fight
from rqnb.rosters import Passage, Reading, doubts
from rqnb.widgets.controls import Select, column, html, row, show
from rqnb.widgets.frame import Act, failure
from rqnb.widgets.sheet_form import SheetForm

MOST_SHOWN = 20_000
"""Characters of one combatant's text."""


def _marked(passage: Passage) -> str:
    parts, room = [], MOST_SHOWN
    for text, is_read in passage:
        shown = escape(text[:room])
        parts.append(f"<mark>{shown}</mark>" if is_read else shown)
        if (room := room - len(text)) <= 0:
            break
    # JupyterLab typesets what stands between dollar signs, but not inside <pre>.
    return f"<pre>{''.join(parts).rstrip().replace('</mark> <mark>', ' ')}</pre>"


def _items(notes: Sequence[str]) -> str:
    return f"<ul>{''.join(f'<li><code>{escape(note)}</code></li>' for note in notes)}</ul>"


def _folded(title: str, notes: Sequence[str]) -> str:
    summary = f"<summary>{title} ({len(notes):,})</summary>"
    return f"<details>{summary}{_items(notes)}</details>" * bool(notes)


def _alike(reading: Reading) -> list[list[Character]]:
    """Those who came from one block or row, as "3 Broos" do, are mended together."""
    if not reading.passages:
        return [[one] for one in reading.characters]
    pairs = zip(reading.characters, reading.passages, strict=True)
    return [[one for one, _ in run] for _, run in groupby(pairs, key=lambda pair: id(pair[1]))]


class Review(W.VBox):  # type: ignore[misc]
    def __init__(self, fight: Fight, act: Act, reading: Reading) -> None:
        self.fight = fight
        self.doubts, self.notes = html("rqnb-reading"), html("rqnb-notes")
        self.who, self.text = Select("Look at", lambda: act(self._turn)), html("rqnb-passage")
        self.form = SheetForm(fight, act, is_new=True)
        show(self.form.answers, False)
        source = column("rqnb-source", row(self.who), self.text, self.notes)
        beside = W.HBox([source, self.form], _dom_classes=("rqnb-beside",))
        super().__init__([self.doubts, beside], _dom_classes=("rqnb-review",))
        self.take_up(reading)

    def take_up(self, reading: Reading) -> None:
        """Start afresh, with nothing mended."""
        self._reading, self._groups = reading, _alike(reading)
        self._as_read = list(self._groups)
        self._load(0)

    def change_sides(self, reading: Reading) -> None:
        """The same text, read for another side. What was mended stays so."""
        groups, box = _alike(reading), self.form.boxes["side"]
        old_side, new_side = self._as_read[self._at][0].side, groups[self._at][0].side
        for number, (old, new) in enumerate(zip(self._as_read, groups, strict=True)):
            if self._groups[number] is old:
                self._groups[number] = new
            elif self._groups[number][0].side == old[0].side:
                self._groups[number] = [
                    replace(one, side=new[0].side) for one in self._groups[number]
                ]
        self._reading, self._as_read = reading, groups
        # The form is not filled afresh, since what is typed there may not be ready.
        if box.value == old_side:
            box.value = self._loaded["side"] = new_side

    def _load(self, number: int) -> None:
        self._at, group = number, self._groups[number]
        self.form.fill(group[0])
        self._loaded = self._table()
        self._offer(self._groups)
        self.seat = sum(map(len, self._groups[:number]))
        passages = self._reading.passages
        self.text.value = _marked(passages[self.seat]) if passages else ""

    def _offer(self, groups: Sequence[Sequence[Character]]) -> None:
        labels = [group[0].name + f" to {len(group)}" * (len(group) > 1) for group in groups]
        self.who.fill([(label, n) for n, label in enumerate(labels)], self._at)

    def _table(self) -> dict[str, Any]:
        """Who answers is the desk's to say, for all of them at once."""
        return self.form.table() | {"answers": self._groups[self._at][0].answers}

    def _mended(self) -> list[Character]:
        group = self._groups[self._at]
        with at(group[0].name):
            if (table := self._table()) == self._loaded:
                return group
            sheet = read_character(table, self.fight.rules.__known__)
        if len(group) == 1:
            return [sheet]
        stem = sheet.name.removesuffix(" 1")
        return [replace(sheet, name=f"{stem} {n}", id=one.id) for n, one in enumerate(group, 1)]

    def _keep(self) -> None:
        self._groups[self._at] = self._mended()

    def _turn(self) -> None:
        """A sheet that is not ready stays in view, with the reason."""
        try:
            self._keep()
        except InputError:
            self.who.fill(self.who.options, self._at)
            raise
        self._load(self.who.value)

    def _with_mended(self) -> list[list[Character]]:
        return [self._mended() if n == self._at else one for n, one in enumerate(self._groups)]

    def sheets(self) -> list[Character]:
        return [sheet for group in self._with_mended() for sheet in group]

    def _standing_doubts(self) -> list[str]:
        """A sheet that has been mended is checked again."""
        standing = list(self._reading.doubts)
        with suppress(InputError):
            for (was, *alike), (now, *_) in zip(self._as_read, self._with_mended(), strict=True):
                name = was.name.removesuffix(" 1") if alike else was.name
                if now is not was:
                    old, new = (
                        [f"{name}: {said}" for said in doubts(one, False)] for one in (was, now)
                    )
                    standing = [said for said in standing if said in new or said not in old]
                    standing += [said for said in new if said not in old]
        return standing

    def draw(self) -> None:
        reading, count = self._reading, len(self._reading.characters)
        standing = self._standing_doubts()
        wrong = ""
        try:
            self._offer(self._with_mended())
        except InputError as error:
            wrong = failure(error)
        verdict = "Check:" if standing or wrong else "Nothing is in doubt."
        head = f"<p><b>Read {count} combatant{'s' * (count != 1)}.</b> {verdict}</p>"
        doubtful = ' class="rqnb-doubts"' * bool(standing)
        self.doubts.value = f"<div{doubtful}>{head}{_items(standing)}</div>{wrong}"
        routine = reading.guesses[len(reading.doubts) :]
        self.notes.value = _folded("Routine notes", routine) + _folded("Skipped", reading.skipped)
        show(self.who, count > 1)
        self.form.draw()
