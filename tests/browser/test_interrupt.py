"""Interrupt stops a house rule that loops while the panel works between clicks."""

import time

import pytest
from lab_driver import asked, box, press, tab
from playwright.sync_api import expect

LOOPING = """\
class Loops(rqnb.HouseRule):
    def round_ends(self, table):
        open({flag!r}, "w").close()
        while True:
            pass

rqnb.Fight("duel", seed=1, house_rules=[Loops])"""


def how_deadly(panel):
    tab(panel, "Add and edit")
    press(panel, "How deadly is this?")


def advise(panel):
    press(panel, "Advise")


def who_will_win(panel):
    box(panel, "who will win?").check()


@pytest.mark.parametrize("start", [how_deadly, advise, who_will_win])
def test_interrupt_stops_a_rule_that_loops(shown, tmp_path, start):
    flag = tmp_path / "looping"
    panel = shown(LOOPING.format(flag=str(flag)))
    start(panel)
    deadline = time.monotonic() + 30
    while not flag.exists():
        assert time.monotonic() < deadline
        panel.page.wait_for_timeout(50)
    panel.page.evaluate("() => jupyterapp.commands.execute('notebook:interrupt-kernel')")
    expect(panel).to_contain_text("Stopped. Nothing has changed.")
    expect(box(panel, "who will win?")).not_to_be_checked()
    flag.unlink()
    press(panel, "Next")
    asked(panel, "Roll D3")
    panel.page.wait_for_timeout(800)
    assert not flag.exists()
