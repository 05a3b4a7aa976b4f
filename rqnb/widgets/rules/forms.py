"""The forms that choose rules: a tick box for each house rule, and a field for each option."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from html import escape
from typing import Any

import ipywidgets as W
from IPython.core.getipython import get_ipython

from rqnb.engine.rule import Option
from rqnb.model.errors import at, listed
from rqnb.play.text.options import GROUPS, option_words, value_words
from rqnb.rules.rq3.game import HouseRule
from rqnb.rules.shelf import SHELF, from_shelf, is_on_shelf, name_of, source_of, summary_of
from rqnb.rules.stacking import OWN_CATALOGUE, House, is_house_rule, parts_of
from rqnb.rules.systems import SYSTEMS, Rules
from rqnb.widgets.base.controls import Select, checkbox, close_all, html, show, text_box
from rqnb.widgets.base.frame import Act
from rqnb.widgets.base.layout import Fold


def _field(name: str, option: Option[Any]) -> W.Widget:
    if not (isinstance(option.default, bool) or option.among):
        return text_box(option_words(name), option.allowed, "auto")
    field = Select(option_words(name))
    field.fill([(value_words(value), value) for value in option.among or (True, False)])
    return field


class OptionLines(W.VBox):  # type: ignore[misc]
    def __init__(self, declared: Mapping[str, Option[Any]]) -> None:
        self._declared = declared
        self._fields = {name: _field(name, option) for name, option in declared.items()}
        super().__init__([self._line(name, option) for name, option in declared.items()])
        self.fill({})

    def _line(self, name: str, option: Option[Any]) -> W.HBox:
        help = html("rqnb-hint", escape(f"{option.help} Usually {value_words(option.default)}."))
        return W.HBox([self._fields[name], help], _dom_classes=("rqnb-option",))

    def fill(self, values: Mapping[str, Any]) -> None:
        for name, field in self._fields.items():
            value = values.get(name, self._declared[name].default)
            field.value = value if isinstance(field, Select) else str(value)

    def copy_from(self, other: "OptionLines") -> None:
        """What was changed there, for each option that is still the same."""
        for name, option in self._declared.items():
            if other._declared.get(name) == option:
                self._fields[name].value = other._fields[name].value

    def changed(self) -> dict[str, Any]:
        """The options that are not at their defaults."""
        values = {}
        for name, field in self._fields.items():
            with at(field.description):
                values[name] = self._declared[name].accept(field.value)
        return {name: one for name, one in values.items() if one != self._declared[name].default}


class OptionsForm(W.VBox):  # type: ignore[misc]
    """Those of the rule set under any house rules."""

    def __init__(self, act: Act) -> None:
        super().__init__(_dom_classes=("rqnb-options",))
        self.act = act
        self._declared: dict[str, Option[Any]] = {}
        self._groups: list[OptionLines] = []

    def fill(self, rules: Rules) -> None:
        # A house rule may have given an option another default.
        declared = {name: rules.declared[name] for name in parts_of(type(rules))[0].declared}
        if declared != self._declared:
            self._build(declared, SYSTEMS[rules.system].declared)
        for group in self._groups:
            group.fill(vars(rules))

    def changed(self) -> dict[str, Any]:
        return {name: value for group in self._groups for name, value in group.changed().items()}

    def _build(self, declared: dict[str, Option[Any]], printed: Mapping[str, object]) -> None:
        self.children: Sequence[W.Widget]
        old, self._declared = self.children, declared
        titled = {
            "Your own options": [name for name in declared if name not in printed],
            **{title: [one for one in names if one in printed] for title, names in GROUPS.items()},
        }
        groups = {
            title: OptionLines({name: declared[name] for name in names})
            for title, names in titled.items()
            if names
        }
        self._groups = list(groups.values())
        self.children = [Fold(title, self.act, lines) for title, lines in groups.items()]
        for fold in old:
            close_all(fold)


def _defined_in_cells(kind: type[HouseRule] = HouseRule) -> Iterator[type[HouseRule]]:
    """Not one whose cell has since been run again, or whose name has been deleted."""
    for one in filter(is_house_rule, kind.__subclasses__()):
        module = sys.modules.get(one.__module__)
        if not one.__module__.startswith("rqnb.") and getattr(module, one.__name__, None) is one:
            yield one
        yield from _defined_in_cells(one)


def ticked_in(rules: Rules) -> House:
    return tuple(one for one in parts_of(type(rules))[1] if one.__name__ != OWN_CATALOGUE)


def _about(kind: type[HouseRule]) -> str:
    text = escape(summary_of(kind))
    if set(SYSTEMS) - set(kind.systems):
        text += f" <i>Only under {escape(listed(kind.systems, 'or'))} rules.</i>"
    if not is_on_shelf(kind):
        return f"{text} <i>Your own, in Python.</i>"
    copy = '<button class="jupyter-button rqnb-copy">Copy, to change it in a cell</button>'
    source = f"<pre>{escape(source_of(kind))}</pre>"
    return f"{text} <details><summary>source</summary>{copy}{source}</details>"


class _Tick(W.VBox):  # type: ignore[misc]
    def __init__(self, kind: type[HouseRule], changed: Callable[["_Tick"], None]) -> None:
        self.kind, self.box = kind, checkbox(name_of(kind))
        self.options: OptionLines | None = None
        self.box.observe(lambda _: changed(self), "value")
        parts = [self.box, html("rqnb-hint", _about(kind))]
        super().__init__([W.HBox(parts, _dom_classes=("rqnb-tick",))])

    def draw(self, base: type[Rules]) -> None:
        """Its options are made when it is first ticked, since most never are."""
        own = {name: one for name, one in self.kind.declared.items() if name not in base.declared}
        if self.box.value and own and not self.options:
            self.options = OptionLines(own).add_class("rqnb-ticked")
            self.children += (self.options,)
        if self.options:
            show(self.options, self.box.value)


class ShelfForm(W.VBox):  # type: ignore[misc]
    def __init__(self, changed: Callable[[], None]) -> None:
        super().__init__()
        self._changed, self._filling = changed, False
        self._ticks: dict[str, _Tick] = {}
        self._shell: Any = get_ipython()
        if self._shell:
            self._shell.events.register("post_run_cell", self._after_a_cell)

    def close(self) -> None:
        if self._shell:
            self._shell.events.unregister("post_run_cell", self._after_a_cell)
        self._shell = None
        super().close()

    def _after_a_cell(self, result: object) -> None:
        if set(_defined_in_cells()) - {tick.kind for tick in self._ticks.values()}:
            self._changed()

    def offer(self, rules: Rules) -> None:
        """A rule whose cell has been run again takes the place of the one in force."""
        base = parts_of(type(rules))[0]
        own = [one for one in ticked_in(rules) if not is_on_shelf(one)]
        kinds = {name_of(one): one for one in (*own, *_defined_in_cells())}
        kinds |= {name: from_shelf(name) for name in SHELF if name not in kinds}
        old, self._ticks = self._ticks, {}
        for name, kind in kinds.items():
            if name in old and old[name].kind is kind:
                self._ticks[name] = old.pop(name)
            else:
                self._ticks[name] = _Tick(kind, self._ticked)
                self._tick(name, name in old and old[name].box.value)
            self._ticks[name].draw(base)
            if name in old and (before := old[name].options) and (now := self._ticks[name].options):
                now.copy_from(before)
        self.children = list(self._ticks.values())
        for tick in old.values():
            close_all(tick)

    def fill(self, rules: Rules) -> None:
        self.offer(rules)
        base, house = parts_of(type(rules))
        for name, tick in self._ticks.items():
            self._tick(name, name in map(name_of, house))
            tick.draw(base)
            if tick.options:
                tick.options.fill(vars(rules))

    def _tick(self, name: str, ticked: bool) -> None:
        self._filling = True
        self._ticks[name].box.value = ticked
        self._filling = False

    def _ticked(self, tick: _Tick) -> None:
        if self._filling:
            return
        # A copy in a cell takes the place of the shelf's, and the other way about.
        for name, other in self._ticks.items():
            if tick.box.value and other is not tick and other.kind.__name__ == tick.kind.__name__:
                self._tick(name, False)
        self._changed()

    def chosen(self) -> House:
        return tuple(tick.kind for tick in self._ticks.values() if tick.box.value)

    def changed(self) -> dict[str, Any]:
        """The options of those ticked that are not at their defaults."""
        lines = (tick.options for tick in self._ticks.values() if tick.box.value and tick.options)
        return {name: value for each in lines for name, value in each.changed().items()}
