"""ipywidgets controls. A click makes one change to the fight, and then all is drawn afresh."""

from rqnb.play.adventure import Adventure
from rqnb.play.fight import Fight
from rqnb.play.shown import PartsOf, Shown
from rqnb.teaching.drill import Drill
from rqnb.teaching.exercise import Exercise
from rqnb.teaching.exploring.explorer import Explorer
from rqnb.teaching.keep_the_clock import KeepTheClock
from rqnb.widgets.adventure import AdventurePanel
from rqnb.widgets.exercise import ExercisePanel
from rqnb.widgets.explorer import ExplorerPanel
from rqnb.widgets.frame import Frame
from rqnb.widgets.keep_the_clock import ClockPanel
from rqnb.widgets.lifetime import panel_for
from rqnb.widgets.panel import Panel


def widget_for(subject: Shown) -> Frame:
    return panel_for(subject, _made_for)


def _made_for(subject: Shown) -> Frame:
    if isinstance(subject, Fight):
        return Panel(subject)
    if isinstance(subject, PartsOf):
        return Panel(subject.fight, subject.parts)
    if isinstance(subject, Explorer):
        return ExplorerPanel(subject)
    if isinstance(subject, Exercise | Drill):
        return ExercisePanel(subject)
    if isinstance(subject, KeepTheClock):
        return ClockPanel(subject)
    assert isinstance(subject, Adventure)
    return AdventurePanel(subject)
