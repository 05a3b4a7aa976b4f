"""House rules without Python: tick some and set options, then play under them or test them."""

from collections.abc import Callable

import ipywidgets as W

from rqnb.files.house_rules import read_rules, rules_text
from rqnb.files.nodes import Node
from rqnb.files.text import MOST_TEXT, decode, write_safely
from rqnb.model.errors import at
from rqnb.play.fight import Fight
from rqnb.rules.stacking import holding, own_catalogue, parts_of, stacked
from rqnb.rules.systems import Rules
from rqnb.widgets.browser import Upload
from rqnb.widgets.controls import Once, button, column, html, row, show, text_box, told
from rqnb.widgets.frame import Act
from rqnb.widgets.layout import Fold
from rqnb.widgets.options_form import OptionsForm
from rqnb.widgets.shelf_form import ShelfForm, ticked_in
from rqnb.widgets.study_desk import StudyDesk
from rqnb.widgets.transfer import file_name, unused_path

PLAYING = "Now playing under these. Going back to earlier rules brings back their fight."


class RulesTab(W.VBox):  # type: ignore[misc]
    def __init__(self, fight: Fight, act: Act, watch: Callable[[Fight], None]) -> None:
        self.fight, act, self.sharing = fight, act.apart(), act.apart()
        self._filled_from: Rules | None = None
        self.shelf, self.form = ShelfForm(act.redraw), OptionsForm(act)
        self.study = StudyDesk(fight, act, self._chosen, watch)
        self.unplayed = html("rqnb-hint", "These are not in play yet.")
        self.title = text_box("Name", "my house rules", "170px")
        sharing = row(
            self.title,
            Once("Save the set", self.sharing, self._save),
            Once("Download it", self.sharing, self._download),
            Upload("Load a set", self.sharing, self._load, ".toml", MOST_TEXT),
        )
        play = button("Play under these", act, self._play, style="primary")
        reset = button("Reset", act, self._reset, "Untick all, and set every option as usual")
        shelf = Fold("House rules", act, self.shelf)
        shelf.unfold()
        choosing = column(
            "rqnb-choosing",
            column("rqnb-playing", row(play, reset, self.unplayed), act.message),
            Fold("Share these rules", act, sharing, self.sharing.message),
            *(shelf, self.form),
        )
        trying = W.HBox([choosing, self.study], _dom_classes=("rqnb-trying",))
        super().__init__([self.study.found, trying])

    def _chosen(self) -> Rules:
        kind = type(self.fight.rules)
        self.shelf.offer(self.fight.rules)
        house = (*self.shelf.chosen(), *holding(own_catalogue(kind)))
        chosen, changed = (
            stacked(parts_of(kind)[0], house),
            self.form.changed() | self.shelf.changed(),
        )
        return chosen(**{name: changed[name] for name in changed if name in chosen.declared})

    def _fill(self, rules: Rules) -> None:
        self.shelf.fill(rules)
        self.form.fill(rules)

    def _reset(self) -> None:
        self._fill(parts_of(type(self.fight.rules))[0]())

    def _play(self) -> str:
        rules = self._chosen()
        self.fight.use_rules(rules, vars(rules))
        return PLAYING

    def _file(self) -> tuple[str, str]:
        title = told(self.title) or "House rules"
        return file_name(title, ".toml"), rules_text(self._chosen(), title)

    def _save(self) -> str:
        name, text = self._file()
        return f"Saved as {write_safely(unused_path(name), text)}."

    def _download(self) -> str:
        return self.sharing.download(*self._file())

    def _load(self, name: str, data: bytes) -> str:
        with at(name):
            self.title.value, rules = read_rules(decode(data))
        self.fight.use_rules(rules, vars(rules))
        self._filled_from = None
        return PLAYING

    def draw(self, node: Node) -> None:
        if self.fight.rules != self._filled_from:
            self._filled_from = self.fight.rules
            self._fill(self.fight.rules)
        self.shelf.offer(self.fight.rules)
        show(self.unplayed, set(self.shelf.chosen()) != set(ticked_in(self.fight.rules)))
        self.study.draw(node)
