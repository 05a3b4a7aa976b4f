"""Each load of the table's page runs its cell afresh, and must find the fight that was on it."""

from pathlib import Path

import pytest

from rqnb import Fight, HouseRule
from rqnb.files.autosave import recent_journals

FOLDER = Path("autosaves")
FORMATS = Path(__file__).parent.parent / "files/formats"


def load(**more):
    return Fight(autosave=True, **more)


@pytest.fixture
def page(monkeypatch):
    monkeypatch.setenv("RQNB_TABLE", "1")
    fight = Fight("duel", seed=1, autosave=True)
    fight.run(until=9)
    return fight


def test_it_comes_back_with_undo_and_redo_and_is_listed_once(page):
    whole = page.log
    page.undo()
    load()
    again = load()
    assert (again.question, again.log) == (page.question, page.log)
    again.redo()
    assert again.log == whole
    assert len(recent_journals(FOLDER)) == 1


def test_a_finished_fight_comes_back_finished(page):
    page.run()
    again = load()
    assert (again.over, again.log) == (True, page.log)
    again.undo()
    assert not again.over


def test_a_new_fight_comes_back_empty_unless_it_was_undone(page):
    log = page.log
    page._begin(None)
    assert not load().state.combatants
    page._undo_click()
    assert load().log == log


@pytest.mark.parametrize("name", ["scenario-1.toml", "save-1.json", "autosave-1.jsonl"])
def test_a_file_that_was_opened_comes_back(page, name):
    page._open(name, (FORMATS / name).read_bytes())
    again = load()
    assert (again.question, again.log) == (page.question, page.log)


def test_of_two_tabs_the_one_last_played_comes_back_and_the_other_is_listed(page):
    other = load()
    other.run()
    page.step()
    assert load().log == page.log
    assert len(recent_journals(FOLDER)) == 2


def test_a_notebook_neither_takes_the_table_s_fight_nor_puts_its_own_there(page, monkeypatch):
    with monkeypatch.context() as elsewhere:
        elsewhere.delenv("RQNB_TABLE")
        assert not load().state.combatants
        Fight("bridge", autosave=True).step()
    assert load().log == page.log


def test_a_cell_that_names_a_scenario_gets_it(page):
    assert Fight("bridge", seed=1, autosave=True).log == Fight("bridge", seed=1).log


def test_the_cell_s_house_rules_play_on(page):
    class Mine(HouseRule):
        pass

    played = Fight("duel", seed=1, house_rules=Mine, autosave=True)
    played.step()
    assert load(house_rules=Mine).step() == played.step()


def test_a_damaged_autosave_is_named_and_kept_and_the_table_is_empty(page, capsys):
    (journal,) = FOLDER.glob("*.jsonl")
    damaged = journal.read_bytes().replace(b"\n", b"\n?", 1)
    journal.write_bytes(damaged)
    assert not load().state.combatants
    assert f"{journal.name}: it is damaged" in capsys.readouterr().out
    assert journal.read_bytes() == damaged


@pytest.mark.parametrize("name", [b"", b"deleted.jsonl", b"\xff\0"])
def test_a_bookmark_that_leads_nowhere_gives_an_empty_table(page, name, capsys):
    assert (FOLDER / "table.txt").exists()
    (FOLDER / "table.txt").write_bytes(name)
    assert not load().state.combatants
    assert not capsys.readouterr().out
