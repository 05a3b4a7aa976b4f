"""The tab for adding and editing combatants, and for asking how deadly the encounter is."""

from collections.abc import Callable, Generator
from dataclasses import replace
from functools import partial
from html import escape

import ipywidgets as W

from rqnb.files.nodes import Node
from rqnb.model.character import Character
from rqnb.model.dice import whole_number
from rqnb.model.errors import at
from rqnb.model.roster import stem_of
from rqnb.play.fight import Fight, node_of
from rqnb.play.gm_changes import answers_to_come, changes_by_hand, state_to_come
from rqnb.studies.comparisons import Sweep
from rqnb.studies.encounters import encounter_at, numbers_to_try
from rqnb.studies.results import Simulation
from rqnb.studies.setups import Setup
from rqnb.studies.studies import counted
from rqnb.widgets.base.controls import Once, Select, button, column, html, row, show, text_box, told
from rqnb.widgets.base.frame import Act
from rqnb.widgets.base.layout import Fold, line
from rqnb.widgets.base.study_view import StudyView
from rqnb.widgets.fight.gm_desk import ANSWERED_BY
from rqnb.widgets.roster.pasting import PasteDesk, added
from rqnb.widgets.roster.sheet_form import SheetForm

WITHIN, WITHIN_AT_EACH = 4, 8

MIXED = ("each differently", None)


class DeadlyDesk(W.VBox):  # type: ignore[misc]
    def __init__(self, fight: Fight, act: Act, watch: Callable[[Fight], None]) -> None:
        self.fight, act = fight, act.apart()
        self.view, self.whom = StudyView(act, watch), Select("of")
        self._about: object = None
        deadly = button("How deadly is this?", act, partial(self.view.start, self._deadly))
        fair = button("How many make it a fair fight?", act, partial(self.view.start, self._fair))
        super().__init__([row(deadly, fair, self.whom, self.view.running), act.message, self.view])

    def _encounter(self) -> Setup:
        return encounter_at(node_of(self.fight), self.fight.rules)

    def _deadly(self) -> Simulation:
        how = counted({"within": WITHIN, "seed": self.fight.seed})
        return Simulation([self._encounter()], *how)

    def _fair(self) -> Generator[None, None, Sweep]:
        base, whom, seed = self._encounter(), self.whom.value, self.fight.seed
        numbers = yield from numbers_to_try(base, whom, seed)
        how = counted({"within": WITHIN_AT_EACH, "seed": seed})
        return Sweep(base, f"{whom}.count", numbers, *how)

    def draw(self, node: Node) -> None:
        cast = [who for who in node.state.combatants.values() if who.status != "removed"]
        changes = [change for _, change in changes_by_hand(node)]
        if (about := (node.game.rules, [who.sheet for who in cast], changes)) != self._about:
            # Figures for another roster, or another set-up, would mislead.
            self._about = about
            self.view.clear()
            kinds = dict.fromkeys(stem_of(who.name) for who in reversed(cast))
            self.whom.fill([(kind, kind) for kind in kinds], next(iter(kinds), None))
        show(self, node.has_begun and not node.game.missing_rule)
        self.view.draw()


class RollCall(W.VBox):  # type: ignore[misc]
    def __init__(self, fight: Fight, act: Act) -> None:
        self.fight, self.act = fight, act.apart()
        self._sides: list[list[str]] = []
        self._lines = column("rqnb-sides")
        super().__init__([self._lines, self.act.message])

    def _hand_over(self, number: int) -> None:
        if answers := self._lines.children[number].children[1].value:
            node = node_of(self.fight)
            side = node.state.combatants[self._sides[number][0]].side
            self.fight.answered_by(side, answers)

    def draw(self, node: Node) -> None:
        sides: dict[str, list[str]] = {}
        for who in node.state.combatants.values():
            sides.setdefault(who.side, []).append(who.id)
        self._sides = list(sides.values())
        for number in range(len(self._lines.children), len(sides)):
            handing = partial(self.act, partial(self._hand_over, number))
            parts = html(flex="1 1 0"), Select("All answered by", handing)
            self._lines.children += (W.HBox(parts),)
        for number, one in enumerate(self._lines.children):
            show(one, number < len(sides))
        for one, (side, ids) in zip(self._lines.children, sides.items(), strict=False):
            names, answers = (
                ", ".join(map(node.state.label, ids)),
                {*map(node.answers_for, ids)},
            )
            one.children[0].value = f"<b>{escape(side)}</b>: {escape(names)}"
            mixed = len(answers) > 1
            one.children[1].fill([MIXED] * mixed + ANSWERED_BY, None if mixed else answers.pop())


