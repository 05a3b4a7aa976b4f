"""Working a panel as a user would: by what is on show."""

import ipywidgets as W

from rqnb.widgets.controls import text_of, visible


def panel_of(subject):
    subject._repr_mimebundle_()
    return subject._widget


def control(panel, label):
    found = [w for w in visible(panel) if w.description == label and not isinstance(w, W.HTML)]
    assert found, f"no {label!r} in:\n{panel.summary()}"
    return found[0]


def error_on(panel):
    return text_of(panel.message.value) if "rqnb-error" in panel.message.value else ""


def click(panel, label, fails=False):
    """A widget swallows what its callback raises, so the page is read for errors."""
    pressed = next(w for w in visible(panel) if isinstance(w, W.Button) and w.description == label)
    assert not pressed.disabled
    pressed.click()
    assert bool(error_on(panel)) == fails, error_on(panel)


def fill(panel, label, value):
    box = control(panel, label)
    setattr(box, "label" if isinstance(box, W.Dropdown) else "value", value)
    assert not error_on(panel) or not isinstance(box, W.Dropdown), error_on(panel)


def options(panel, label):
    return [name for name, _ in control(panel, label).options]


def open_tab(panel, title):
    panel.tabs.selected_index = panel.tabs.titles.index(title)
    assert not error_on(panel), error_on(panel)
