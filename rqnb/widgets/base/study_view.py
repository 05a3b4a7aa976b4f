"""A study as it is played, then its picture, and a way to watch one of its fights."""

from collections.abc import Callable, Generator

import ipywidgets as W

from rqnb.charts.study_chart import study_chart
from rqnb.model.dice import whole_number
from rqnb.model.errors import at
from rqnb.play.fight import Fight
from rqnb.studies.comparisons import Comparison, Sweep, value_words
from rqnb.studies.results import Study
from rqnb.widgets.base.background import Background, Work
from rqnb.widgets.base.controls import Once, Select, button, html, row, show, text_box, told
from rqnb.widgets.base.frame import Act

SMALL_BATCH = 12
"""Few enough fights between two looks at the Stop button."""

Plan = Study | Generator[None, None, Study]
"""Some take trial fights to plan."""


class StudyView(W.VBox):  # type: ignore[misc]
    """`running` is to be placed beside the buttons that start it."""

    def __init__(self, act: Act, watch: Callable[[Fight], None]) -> None:
        self.act, self._watch_in_panel = act, watch
        self._study: Study | None = None
        self._background = Background(self._ended, self._advance)
        self.progress = W.FloatProgress(description="Playing", max=1)
        self.running = row(
            self.progress, button("Stop", act, self._stop, "Keep the results so far")
        )
        self.number, self.variant = text_box("Fight no.", "0", width="140px"), Select("as")
        away = button("Put it away", act, self.clear)
        self.watching = row(self.number, self.variant, Once("Watch it", act, self._watch), away)
        self.report = html("rqnb-report")
        super().__init__([self.report, self.watching], _dom_classes=("rqnb-found",))

    def close(self) -> None:
        self._background.stop()
        super().close()

    def clear(self) -> None:
        self._background.stop()
        self._study, self.report.value = None, ""

    def start(self, plan: Callable[[], Plan]) -> None:
        self.clear()
        self.progress.value = 0
        self._background.start(self._work(plan()))

    def _work(self, plan: Plan) -> Work:
        self._study = plan if isinstance(plan, Study) else (yield from plan)
        try:
            yield from self._study.playing(1, SMALL_BATCH)
        except Exception:
            # Figures from the fights before the fault would pass for a result.
            self._study = None
            raise

    @property
    def _has_figures(self) -> bool:
        return bool(self._study and self._study.fights)

    def _advance(self) -> None:
        if self._study:
            self.progress.value = self._study.fights / self._study.expected_fights()

    def _ended(self, failure: BaseException | None) -> None:
        self.act(lambda: self._stop(failure))

    def _stop(self, failure: BaseException | None = None) -> None:
        self._background.stop()
        if failure and not (isinstance(failure, KeyboardInterrupt) and self._has_figures):
            raise failure
        if self._study and self._has_figures:
            self.report.value = f'<div class="rqnb-result">{study_chart(self._study)._svg()}</div>'

    def _watch(self) -> None:
        assert self._study
        with at("Fight no."):
            number = whole_number(told(self.number) or 0)
        self._watch_in_panel(self._study.watch_under(number, self.variant.value))

    def draw(self) -> None:
        study = self._study
        values = study.values if isinstance(study, Sweep) else ()
        names = [f"at {value_words(value)}" for value in values]
        names = ["base", "changed"] if isinstance(study, Comparison) else names
        self.variant.fill([(name, index) for index, name in enumerate(names or ["played"])])
        show(self.variant, names)
        show(self.running, self._background.is_busy)
        show(self.watching, self.report.value)