class RosterTab(W.VBox):  # type: ignore[misc]
    def __init__(self, fight: Fight, act: Act, watch: Callable[[Fight], None]) -> None:
        self.fight, act = fight, act.apart()
        self._loaded: Character | None = None
        """What the form was filled from. If the fight has another now, the form is stale."""
        self.present, self.paste = RollCall(fight, act), PasteDesk(fight, act)
        self.deadly = DeadlyDesk(fight, act, watch)
        self.who = Select("Combatant", lambda: act(self._load))
        self.form = SheetForm(fight, act)
        self.copies = text_box("How many", "1", "120px")
        self.add = Once("Add", act, self._add, style="primary")
        self.apply = Once("Apply changes", act, self._apply, style="primary")
        self.remove = Once("Remove", act, self._remove)
        self.pasting = Fold("Paste stat blocks or a spreadsheet", act, self.paste)
        buttons = line("", self.apply, self.remove, self.copies, self.add)
        self.by_hand = W.VBox([line("Sheet", self.who), self.form, buttons])
        super().__init__([self.present, self.deadly, self.pasting, self.by_hand, act.message])

    def edit(self, id: str) -> None:
        self.pasting.unfold(self.pasting.is_open and not self.paste.is_reviewing)
        self._offer(node_of(self.fight), id)
        self._load()

    def _offer(self, node: Node, chosen: str | None) -> None:
        state = state_to_come(node)
        cast = [(state.label(id), id) for id in state.combatants]
        self.who.fill([("someone new", None), *cast], chosen)

    def _load(self) -> None:
        self._loaded = self._sheet_in(node_of(self.fight))
        self.form.fill(self._loaded)

    def _sheet_in(self, node: Node) -> Character | None:
        state = state_to_come(node)
        who = state.combatants.get(self.who.value)
        return replace(who.sheet, answers=answers_to_come(node, state)[who.id]) if who else None

    def _add(self) -> str:
        with at("How many"):
            copies = whole_number(told(self.copies) or 1)
        table = self.form.table() | {"id": None, "script": None}
        if self._loaded and table["side"] != self._loaded.side:
            table["answers"] = self.form.answers_of_side() or table["answers"]
        said = added(self.fight, [table], copies)
        self.copies.value = ""
        self._load()
        return said

    def _apply(self) -> str:
        self.fight.edit(self.who.value, self.form.table())
        self._load()
        waits = node_of(self.fight).step.waiting
        return "It waits until the action under way is settled." if waits else "Changed."

    def _remove(self) -> str:
        said = f"Removed {self.who.label}."
        self.fight.remove(self.who.value)
        self.who.fill([("someone new", None)])
        self._load()
        return said

    def draw(self, node: Node) -> None:
        self.present.draw(node)
        self.deadly.draw(node)
        self._offer(node, self.who.value)
        if self._sheet_in(node) != self._loaded:
            self._load()
        show(self.apply, self.who.value)
        show(self.remove, self.who.value)
        self.add.set(description="Add copies" if self.who.value else "Add")
        self.form.draw()
        self.paste.draw(node)
        # Two sheets at once would leave it unclear which is being added.
        is_reviewing = self.paste.is_reviewing and self.pasting.is_open
        for part in (self.present, self.by_hand):
            show(part, not is_reviewing)
        (self.add_class if is_reviewing else self.remove_class)("rqnb-reviewing")
