"""A user who does anything that the fight allows, in any order, gets no error but ours."""

import random

import pytest
from arena import dummy, fighter, random_scenario, sword

import rqnb
from rqnb import Fight, InputError
from rqnb.charts.timeline import present
from rqnb.model.dice import dice
from rqnb.rules.systems import SYSTEMS


def any_intent(rng, menu):
    offer = rng.choice(menu.legal())
    targets = rng.sample(
        offer.targets,
        rng.randint(1, min(offer.most_targets, len(offer.targets))) if offer.targets else 0,
    )
    intent = {
        "do": offer.do,
        "targets": targets,
        "spell" if offer.do == "cast" else "weapon": offer.using,
    }
    intent["aim"] = rng.choice(["head", "left leg", None, None]) if offer.aims else None
    intent["to"] = [rng.uniform(-30, 30), rng.uniform(-30, 30)] if offer.do == "go" else None
    return intent | {"defend_with": rng.choice([None, *menu.defences])}


def any_answer(rng, question):
    if question.menu:
        return any_intent(rng, question.menu)
    if question.dice:
        ends = dice(question.dice).lowest, dice(question.dice).highest
        return rng.choice([*ends, rng.randint(*ends), rng.randint(*ends)])
    return rng.choice(question.choices).value if question.choices else None


def any_change(rng):
    return rng.choice(
        [
            *({"penalty": rng.randint(-3, 9)}, {"ask": True}, {"first": True}, {"remove": True}),
            *(
                {"bring_back": True},
                {"bring_back": True},
                {"intent": rng.choice(["flee", "wait", "attack"])},
            ),
            {"damage": "1D6", "location": rng.choice(["right arm", "left leg", "head", None])},
            *(
                {"heal": 5, "location": rng.choice(["head", "right arm"])},
                {"bleed": rng.random() < 0.5},
            ),
            *({"start": "smoke"}, {"end": "smoke"}, {"play_on": True}, {"play_on": True}),
        ]
    )


def handle(rng, fight):
    who, luck = rng.choice(list(fight.state.combatants)), rng.random()
    if luck < 0.15 or fight.over:
        fight.gm(who, **any_change(rng))
    elif luck < 0.17:
        fight.edit(
            who,
            **rng.choice(
                [{"weapons": []}, {"dex": 20}, {"con": 3}, {"side": "side 0"}, {"spells": []}]
            ),
        )
    elif luck < 0.18:
        fight.add(fighter("New", "side 1", creature=rng.choice(["horse", "broo"])))
    elif luck < 0.21:
        rng.choice([fight.undo, fight.redo])()
    elif luck < 0.23 and fight.answers:
        wrong = rng.choice(fight.answers)
        fight.correct(wrong.number, any_answer(rng, wrong.question))
    elif luck < 0.25:
        fight.run(until=fight.time + rng.randint(0, 3))
    elif luck < 0.45 or not fight.question.owner:
        fight.step()
    else:
        answer = any_answer(rng, fight.question)
        if fight.question.menu:
            rqnb.preview(fight, answer)
        fight.answer(answer)


def handled_roughly(seed, rules):
    rng = random.Random(seed)
    fight = Fight(random_scenario(seed, rules), seed=seed, options={"clock_only": seed % 9 == 8})
    for turn in range(150):
        before = fight.state
        try:
            handle(rng, fight)
        except InputError:
            assert fight.state == before
        if turn % 25 == 0:
            present(fight)
    fight.save("fight.json", overwrite=True)
    opened = rqnb.open_fight("fight.json")
    assert (opened.state, opened.log, opened.question) == (fight.state, fight.log, fight.question)
    assert opened.run() == fight.run()
    times = [event["time"] for event in fight.log]
    assert times == sorted(times)
    assert repr(rqnb.timeline(fight))


@pytest.mark.thorough
@pytest.mark.parametrize("rules", SYSTEMS)
@pytest.mark.parametrize("seed", range(10))
def test_rough_handling(seed, rules):
    handled_roughly(seed, rules)


def test_a_correction_keeps_the_gm_s_changes_in_their_order():
    """B's blow comes first after the correction, but the note made at it needs the newcomer."""
    fight = Fight({"combatant": [fighter("A", dex=13), fighter("B")]}, seed=1)
    fight.answer("attack", delay=1)
    fight.answer("attack", delay=1)
    fight.add(fighter("New", "B", enters=30))
    fight.answer(90)
    fight.answer("attack", delay=1)
    assert repr(fight).startswith("SR 8. B attacks")
    fight.gm("New", note="On his way")
    fight.answer(90)
    fight.correct(4, 3)
    assert [event["actor"] for event in fight.log.only("gm", "note")] == ["New", "New"]


def test_one_who_waits_gives_up_a_defence_that_is_taken_from_him():
    cast = [fighter("A", dex=9, weapons=[sword(parry=50)]), dummy()]
    fight = Fight({"combatant": cast}, rules="phases", seed=1)
    fight.answer("wait", defend_with="broadsword")
    fight.edit("A", weapons=[])
    fight.run(until=2)
    assert (fight["A"].intent.do, fight["A"].intent.defend_with) == ("wait", None)
