"""Enter reaches the kernel before the text that it is meant to send."""

import asyncio
from types import SimpleNamespace

import pytest

from rqnb.widgets.controls import on_enter, text_box


class Keyboard:
    """A box whose entries are collected and cleared, on a clock that the test moves."""

    def __init__(self):
        self.box, self.entries, self.now, self.timers = text_box("Roll"), [], 0, []
        on_enter(self.box, self.take)

    def take(self):
        self.entries.append(self.box.value)
        self.box.value = ""

    def call_later(self, delay, callback):
        self.timers.append(timer := (self.now + delay, callback))
        return SimpleNamespace(cancel=lambda: timer in self.timers and self.timers.remove(timer))

    def wait(self, seconds):
        self.now += seconds
        while due := [timer for timer in self.timers if timer[0] <= self.now]:
            self.timers.remove(due[0])
            due[0][1]()

    def enter(self, text=None, late=0):
        self.box._handle_custom_msg({"event": "submit"}, [])
        self.wait(late)
        if text:
            self.box.value = text


@pytest.fixture
def keys(monkeypatch):
    keyboard = Keyboard()
    monkeypatch.setattr(asyncio, "get_running_loop", lambda: keyboard)
    return keyboard


@pytest.mark.parametrize("late", [0.02, 0.3, 2])
def test_no_entry_is_lost_at_any_pace(keys, late):
    typed = [str(tenths) for tenths in range(40)]
    for text in typed:
        keys.enter(text, late)
        keys.wait(int(text) / 10)
    assert keys.entries == typed


def test_leaving_the_box_enters_nothing(keys):
    keys.enter()
    keys.wait(5)
    keys.box.value = "41"
    keys.wait(5)
    assert keys.entries == []


@pytest.mark.parametrize(("changed", "entered"), [(None, "4"), ("41", "41")])
def test_coming_back_to_the_box_enters_what_it_shows(keys, changed, entered):
    keys.box.value = "4"
    keys.enter(changed, late=0.02)
    keys.wait(0.5)
    assert keys.entries == [entered]


def test_a_kernel_with_no_event_loop():
    keys = Keyboard()
    keys.enter("41")
    assert keys.entries == ["41"]
