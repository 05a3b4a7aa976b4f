"""Set-up, switches of rules, clock-only outcomes and interrupts are all in the one history."""

import sys

import pytest
from arena import column, dummy, events, fight, fighter

from rqnb import Fight, InputError, open_fight
from rqnb.rules.systems import SYSTEMS

YSMARA = fighter("Ysmara", "clan")


def names(played):
    return [who.name for who in played.state.combatants.values()]


@pytest.mark.parametrize("reload", [False, True])
def test_a_fight_under_other_rules_outlasts_an_edit_and_a_save(reload):
    played = Fight("duel", rules="phases", seed=1)
    played.run(until=1)
    log = played.log
    played.use_rules("classic")
    played.edit("Harst", dex=5)
    if reload:
        played.save("fight.json")
        played = open_fight("fight.json")
    played.use_rules("phases")
    assert played.log == log
    played.use_rules("classic")
    assert played["Harst"].dex == 5


def test_a_fight_that_was_never_played_takes_up_the_newer_roster():
    played = Fight("duel", seed=1)
    played.use_rules("classic")
    played.add(YSMARA)
    played.use_rules("roundless")
    assert "Ysmara" in names(played)
    played.undo()
    assert played.rules.system == "classic"


@pytest.mark.parametrize("scenario", ["duel", "demetriose"])
def test_a_roster_change_while_no_answer_stands_is_set_up(scenario):
    played = Fight(scenario, seed=1)
    played.step()
    played.undo()
    played.gm(note="kept")
    played.add(YSMARA)
    assert column(played, "note", "text") == ["GM: kept"]
    played.run()
    played.restart()
    assert "Ysmara" in names(played)
    assert len(played.branches) == 1


def test_each_change_in_set_up_is_undone_by_itself():
    played = fight(fighter("A"), fighter("B"), fighter("C", "B"))
    cast, question = names(played), played.question
    played.add(YSMARA)
    played.remove(cast[2])
    asked = played.question
    played.answered_by(asked.owner, "kit")
    assert played.question != asked
    played.undo()
    assert played.question == asked
    played.undo()
    assert names(played) == [*cast, "Ysmara"]
    played.undo()
    assert (names(played), played.question) == (cast, question)
    for _ in range(3):
        played.redo()
    assert played.question.owner != asked.owner


def test_a_roster_of_many_does_not_swell_the_save(tmp_path):
    table = Fight(seed=1)
    for number in range(40):
        table.add(fighter(f"F{number}", "all on one side"))
    table.save("table.json")
    assert (tmp_path / "table.json").stat().st_size < 40 * 2_500
    assert names(open_fight("table.json")) == names(table)


def broo_at_harst(rules="roundless"):
    script = {"intent": [{"do": "attack", "target": "Harst"}], "delay": [1]}
    party = [dummy(name, "party", answers="kit") for name in ("Harst", "Other")]
    played = fight(
        fighter("Broo", script=script, answers="kit"), *party, clock_only=True, rules=rules
    )
    assert "Broo's blow at Harst is due" in played.question.text
    return played


@pytest.mark.parametrize("rules", SYSTEMS)
@pytest.mark.parametrize(
    "note",
    [
        lambda played: played.answer("head 6"),
        lambda played: played.answer(location="head", damage=6),
        lambda played: played.gm("Harst", location="head", damage=6),
    ],
)
def test_in_clock_only_play_a_felling_wound_spends_the_blow_and_is_dated_by_it(rules, note):
    played = broo_at_harst(rules)
    due = played.time
    note(played)
    assert column(played, "wound", "time") == column(played, "bleeding", "time")[:1] == [due]
    assert [event["time"] for event in events(played, "outcome", "Broo")].count(due) >= 1
    assert played.time > due


@pytest.mark.parametrize("said", ["tail 3", "head", "head -3", "6"])
def test_an_outcome_that_is_neither_nothing_nor_a_wound_is_refused(said):
    with pytest.raises(InputError, match=r"tail|left arm 4"):
        broo_at_harst().answer(said)


def test_a_player_is_asked_what_came_of_his_blow_and_it_can_be_corrected():
    played = fight(fighter("A"), dummy(answers="kit"), clock_only=True)
    played.answer("attack", delay=1)
    played.answer("nothing")
    played.answer("attack", delay=1)
    played.correct(played.answers[-3].number, "chest 2")
    assert (played["B"].hit_points, played.time) == (10, 16)
    # To state his next intent says that the blow did nothing.
    played.answer("attack", delay=1)
    assert (played["B"].hit_points, played.time) == (10, 24)


def interrupted(work, after):
    """Interrupt `work` as it makes one more call than this. Gives how many it made."""
    calls = 0

    def count(frame, event, argument):
        nonlocal calls
        calls += event == "call" and "rqnb" in frame.f_code.co_filename
        if calls > after:
            sys.setprofile(None)
            raise KeyboardInterrupt

    sys.setprofile(count)
    try:
        work()
    except KeyboardInterrupt:
        pass
    finally:
        sys.setprofile(None)
    return calls


@pytest.mark.thorough
@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
def test_an_interrupt_anywhere_leaves_the_fight_whole_and_savable(tmp_path):
    def started(folder):
        played = Fight("duel", seed=1, autosave=tmp_path / folder)
        played.step()
        return played

    whole = started("whole")
    before, calls = whole.log, interrupted(lambda: whole.run(until=8), 10**9)
    ends = set()
    for after in range(0, calls, calls // 150):
        played = started(str(after))
        interrupted(lambda played=played: played.run(until=8), after)
        assert played.log in (before, whole.log)
        ends.add(len(played.log))
        played.save("fight.json", overwrite=True)
        (journal,) = (tmp_path / str(after)).iterdir()
        assert open_fight("fight.json").log == open_fight(journal).log == played.log
        played.run(until=8)
        assert played.log == whole.log
    assert len(ends) == 2
