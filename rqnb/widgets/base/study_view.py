"""A study as it is played, then its picture, and a way to watch one of its fights."""

from collections.abc import Callable, Generator

import ipywidgets as W

from rqnb.charts.study_chart import study_chart
from rqnb.play.fight import Fight
from rqnb.studies.comparisons import Comparison, Sweep, value_words
from rqnb.studies.results import Study
from rqnb.widgets.base.background import Background, Work
from rqnb.widgets.base.controls import Once, Select, button, number_in, text_box
from rqnb.widgets.base.frame import Act
from rqnb.widgets.base.layout import html, row, show

SMALL_BATCH = 12
"""Few enough fights between two looks at the Stop button."""

Plan = Study | Generator[None, None, Study]
"""A study, or the trial fights that end by returning one."""
Watch = Callable[[Fight], None]


class StudyView(W.VBox):
    """The picture of a study. `running`, its progress, is to be placed beside what starts it."""

    def __init__(self, act: Act, watch: Watch) -> None:
        self.act, self._watch_in_panel = act, watch
        self._study: Study | None = None
        self._background = Background(act, self._ended, self._advance)
        self.progress = W.FloatProgress(description="Playing", max=1)
        self.running = row(
            self.progress, button("Stop", act, self._stop, "Keep the results so far")
        )
        self.number, self.variant = text_box("Fight no.", "0", width="140px"), Select("as")
        away = button("Put it away", act, self.clear)
        self.watching = row(self.number, self.variant, Once("Watch it", act, self._watch), away)
        self.report = html("rqnb-report")
        super().__init__([self.report, self.watching], _dom_classes=("rqnb-found",))

    def clear(self) -> None:
        """Stop the study, and put its picture away."""
        self._background.stop()
        self._study, self.report.value = None, ""

    def start_button(self, text: str, plan: Callable[[], Plan]) -> W.Button:
        """Make a button that plays the study that `plan` gives."""
        return button(text, self.act, lambda: self._start(plan))

    def _start(self, plan: Callable[[], Plan]) -> None:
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

    def _advance(self) -> None:
        if self._study:
            self.progress.value = self._study.fights / self._study.expected_fights()

    def _ended(self, failure: BaseException | None) -> None:
        self.act(lambda: self._stop(failure))

    def _stop(self, failure: BaseException | None = None) -> None:
        self._background.stop()
        study = self._study if self._study and self._study.fights else None
        if failure and not (isinstance(failure, KeyboardInterrupt) and study):
            raise failure
        if study:
            self.report.value = f'<div class="rqnb-result">{study_chart(study)._svg()}</div>'

    def _watch(self) -> None:
        assert self._study
        self._watch_in_panel(self._study.watch_under(number_in(self.number), self.variant.value))

    def draw(self) -> None:
        """Show the progress while it runs, and afterwards the controls for watching a fight."""
        study = self._study
        values = study.values if isinstance(study, Sweep) else ()
        names = [f"at {value_words(value)}" for value in values]
        names = ["base", "changed"] if isinstance(study, Comparison) else names
        self.variant.fill([(name, index) for index, name in enumerate(names or ["played"])])
        show(self.variant, names)
        show(self.running, self._background.is_busy)
        show(self.watching, self.report.value)
