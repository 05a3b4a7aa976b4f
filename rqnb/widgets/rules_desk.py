"""House rules without Python: change options, then play, simulate, compare or sweep under them."""

import asyncio
import re
from collections.abc import Callable, Generator
from html import escape
from typing import Any

import ipywidgets as W

from rqnb.analysis.results import Comparison, Simulation, Study, Sweep
from rqnb.analysis.studies import planned_comparison, planned_simulation, planned_sweep, working_on
from rqnb.charts.sweep_chart import sweep_chart
from rqnb.files.house_rules import read_rules, rules_text
from rqnb.files.text import decode, write_safely
from rqnb.model.dice import whole_number
from rqnb.model.errors import InputError, at
from rqnb.model.history import Moment
from rqnb.play.fight import Fight
from rqnb.play.games import rules_title
from rqnb.rules.systems import SYSTEMS, Rules
from rqnb.widgets.controls import Act, Once, Select, button, html, row, show, text_box, told
from rqnb.widgets.options_form import OptionsForm
from rqnb.widgets.transfer import download_link, file_name, unused_path, uploaded

SMALL_BATCH = 30
"""Few enough fights between two looks at the Stop button."""


def values_in(text: str) -> list[Any]:
    """From "30, 60, 90" or "30 to 150 by 20"."""
    span = re.fullmatch(r"\s*(-?\d{1,9}) to (-?\d{1,9})(?: by ([1-9]\d{0,8}))?\s*", text)
    if span:
        return list(range(int(span[1]), int(span[2]) + 1, int(span[3] or 1))[:1000])
    words = [word.strip() for word in text.split(",") if word.strip()]
    return [int(word) if word.isdecimal() else word for word in words]


