import re

from arena import FACE, HIT, MISS, dummy, fight, fighter

import rqnb
from rqnb.charts.key import BORDER
from rqnb.charts.timeline import present


def order(picture, phase):
    return re.findall(rf"(\d+)\. (\w+): .*\(round \d+, {phase} phase", repr(picture))


def labels(picture):
    return [label.text for label in picture._sketch.labels]


def test_after_a_delay_everyone_keeps_his_place():
    lancer = rqnb.Fight("lancer", seed=1)
    lancer.run_to("move")
    assert order(present(lancer), "charge") == [("1", "Tavi"), ("2", "Broo")]
    lancer.answer("delay")
    # Newton: he can "delay his move and force slower opponents to move first".
    assert order(present(lancer), "charge") == [("1", "Broo"), ("2", "Tavi")]
    assert any(text.startswith("delayed") for text in labels(present(lancer)))
    lancer.answer("charge")
    lancer.answer("charge")
    # Melee goes from the least weapon SR, and a lance's is less than a short spear's.
    assert lancer.log[-1]["phase"] in ("charge", "melee")
    while lancer.log[-1]["phase"] in ("charge", "melee") and not lancer.over:
        assert order(present(lancer), "melee") == [("1", "Tavi"), ("2", "Broo")]
        lancer.step()


def felled_in_round_3():
    """5 to a head of 4 hit points, from 12 in all."""
    script = {"attack": [MISS, MISS, HIT], "location": [FACE["head"]], "damage": [5]}
    return fight(fighter("A", script=script), dummy(), rules="phases", until=9)


def test_a_hit_names_its_victim_and_the_fallen_have_a_fate():
    played = felled_in_round_3()
    for picture in (rqnb.timeline(played), present(played, 480), present(played, 1100)):
        assert {"5 to head: 7 hp", "unconscious"} <= set(labels(picture))
        assert any(re.fullmatch("→ B('s head)? for 5", text) for text in labels(picture))


def test_it_draws_only_the_rounds_that_happened_and_no_box_for_a_hold():
    picture = rqnb.timeline(felled_in_round_3())
    rounds = [text for text in labels(picture) if text.startswith("Round")]
    assert rounds == ["Round 1", "Round 2", "Round 3"]
    assert "hold" not in labels(picture)
    assert len(picture._sketch.outlines[BORDER]) == 3


def test_a_late_spell_and_a_shot_share_a_phase():
    script = {"intent": [{"do": "cast", "spell": "bladesharp"}, "shoot"], "attack": [MISS]}
    weapons = [{"name": "broadsword", "attack": 50}, {"name": "self bow", "attack": 60}]
    archer = fighter("A", script=script, spells=["bladesharp 1"], weapons=weapons, position=[0, 0])
    played = fight(
        archer, dummy(position=[30, 0]), rules="phases", until=2, spells_land="next round"
    )
    assert order(rqnb.timeline(played, start=2, end=2), "fire") == [("1", "A"), ("2", "A")]
