"""An autosave that a crash has torn opens as far as it reached the disk."""

import os
import warnings
from pathlib import Path

import pytest

from rqnb import Fight, InputError, open_fight
from rqnb.files.autosave import recent_journals

FOLDER = Path("autosaves")
TEARS = [lambda data: data[:-20], lambda data: data[:-20] + bytes(20)]


def torn(tear, but=None):
    (path,) = set(FOLDER.iterdir()) - {but}
    path.write_bytes(tear(path.read_bytes()))
    return path


@pytest.mark.parametrize("tear", TEARS)
@pytest.mark.parametrize("steps", [0, 1])
def test_every_answer_on_the_disk_is_there(tear, steps):
    fight = Fight("duel", seed=1, autosave=True)
    for _ in range(steps):
        fight.step()
    fight.run()
    path = torn(tear)
    assert list(recent_journals(FOLDER)) == [path]
    with pytest.warns(UserWarning, match="cut short"):
        opened = open_fight(path)
    assert (opened.log, opened.answers, opened.over) == (fight.log, fight.answers, True)


@pytest.mark.parametrize("tear", TEARS)
def test_a_resumed_fight_keeps_its_other_rules_and_does_not_hide_what_it_continues(tear):
    first = Fight("duel", seed=1, autosave=True)
    first.run(until=9)
    first.use_rules("classic")
    first.run(until=5)
    (old,) = FOLDER.iterdir()
    os.utime(old, (1e9, 1e9))
    resumed = open_fight(old, autosave=True)
    resumed.run()
    new = torn(tear, but=old)
    assert list(recent_journals(FOLDER)) == [new, old]
    with pytest.warns(UserWarning, match="cut short"):
        opened = open_fight(new)
    assert opened.log == resumed.log
    for fight in (opened, resumed):
        fight.use_rules("roundless")
    assert (opened.time, opened.log) == (9, resumed.log)


@pytest.mark.thorough
@pytest.mark.filterwarnings("ignore:This autosave")
@pytest.mark.parametrize("rules", ["roundless", "phases", "classic"])
@pytest.mark.parametrize("filler", [b"\0", b"?"])
def test_a_gap_anywhere_leaves_a_fight_that_plays_on_to_the_same_end(rules, filler):
    fight = Fight("duel", rules=rules, seed=1, autosave=True)
    fight.run()
    (path,) = FOLDER.iterdir()
    lines = path.read_bytes().splitlines(keepends=True)
    for kept in range(3, len(lines) - 1, 13):
        gap = filler * len(lines[kept]) + b"\n"
        Path("gap.jsonl").write_bytes(b"".join([*lines[:kept], gap, *lines[kept + 1 :]]))
        opened = open_fight("gap.jsonl")
        opened.run()
        assert opened.log == fight.log


def test_one_that_cannot_open_says_why_and_does_not_say_that_it_opens():
    Fight("duel", seed=1, autosave=True).run()
    path = torn(lambda data: data[:100] + bytes(50) + data[150:])
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        with pytest.raises(InputError, match="breaks off before the start of the fight"):
            open_fight(path)
