"""The top line: the rules in force, whether the fight is safe, and the offer to resume one."""

from html import escape

import ipywidgets as W

from rqnb.files.nodes import Node
from rqnb.play.fight import Fight, history_of
from rqnb.play.opening import tactics_warning
from rqnb.play.store import Store
from rqnb.play.text.options import SYSTEM_WORDS, setting_words
from rqnb.rules.shelf import name_of
from rqnb.rules.stacking import parts_of
from rqnb.rules.systems import SYSTEMS, Rules
from rqnb.studies.workers import on_binder
from rqnb.widgets.controls import html, notice, show
from rqnb.widgets.files_tab import Resuming
from rqnb.widgets.frame import Act


def _in_force(rules: Rules) -> str:
    base, house = parts_of(type(rules))
    own = [name_of(one) for one in (base, *house) if one not in SYSTEMS.values()]
    changes = [*own, *(setting_words(name, value) for name, value in rules.changed.items())]
    chips = "".join(f' <span class="rqnb-chip">{escape(change)}</span>' for change in changes)
    return f"<b>{SYSTEM_WORDS[rules.system]}</b>{chips or ', with no house rules'}"


def _safety(store: Store, node: Node) -> tuple[str, str]:
    if store.is_downloaded(node):
        return "safe", "Downloaded"
    if on_binder():
        return "unsafe", "Not downloaded"
    if name := store.saved_in(node):
        return "safe", f"Saved in {name}"
    if store.folder and not store.trouble:
        return "safe", "Autosaved" if store.has_autosaved else "Autosave is on"
    return "unsafe", "Not saved"


class StatusBar(W.VBox):  # type: ignore[misc]
    """A panel that `keeps` has the tab for saving."""

    def __init__(self, fight: Fight, act: Act, keeps: bool) -> None:
        self.fight, self._keeps = fight, keeps
        self.rules, self.saved = html(flex="1 1 auto"), html("rqnb-local", flex="none")
        self.offer = Resuming(fight, act, "An earlier fight was autosaved:").add_class("rqnb-local")
        self.warning = html("rqnb-local")
        status = W.HBox([self.rules, self.saved], _dom_classes=("rqnb-status",))
        super().__init__([status, self.offer, self.warning])

    def draw(self, node: Node) -> None:
        store, missing = history_of(self.fight).store, node.game.missing_rule
        self.rules.value = _in_force(self.fight.rules)
        mark, words = _safety(store, node)
        self.saved.value = f'<span class="rqnb-{mark}">{escape(words)}</span>'
        self.offer.draw(None if store.has_autosaved else store.folder)
        warnings = []
        if missing:
            warnings.append(f"For reading only: the house rule {missing} is not loaded.")
        if lost := tactics_warning(node.game):
            warnings.append(lost)
        if store.trouble:
            warnings.append(
                f"Autosave has failed ({store.trouble}). Play goes on; "
                "to keep the fight, download it under Save or open."
            )
        if on_binder() and self._keeps:
            warnings.append(
                "Binder shuts down after ten idle minutes, and its files go with it. "
                "To keep the fight, download it under Save or open."
            )
        self.warning.value = notice("\n".join(warnings))
        show(self.warning, warnings)
