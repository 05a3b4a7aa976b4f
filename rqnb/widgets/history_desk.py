"""The history: change an earlier roll, jump to any moment, or go back to an old line."""

from rqnb.files.nodes import Node
from rqnb.model.errors import InputError
from rqnb.play.answers import answers_back
from rqnb.play.fight import Fight
from rqnb.play.looking_back import is_roll
from rqnb.widgets.browser import Entry
from rqnb.widgets.controls import Once, Select, button, html, row, show
from rqnb.widgets.frame import Act
from rqnb.widgets.layout import Drawer, Fold
from rqnb.widgets.luck_form import Correct

HINT = (
    "Later answers are kept where they still apply, and all is worked out again. "
    "For an attack you may type the whole blow, as in 41 17 6 2."
)


class HistoryDesk(Drawer):
    def __init__(self, fight: Fight, act: Act, correct: Correct) -> None:
        self.fight, self._replay = fight, correct
        changing, going = act.apart(), act.apart()
        self.rolls, self.nodes, self.lines = (
            Select(label).add_class("rqnb-wide") for label in ("Roll", "Moment", "Old line")
        )
        self.value = Entry("should be", lambda: changing(self._correct), "190px")
        self.correct = Once("Change it", changing, self._correct, style="primary")
        jump = button("Jump there", going, lambda: fight.jump(self.nodes.value))
        switch = Once("Go back to it", going, lambda: fight.switch(self.lines.value))
        self.branching = row(self.lines, switch)
        elsewhere = row(self.nodes, jump), self.branching, going.message
        super().__init__(
            act,
            *(self.rolls, row(self.value, self.correct), changing.message),
            html("rqnb-hint", HINT),
            Fold("Go to another moment", act, *elsewhere),
        )

    def _correct(self) -> None:
        if not self.value.value.strip():
            raise InputError("type what the roll should be.")
        self._replay(self.rolls.value, self.value.value)
        self.value.value = ""

    def draw(self, node: Node) -> None:
        end = node.line_end()
        line = list(answers_back(end))
        past = [one for one in answers_back(node) if is_roll(one.question)]
        self.rolls.fill([(repr(one), one.number) for one in past])
        self.correct.set(disabled=not past)
        self.nodes.fill([("the latest", end.answered + 1), *((repr(a), a.number) for a in line)])
        self.lines.fill([(text, number) for number, text in enumerate(self.fight.branches)])
        show(self.branching, self.lines.options)
