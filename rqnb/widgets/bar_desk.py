"""One bar of the timeline: its sum, and its dice, each of which can be changed."""

from functools import partial

from rqnb.charts.timeline.rows import Bar, Row, rows_of
from rqnb.files.nodes import Node
from rqnb.model.dice import die_name
from rqnb.model.errors import InputError
from rqnb.play.answers import Answered
from rqnb.play.fight import Fight, node_of
from rqnb.play.looking_back import rolls_of
from rqnb.widgets.browser import Entry
from rqnb.widgets.controls import Once, row, show
from rqnb.widgets.frame import Act
from rqnb.widgets.layout import Drawer
from rqnb.widgets.luck_form import Correct


def _caption(roll: Answered, node: Node, actor: str) -> str:
    prompt = roll.question
    if not prompt.dice:
        words = "luck" if prompt.purpose == "luck" else "came to"
    else:
        words = f"{prompt.purpose.replace('_', ' ')} {die_name(prompt.dice)}"
    owner = str(prompt.owner)
    return words if owner == actor else f"{node.state.label(owner)}'s {words}"


class BarDesk(Drawer):
    def __init__(self, fight: Fight, act: Act, correct: Correct) -> None:
        self.fight, self.act, self._correct = fight, act.apart(), correct
        self._seen: tuple[Node, Row, Bar] | None = None
        self._rolls: list[Answered] = []
        self.dice = row()
        self.rolled = row(self.dice, Once("Change it", self.act, self._change, style="primary"))
        super().__init__(act, self.rolled, self.act.message)

    @property
    def owner(self) -> str | None:
        return self._seen[1].id if self._seen and self.is_open else None

    def _bars(self, id: str, action: str, since: int) -> list[tuple[Row, Bar]]:
        rows = (
            one for one in rows_of(node_of(self.fight), self.fight.rules, since) if one.id == id
        )
        return [(one, bar) for one in rows for bar in one.bars if bar.action == action]

    def look_at(self, id: str, action: str, due: int, outcome: str) -> None:
        for line, bar in self._bars(id, action, due):
            if (bar.due, bar.outcome) == (due, outcome):
                self._take_up(line, bar)
                self.pull(f"{line.name}: {bar}")

    def _take_up(self, line: Row, bar: Bar) -> None:
        node = node_of(self.fight)
        self._seen = node, line, bar
        self._rolls = rolls_of(node, line.id, bar.action, bar.terms)
        while len(self.dice.children) < len(self._rolls):
            entered = partial(self.act, self._change)
            self.dice.children += (Entry("", entered, "auto").add_class("rqnb-die"),)
        for number, box in enumerate(self.dice.children):
            show(box, number < len(self._rolls))
        for box, roll in zip(self.dice.children, self._rolls, strict=False):
            box.description, box.value = _caption(roll, node, line.id), str(roll.value)
        show(self.rolled, self._rolls)

    def _change(self) -> None:
        assert self._seen
        boxes = zip(self.dice.children, self._rolls, strict=False)
        changed = [(roll, box.value) for box, roll in boxes if box.value.strip() != str(roll.value)]
        if len(changed) != 1:
            raise InputError("change one of these at a time: each can decide which others follow.")
        self._correct(changed[0][0].number, changed[0][1])
        # The same action may now fall at another time.
        _, line, old = self._seen
        start = old.terms[0].value
        bars = self._bars(line.id, old.action, start)
        if alike := [one for one in bars if one[1].terms[0].value == start]:
            line, bar = min(alike, key=lambda one: abs(one[1].due - old.due))
            self._take_up(line, bar)
            self.retitle(f"{line.name}: {bar}")
        else:
            for box in self.dice.children:
                box.value = ""

    def draw(self, node: Node) -> None:
        if self._seen and self._seen[0] is not node:
            self._seen = None
            self.shut()
