"""Luck that play has gone past, and that can still be spent."""

from collections.abc import Callable

import ipywidgets as W

from rqnb.files.nodes import Node
from rqnb.model.dice import whole_number
from rqnb.model.errors import InputError, listed
from rqnb.play.fight import Fight, history_of, node_of
from rqnb.play.late_luck import luck_on_offer, pass_over_luck
from rqnb.play.playing import Play
from rqnb.widgets.controls import Buttons, checkbox, show
from rqnb.widgets.frame import Act

Correct = Callable[[int, object], None]


class LuckForm(W.VBox):  # type: ignore[misc]
    """`stop` is to be placed beside the entry."""

    def __init__(self, fight: Fight, act: Act) -> None:
        self.fight = fight
        self.stop = checkbox("stop for luck")
        self.stop.tooltip = "Wait for luck to be spent or not, before the rest of a blow is known"
        self.offers = Buttons(act, lambda chosen: self.take(*chosen), "rqnb-luck")
        super().__init__([self.offers])

    def correct(self, number: int, value: object) -> None:
        """Change an earlier answer. Luck that this brings up is passed over, like any other."""

        def change(play: Play) -> None:
            play.correct(number, value, {})
            if not self.stop.value:
                pass_over_luck(play)

        history_of(self.fight).play(change)

    def take(self, number: int, points: object) -> None:
        def change(play: Play) -> None:
            play.correct(number, points, {})
            # The offer said what would change, and the log says the rest.
            play.correction = None
            if not self.stop.value:
                pass_over_luck(play)

        history_of(self.fight).play(change)

    def take_typed(self, words: str) -> None:
        """From "", "2", "Harst" or "Harst 2"."""
        node = node_of(self.fight)
        state, offers = node.state, luck_on_offer(node)
        name, _, points = words.rpartition(" ")
        is_name = words.casefold() in (state.label(id).casefold() for id in state.combatants)
        if is_name or not points.isdecimal():
            name, points = words, "1"
        if name:
            offers = [one for one in offers if one.prompt.owner == state.find(name).id]
        names = list(dict.fromkeys(state.label(str(one.prompt.owner)) for one in offers))
        if not offers:
            raise InputError(f"no luck is on offer{f' to {name}' * bool(name)} just now.")
        if len(names) > 1:
            raise InputError(f"say whose: {listed((f'luck {n} {points}' for n in names), 'or')}.")
        self.take(offers[0].number, whole_number(points))

    def draw(self, node: Node) -> None:
        state, rules = node.state, self.fight.rules
        self.offers.fill(
            [
                (f"Luck for {state.label(str(asked.owner))}, {one.text}", (number, one.value))
                for number, asked in reversed(luck_on_offer(node))
                for one in asked.choices[1:]
                if one.helps
            ]
        )
        lucky = (who for who in state.combatants.values() if who.luck)
        is_asked = any(node.answers_for(who.id) != "kit" for who in lucky)
        show(self.stop, is_asked and rules.luck and not rules.clock_only)