class RulesDesk(W.VBox):  # type: ignore[misc]
    def __init__(self, fight: Fight, act: Act, watch: Callable[[Fight], None]) -> None:
        self.fight, self.act, self.watch = fight, act, watch
        self._filled_from: Rules | None = None
        self._study: Study | None = None
        self._studied = ""
        self._work: Generator[int, None, None] | None = None
        self._task: asyncio.Task[None] | None = None
        self.form = OptionsForm()
        self.title = text_box("Name", "my house rules", "200px")
        self.upload = W.FileUpload(
            description="Load a set", accept=".toml", layout={"width": "auto"}
        )
        self.upload.observe(lambda change: act(self._load) if change.new else None, "value")
        self.download = html()
        self.fights = text_box("Fights", width="120px")
        self.fights.value = "1000"
        self.against = Select("with")
        self.what = W.Combobox(description="Vary", placeholder="an option, or Name.attack")
        self.values = text_box("over", "30 to 150 by 20", "190px")
        self.progress = W.IntProgress(description="Playing")
        self.stop = button("Stop", act, self._stop, "Keep the results so far", "warning")
        self.number = text_box("Fight no.", "0", width="140px")
        self.variant = Select("as")
        self.watching = row(self.number, self.variant, Once("Watch it", act, self._watch))
        self.report, self.running = html("rqnb-report"), row(self.progress, self.stop)
        starting = [
            button(text, act, lambda plan=plan: self._start(plan))  # type: ignore[misc]
            for text, plan in (
                ("Simulate", self._simulation),
                ("Compare", self._comparison),
                ("Sweep", self._sweep),
            )
        ]
        super().__init__(
            [
                row(
                    button("Play under these", act, self._play, style="primary"),
                    button("Reset", act, lambda: self.form.fill(type(fight.rules)())),
                    *(
                        self.title,
                        Once("Save the set", act, self._save),
                        self.download,
                        self.upload,
                    ),
                ),
                self.form,
                row(self.fights, starting[0], starting[1], self.against),
                row(self.what, self.values, starting[2]),
                *(self.running, self.report, self.watching),
            ]
        )

    def _play(self) -> str:
        rules = self.form.rules()
        self.fight.use_rules(rules, vars(rules))
        return f"Now playing under {rules}. Going back to earlier rules brings back their fight."

    def _save(self) -> str:
        title = told(self.title) or "House rules"
        text = rules_text(self.form.rules(), title)
        path = write_safely(unused_path(file_name(title, ".toml")), text)
        self.download.value = download_link("Download it", path.name, text)
        return f"Saved as {path}."

    def _load(self) -> str:
        name, data = uploaded(self.upload) or ("", b"")
        with at(name):
            self.title.value, rules = read_rules(decode(data))
        self.fight.use_rules(rules, vars(rules))
        return f"Now playing under {rules}."

    def _how(self, rules: Rules) -> dict[str, Any]:
        fights = whole_number(self.fights.value)
        return {"rules": rules, "options": vars(rules), "fights": fights, "seed": self.fight.seed}

    def _simulation(self) -> Simulation:
        return planned_simulation(self.fight, **self._how(self.form.rules()))

    def _comparison(self) -> Comparison:
        rules, scenario = self.form.rules(), self.fight.scenario
        base = Fight(scenario, rules=self.against.value).rules
        return planned_comparison(
            self.fight, {"rules": type(rules), **vars(rules)}, **self._how(base)
        )

    def _sweep(self) -> Sweep:
        if not (told(self.what) and told(self.values)):
            raise InputError("say what to vary, and over which values.")
        values = values_in(self.values.value)
        return planned_sweep(
            self.fight, self.what.value.strip(), values, **self._how(self.form.rules())
        )

    def _start(self, plan: Callable[[], Study]) -> None:
        study = plan()
        self._stop()
        self._studied = rules_title(self.fight.rules)
        self._study, self._work = study, working_on(study, 1, SMALL_BATCH)
        self.progress.max, self.progress.value, self.report.value = study.asked, 0, ""
        try:
            self._task = asyncio.get_running_loop().create_task(self._keep_working(self._work))
        except RuntimeError:
            # Outside a kernel there are no clicks to listen for.
            for _ in self._work:
                pass
            self._stop()

    async def _keep_working(self, work: Generator[int, None, None]) -> None:
        failure: Exception | None = None
        try:
            for done in work:
                self.progress.value += done
                await asyncio.sleep(0.005)
        except Exception as error:
            failure = error
        if work is self._work:
            self.act(lambda: self._stop(failure))

    def _stop(self, failure: Exception | None = None) -> None:
        if self._work:
            self._work.close()
            self._work, study = None, self._study
            drawn = sweep_chart(study)._svg() if isinstance(study, Sweep) and study.fights else ""
            text = f"Under {self._studied}: {study!r}"
            self.report.value = f"{drawn}<div>{escape(text)}</div>"
        if failure:
            raise failure

    def _watch(self) -> None:
        assert self._study
        with at("Fight no."):
            number = whole_number(told(self.number) or 0)
        self.watch(self._study._watch(number, self.variant.value))

    def draw(self, moment: Moment) -> None:
        rules = self.fight.rules
        if rules != self._filled_from:
            self._filled_from = rules
            self.form.fill(rules)
            systems = sorted(SYSTEMS, key=lambda name: name != rules.system)
            self.against.fill([(f"the usual {name} rules", name) for name in systems], rules.system)
        cast = moment.state.combatants.values()
        figures = [f"{who.name}.{key}" for who in cast for key in ("attack", "parry", "armour")]
        figures += [f"{side}.count" for side in dict.fromkeys(who.side for who in cast)]
        self.what.options = [*figures, *rules.declared]
        study = self._study
        names = [f"at {value}" for value in study.values] if isinstance(study, Sweep) else []
        names = ["base", "changed"] if isinstance(study, Comparison) else names
        self.variant.fill([(name, index) for index, name in enumerate(names or ["played"])])
        show(self.variant, names)
        show(self.running, self._work)
        show(self.watching, self._study and self._study.fights and not self._work)
