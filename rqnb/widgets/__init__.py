"""ipywidgets controls. A click calls one method of the fight, and then all is drawn afresh."""

from rqnb.play.adventure import Adventure
from rqnb.play.fight import Fight
from rqnb.teaching.drill import Drill
from rqnb.teaching.exercise import Exercise
from rqnb.widgets.adventure import AdventurePanel
from rqnb.widgets.exercise import ExercisePanel
from rqnb.widgets.frame import Frame
from rqnb.widgets.panel import Panel


def widget_for(subject: object) -> Frame:
    if isinstance(subject, Fight):
        return Panel(subject)
    if isinstance(subject, Exercise | Drill):
        return ExercisePanel(subject)
    assert isinstance(subject, Adventure)
    return AdventurePanel(subject)
