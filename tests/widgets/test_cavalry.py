"""Ground and mounts, as a GM with no Python meets them in the panel."""

import pytest
from arena import column, events, fighter, sword
from clicking import click, control, enter, error_on, fill, options, panel_of

import rqnb

BOW = {"name": "self bow", "attack": 50}
LANCE = {"name": "lance", "attack": 60}
HORSE = "Bran's horse"


def at(name, x, **sheet):
    return fighter(name, position=[x, 0], **sheet)


def asking(name, *cast, rules="roundless"):
    fight = rqnb.Fight({"combatant": list(cast), "rules": rules}, seed=1)
    if not fight.question.text.endswith(f"{name} intend?"):
        fight.run_to("intent", name)
    return fight, panel_of(fight)


def stated(fight, name="A"):
    [event] = events(fight, "intent", name)
    return {key: event[key] for key in ("do", "targets", "to", "metres") if event.get(key)}


@pytest.mark.parametrize(
    ("typed", "intent"),
    [
        ("go 12, -3", {"do": "go", "to": [12, -3]}),
        ("keep distance 15", {"do": "keep distance", "targets": ["Bran"], "metres": 15}),
        ("keep from bra, 15m", {"do": "keep distance", "targets": ["Bran"], "metres": 15}),
        ("shoot to 0, 50, 2", {"do": "shoot", "targets": ["Bran"], "to": [0, 50]}),
        ("shoot, 20 m", {"do": "shoot", "targets": ["Bran"], "metres": 20}),
        ("horse", {"do": "shoot", "targets": [HORSE]}),
        ("attack Bran's horse", {"do": "attack", "targets": [HORSE]}),
        ("dismount", {"do": "dismount"}),
    ],
)
def test_a_rider_s_intents_in_words(typed, intent):
    archer = at("A", 0, mount="horse", weapons=[BOW, sword()])
    fight, panel = asking("A", archer, at("Bran", 30, mount="horse"))
    enter(panel, typed)
    assert stated(fight) == intent


@pytest.mark.parametrize(
    ("gap", "typed", "said"),
    [
        (9, "go", "click the map"),
        (9, "go 5", "not a point"),
        (9, "attack, 5 m", "keeping one's distance"),
        (1, "go 5, 5", "only by fleeing or leaving"),
    ],
)
def test_a_move_that_cannot_be_says_why(gap, typed, said):
    fight, panel = asking("A", at("A", 0), at("B", gap))
    enter(panel, typed, fails=True)
    assert said in error_on(panel)
    assert not events(fight, "intent", "A")


@pytest.mark.parametrize("rules", ["roundless", "classic"])
def test_the_form_takes_a_point_and_refuses_a_wrong_one(rules):
    fight, panel = asking("A", at("A", 0), at("B", 90), rules=rules)
    fill(panel, "Action", "go")
    fill(panel, "to", "north")
    click(panel, "Declare", fails=True)
    assert "'north' is not a point" in error_on(panel)
    fill(panel, "to", "0, 12")
    assert "Runs 12.0 m to (0, 12) by" in panel.summary()
    click(panel, "Declare")
    assert stated(fight) == {"do": "go", "to": [0, 12]}
    assert column(fight, "schedule", "due", "A") == [12 // 3]


def test_the_map_drafts_a_point_or_a_foe():
    fight, panel = asking("A", at("A", 0), at("Bran", 30, mount="horse"))
    form = panel.asking.intent
    panel.act(lambda: form.choose_point((3.04, 4)))
    assert (form.proposal().do, control(panel, "to").value) == ("go", "3, 4")
    panel.act(lambda: form.choose_foe(fight[HORSE].id))
    assert options(panel, "at") == ["Bran", HORSE]
    assert "left foreleg" in options(panel, "aim")
    click(panel, "Declare")
    assert stated(fight) == {"do": "attack", "targets": [HORSE]}


@pytest.mark.parametrize(
    ("gap", "foe_s", "said", "most"),
    [
        # They close 13 m a strike rank, of which the horse covers 10.
        (27, "attack", "20.0 m to (20, 0) by SR 2, and meets B, if B keeps going. That is a c", 29),
        (11, "wait", "10.0 m to (10, 0) by SR 1, and meets B. That is a charge", 29),
        (11, "attack", "7.7 m to (7.7, 0) by SR 1, and meets B, if B keeps going. That is no", 11),
    ],
)
def test_a_preview_allows_for_a_foe_who_is_closing(gap, foe_s, said, most):
    lancer = at("A", 0, mount="horse", weapons=[LANCE], dex=18)
    fight, _ = asking("A", lancer, at("B", gap, script={"intent": [foe_s]}, hit_points=99))
    seen = rqnb.preview(fight, "attack")
    assert said in seen.text
    # An impale does the lance's 1D10+1 twice, and a charge adds the horse's 3D6.
    assert max(seen.odds.damage) == most + 11


def test_the_broo_is_told_before_he_runs_that_it_will_cost_his_parry():
    fight = rqnb.Fight("lancer", seed=1)
    panel = panel_of(fight)
    enter(panel, "", "")
    assert "That is a charge." in panel.summary()
    enter(panel, "delay")
    assert "None is then left to parry or dodge." in panel.summary()
