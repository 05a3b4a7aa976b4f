"""A form made from the options that a rule set declares."""

from collections.abc import Sequence
from html import escape

import ipywidgets as W

from rqnb.rules.systems import SYSTEMS, Rules
from rqnb.widgets.controls import Select, close_all, html, row, text_box


class OptionsForm(W.VBox):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.add_class("rqnb-options")
        self.kind: type[Rules] | None = None
        self.fields: dict[str, W.Widget] = {}

    def fill(self, rules: Rules) -> None:
        if type(rules) is not self.kind:
            self._build(type(rules))
        for name, field in self.fields.items():
            value = getattr(rules, name)
            field.value = value if isinstance(field, Select) else str(value)

    def rules(self) -> Rules:
        assert self.kind
        return self.kind(**{name: field.value for name, field in self.fields.items()})

    def _build(self, kind: type[Rules]) -> None:
        self.children: Sequence[W.Widget]
        old, lines = self.children, []
        self.kind, self.fields = kind, {}
        usual_options = SYSTEMS[kind.system].declared
        # A system's own options, and then a house rule's, are declared last and wanted first.
        for name in sorted(
            kind.declared, key=lambda name: (name in usual_options, name not in vars(kind))
        ):
            option = kind.declared[name]
            if isinstance(option.default, bool) or option.among:
                field = Select(name)
                field.fill(
                    [(word, word) for word in option.among] or [("on", True), ("off", False)]
                )
                field.layout.width = "260px"
            else:
                field = text_box(name, option.allowed, "260px")
            self.fields[name] = field
            usual = (
                {True: "on", False: "off"}[option.default]
                if isinstance(option.default, bool)
                else option.default
            )
            help = html("rqnb-hint", escape(f"{option.help} Usually {usual}."), flex="1 1 300px")
            lines.append(row(field, help))
        self.children = lines
        for line in old:
            close_all(line)
