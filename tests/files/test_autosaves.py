"""Autosaves on a bad day, and saves that have been tampered with."""

import csv
import io
import json
import shutil
from pathlib import Path

import pytest
from arena import fighter

from rqnb import Fight, InputError, open_fight
from rqnb.files import autosave
from rqnb.files.autosave import recent_journals
from rqnb.widgets.base.file_names import file_name

FOLDER = Path("autosaves")
FORMATS = Path(__file__).parent / "formats"


def journals():
    return sorted(FOLDER.iterdir())


@pytest.fixture
def disk(monkeypatch):
    """While it is full, a write to a journal gets half way."""
    real = Path.open

    class Full(io.FileIO):
        def write(self, data):
            super().write(data[: len(data) // 2])
            raise OSError(28, "No space left on device")

    def opened(path, mode="r", *more, **named):
        return Full(path, mode) if disk.full and mode == "ab" else real(path, mode, *more, **named)

    disk = type("Disk", (), {"full": False})
    monkeypatch.setattr(Path, "open", opened)
    return disk


@pytest.mark.filterwarnings("ignore:Autosave has failed")
def test_a_full_disk_leaves_one_autosave_that_opens_and_then_catches_up(disk):
    good = Fight("duel", seed=1, autosave=True)
    good.step()
    log, disk.full = good.log, True
    other = Fight("duel", seed=2, autosave=True)
    for _ in range(15):
        good.step()
        other.step()
    (kept,) = journals()
    with pytest.warns(UserWarning, match="cut short"):
        reached = list(open_fight(kept).log)
    assert len(reached) >= len(log)
    assert reached == list(good.log)[: len(reached)]
    disk.full = False
    good.step()
    assert open_fight(kept).log == good.log


@pytest.mark.filterwarnings("ignore:Autosave has failed")
def test_an_autosave_stops_at_the_limit_says_so_and_still_opens(monkeypatch):
    monkeypatch.setattr(autosave, "MOST_IN_A_SAVE", 30_000)
    played = Fight("duel", seed=1, autosave=True)
    for _ in range(30):
        played.step()
    (kept,) = journals()
    assert kept.stat().st_size <= 30_000
    assert open_fight(kept).answers
    played._repr_mimebundle_()
    assert "larger than the limit" in played._widget.safety.warning.value


def test_a_save_never_replaces_an_autosave():
    live = Fight("duel", seed=1, autosave=True)
    live.step()
    (path,) = journals()
    with pytest.raises(InputError, match="is an autosave"):
        open_fight(path).save(path, overwrite=True)
    live.step()
    assert open_fight(path).log == live.log


def test_a_journal_that_something_else_has_replaced_is_started_afresh():
    live = Fight("duel", seed=1, autosave=True)
    live.step()
    (path,) = journals()
    path.write_text("someone's own")
    live.step()
    assert path.read_text() == "someone's own"
    assert open_fight(*recent_journals(FOLDER)).log == live.log


def test_a_fight_is_listed_once_with_its_time_and_rules():
    played = Fight("duel", rules="classic", seed=1, autosave=True)
    played.run(until=3)
    for until in (6, 9):
        played = open_fight(*recent_journals(FOLDER), autosave=True)
        played.run(until=until)
    (line,) = recent_journals(FOLDER).values()
    assert "SR 9" in line
    assert line.endswith("classic")


def test_a_resumed_fight_does_not_hide_one_that_has_gone_its_own_way():
    first = Fight("duel", seed=1, autosave=True)
    first.step()
    second = open_fight(*journals(), autosave=True)
    first.step()
    second.run()
    assert len(recent_journals(FOLDER)) == 2


def test_an_autosave_of_format_1_is_listed_with_its_time_and_rules():
    FOLDER.mkdir()
    shutil.copy(FORMATS / "autosave-1.jsonl", FOLDER)
    (line,) = recent_journals(FOLDER).values()
    assert "; SR " in line
    assert line.endswith("roundless")


def test_who_answers_comes_through_from_format_1():
    document = json.loads((FORMATS / "save-1.json").read_text())
    document["answering"] = {"c1": "kit rolls"}
    Path("old.json").write_text(json.dumps(document))
    open_fight("old.json").save("new.json")
    open_fight("new.json").export("roster.toml")
    assert Fight("roster.toml")["Demetriose"].sheet.answers == "kit rolls"


def last(moments, wanted):
    return next(moment for moment in reversed(moments) if wanted(moment))


def null_term(moments):
    events = (event for moment in moments for event in moment.get("events", ()))
    next(event for event in events if event["kind"] == "outcome")["terms"][0] = None


def no_dice(moments):
    del last(moments, lambda one: "dice" in one.get("question", ()))["question"]["dice"]


def unknown_kind(moments):
    last(moments, lambda one: "added" in one.get("start", ()))["start"]["added"][0][4] = "dance"


@pytest.mark.parametrize("format", [1, 2])
@pytest.mark.parametrize(
    ("spoil", "said"), [(null_term, "not a term"), (no_dice, "no dice"), (unknown_kind, "'dance'")]
)
def test_a_save_edited_by_hand_is_refused_by_name(format, spoil, said):
    open_fight(FORMATS / "save-1.json").save("save-2.json")
    document = json.loads(
        (FORMATS / "save-1.json" if format == 1 else Path("save-2.json")).read_text()
    )
    spoil(document["moments"])
    Path("bad.json").write_text(json.dumps(document))
    with pytest.raises(InputError, match=f"bad.json: it is damaged.*{said}"):
        open_fight("bad.json")


def test_a_save_opens_whatever_it_is_called():
    played, table = Fight("duel", seed=1), Fight()
    played.run(until=9)
    played.save("party.toml")
    table._open("party.toml", Path("party.toml").read_bytes())
    assert table.log == played.log


def test_the_damage_column_adds_up():
    played = Fight({"combatant": [fighter("A", script={"attack": [20]}), fighter("B")]}, seed=1)
    played.gm("B", damage=2, location="chest")
    played.gm("B", damage=1)
    played.run(until=11)
    played.export("log.csv")
    rows = csv.DictReader(io.StringIO(Path("log.csv").read_text("utf-8-sig")))
    lost = sum(12 - played[name].hit_points for name in "AB")
    assert sum(int(row["damage"] or 0) for row in rows) == lost > 3


@pytest.mark.parametrize(
    ("title", "name"), [("Con", "con-1.toml"), ("AUX!", "aux-1.toml"), ("Conan", "conan.toml")]
)
def test_no_file_gets_a_name_that_windows_keeps(title, name):
    assert file_name(title, ".toml") == name
