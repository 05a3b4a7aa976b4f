"""Clicks on the timeline and the cards."""

from arena import FACE, MISS, blow, column, dummy, fight, fighter
from clicking import click, control, error_on, fill, panel_of, pick, picks


def test_a_bar_gives_its_sum_and_its_dice_and_one_can_be_changed():
    played = blow(location=[FACE["chest"]], damage=[3])
    pick(panel := panel_of(played), "Timeline", "bar")
    assert "on 8 = 0 (now) + 5 (melee SR) + 2 (weapon SR) + 1 (D3)" in panel.summary()
    assert [control(panel, die).value for die in ("delay D3", "attack D100")] == ["1", "40"]
    fill(panel, "damage D8+1", "5")
    click(panel, "Change it")
    assert played["B"].hit_points == 12 - 5
    fill(panel, "delay D3", "4")
    click(panel, "Change it", fails=True)
    click(panel, "Undo")
    assert played["B"].hit_points == 12 - 3
    assert "delay D3" not in panel.summary()


def test_two_dice_are_not_changed_at_once():
    pick(panel := panel_of(blow()), "Timeline", "bar")
    fill(panel, "delay D3", "2")
    fill(panel, "attack D100", "2")
    click(panel, "Change it", fails=True)
    assert "one of these at a time" in error_on(panel)


def test_a_place_on_a_body_is_wounded_and_healed_by_dice():
    played = fight(dummy("A"), dummy(), until=1)
    pick(panel := panel_of(played), "Combatants", "place", played["B"].id, "chest")
    fill(panel, "Points", "4")
    click(panel, "Damage")
    fill(panel, "Points", "1D1+2")
    click(panel, "Heal")
    assert played["B"].location_hp["chest"] == 5 - 4 + 3


def test_a_name_on_the_timeline_leads_to_the_sheet():
    played = fight(dummy("A"), dummy(), until=1)
    pick(panel := panel_of(played), "Timeline", "who", played["B"].id)
    click(panel, "Edit the sheet")
    assert control(panel, "Name").value == "B"


def test_scrolling_back_moves_nothing_and_a_click_goes_there():
    played = fight(fighter("A", script={"delay": [3] * 40, "attack": [MISS] * 40}), dummy())
    played.run(until=200)
    panel = panel_of(played)
    assert ["time", 25] not in picks(panel, "Timeline")
    control(panel, "Timeline")._handle_custom_msg({"scroll": 1e9}, [])
    assert (played.time, control(panel, "◂ Earlier").disabled) == (200, True)
    pick(panel, "Timeline", "time", 25)
    assert column(played, "attack", "time") == [10, 20]
    click(panel, "Undo")
    assert played.time == 200


def test_a_changed_die_does_not_stop_for_luck():
    played = fight(
        fighter("A", luck=1, script={"attack": [1, 1], "damage": [2]}),
        dummy(armour=9, hit_points=90),
    )
    played.run(until=25)
    pick(panel := panel_of(played), "Timeline", "bar")
    fill(panel, "attack D100", str(MISS))
    click(panel, "Change it")
    assert (column(played, "attack", "roll")[:2], played.time) == ([MISS, 1], 25)
