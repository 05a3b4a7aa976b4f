"""Saving, opening and exporting, by path and through the browser."""

from html import escape
from pathlib import Path

import ipywidgets as W

from rqnb.analysis.workers import on_binder
from rqnb.charts.timeline import timeline
from rqnb.files.autosave import FOLDER, recent_journals
from rqnb.files.saves import MOST_IN_A_SAVE
from rqnb.files.text import read_bytes
from rqnb.model.errors import InputError, at
from rqnb.model.history import Moment
from rqnb.play.exporting import exported
from rqnb.play.fight import Fight, history_of, moment_of
from rqnb.play.games import title_of
from rqnb.play.opening import open_in_place
from rqnb.play.store import NameTaken
from rqnb.rules.rq3.in_force import in_force
from rqnb.widgets.controls import Act, Once, Select, button, html, row, show, text_box
from rqnb.widgets.transfer import download_link, file_name, unused_path, uploaded

UPLOAD_LIMIT = 9_000_000
EXPORTS = {
    **{"Log as Markdown": ".md", "Log as CSV": ".csv", "Roster as a scenario": ".toml"},
    **{"Strike-rank sheet to print": ".html", "Timeline as SVG": ".svg"},
}


def open_path(fight: Fight, path: str | Path) -> str:
    with at(str(path)):
        data = read_bytes(path, MOST_IN_A_SAVE)
    open_in_place(history_of(fight), str(path), data, path)
    return f"Opened {path}."


class SafetyBar(W.VBox):  # type: ignore[misc]
    """Above everything: the offer to resume, and any reason to fear for the fight."""

    def __init__(self, fight: Fight, act: Act) -> None:
        self.fight = fight
        self.journals = Select("An earlier fight was autosaved:").add_class("rqnb-wide")
        resume = Once(
            "Resume it", act, lambda: open_path(fight, self.journals.value), style="warning"
        )
        self.offer, self.warning = row(self.journals, resume), html()
        super().__init__([self.offer, self.warning])
        self.add_class("rqnb-local")

    def draw(self, moment: Moment) -> None:
        store, missing = history_of(self.fight).store, moment.game.missing_rule
        journals = recent_journals(store.folder) if store.folder and not store.has_autosaved else {}
        self.journals.fill([(text, path) for path, text in journals.items()])
        show(self.offer, journals)
        warnings = []
        if missing:
            warnings.append(f"For reading only: the house rule {missing} is not loaded.")
        if store.trouble:
            warnings.append(
                f"Autosave has failed ({store.trouble}). Play goes on; "
                "download the fight from the Files tab to keep it."
            )
        if on_binder():
            safe = "has been" if store.downloaded is moment else "has NOT been"
            warnings.append(
                "Binder shuts down after ten idle minutes, and its files go with it. "
                f"The latest state {safe} downloaded (Files tab)."
            )
        text = escape("\n".join(warnings))
        self.warning.value = f'<div class="rqnb-notice" role="status">{text}</div>' * bool(text)
        show(self.warning, text)


class FilesDesk(W.VBox):  # type: ignore[misc]
    def __init__(self, fight: Fight, act: Act) -> None:
        self.fight = fight
        self._offered: Moment | None = None
        self._export: tuple[Moment, str] | None = None
        self.path = text_box("File", width="300px")
        self.path.value = str(unused_path(file_name(fight.scenario.title, ".json")))
        self.download, self.exported, self.limit = html(), html(), html("rqnb-hint")
        self.upload = W.FileUpload(
            description="Upload", accept=".json,.jsonl,.toml", layout={"width": "auto"}
        )
        self.upload.observe(lambda change: act(self._upload) if change.new else None, "value")
        noted = button("", act, self._downloaded).add_class("rqnb-downloaded")
        show(noted, False)
        self._in_the_way: str | None = None
        self.replace = Once(
            "Replace it",
            act,
            lambda: self._save(self.path.value == self._in_the_way),
            style="danger",
        )
        self.kind = Select("Export")
        self.kind.fill(list(EXPORTS.items()))
        self.journals = Select("Autosaves").add_class("rqnb-wide")
        self.resuming = row(
            self.journals, Once("Resume", act, lambda: open_path(fight, self.journals.value))
        )
        super().__init__(
            [
                row(self.download, noted, self.upload, self.limit),
                row(
                    self.path,
                    button("Save", act, self._save),
                    self.replace,
                    Once(
                        "Open",
                        act,
                        lambda: open_path(fight, self.path.value.strip()),
                        "A save or a scenario",
                    ),
                ),
                row(self.kind, button("Prepare", act, self._prepare), self.exported),
                self.resuming,
            ]
        )

    def _save(self, overwrite: bool = False) -> str:
        if not self.path.value.strip():
            raise InputError("type a name for the file.")
        if (suffix := Path(self.path.value.strip()).suffix.lower()) in (
            *EXPORTS.values(),
            ".jsonl",
        ):
            raise InputError(f"a save's name ends in .json, not {suffix}. For others, use Export.")
        self._in_the_way = None
        try:
            self.fight.save(self.path.value.strip(), overwrite=overwrite)
        except NameTaken:
            self._in_the_way = self.path.value
            raise
        return f"Saved as {self.path.value.strip()}."

    def _upload(self) -> str:
        name, data = uploaded(self.upload) or ("", b"")
        history = history_of(self.fight)
        open_in_place(history, name, data)
        history.store.downloaded = history.at
        return f"Opened {name}."

    def _downloaded(self) -> None:
        history_of(self.fight).store.downloaded = self._offered

    def _prepare(self) -> None:
        fight, suffix = self.fight, self.kind.value
        text = (
            timeline(fight)._svg("rqnb") if suffix == ".svg" else exported(moment_of(fight), suffix)
        )
        name = file_name(fight.scenario.title, suffix)
        self._export = moment_of(fight), download_link(f"Download {name}", name, text)

    def draw(self, moment: Moment) -> None:
        history = history_of(self.fight)
        text, self._offered = history.store.document(history.place), moment
        name = file_name(
            f"{title_of(moment.game)} {in_force(self.fight.rules).clock.when(moment.state)}",
            ".json",
        )
        self.download.value = download_link("Download this fight", name, text, "rqnb-downloaded")
        size = f"This save is {len(text) / 1e6:.2f} MB. Uploads above about 10 MB vanish silently"
        large = len(text) > UPLOAD_LIMIT
        self.limit.value = size + (", so open this one by its path." if large else ".")
        self.exported.value = self._export[1] if self._export and self._export[0] is moment else ""
        journals = recent_journals(history.store.folder or Path(FOLDER))
        self.journals.fill([(text, path) for path, text in journals.items()])
        show(self.resuming, journals)
        show(self.replace, self._in_the_way == self.path.value)
