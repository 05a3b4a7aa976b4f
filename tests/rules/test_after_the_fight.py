"""The aftermath: spells and First Aid after the last blow, and the fates that follow."""

import pytest
from arena import attack, dummy, events, fight, fighter, random_scenario

import rqnb

SYSTEMS = ("roundless", "phases", "classic")


def won_with_a_friend_bleeding(rules, healer):
    """The GM cuts down A's friend and both foes, and A is left alone on his feet."""
    cast = healer, dummy("Friend", "A", con=18, siz=18), dummy("B", con=18, siz=18)
    played = fight(*cast, rules=rules)
    played.gm("Friend", damage=9, location="chest")
    played.gm("B", damage=9, location="chest")
    assert played.winner == "A"
    played.gm(play_on=True)
    return played


@pytest.mark.parametrize("rules", SYSTEMS)
def test_heal_can_be_cast_again_and_again_after_the_fight(rules):
    script = {"casting": [10, 10], "con": [99] * 9}
    played = won_with_a_friend_bleeding(rules, fighter("A", script=script, spells=["heal 3"]))
    for _ in range(2):
        played.run_to("intent", "A")
        played.answer("cast", spell="heal", points=3, targets=["Friend"])
        played.run_to("casting")
        played.step()
    # A chest of 8 takes 9, and then gets back 3 twice.
    assert played["Friend"].location_hp["chest"] == 5
    assert played["A"].magic_points == 4


@pytest.mark.parametrize("rules", SYSTEMS)
@pytest.mark.parametrize("tactics", ["sensible", "passive"])
def test_the_winners_heal_their_own_and_nobody_else(rules, tactics):
    healer = fighter("A", script={"casting": [10] * 5}, spells=["heal 2"], tactics=tactics)
    played = won_with_a_friend_bleeding(rules, healer)
    played.run()
    assert {event["actor"] for event in events(played, "heal")} == {"Friend"}
    assert not played["Friend"].bleeding


def test_one_of_a_beaten_side_does_not_tend_his_friends():
    left = dummy("C", "B", first_aid=100, script={"intent": ["leave"]})
    played = fight(fighter("A", script={"intent": ["wait"]}), dummy("B"), left, until=10)
    played.gm("B", damage=6, location="chest")
    played.gm(play_on=True)
    played.run()
    assert not events(played, "first_aid")


def dead_after_playing_on(scenario, rules, number):
    played = rqnb.Fight(scenario, rules=rules, seed=1, number=number)
    played.run()
    length, blows = played.time, len(events(played, "attack"))
    played.gm(play_on=True)
    played.run()
    dead = [who.name for who in played.state.combatants.values() if who.status == "dead"]
    return length, blows, dead


@pytest.mark.thorough
@pytest.mark.parametrize("rules", SYSTEMS)
@pytest.mark.parametrize("scenario", ["duel", random_scenario(3, count=5)], ids=["duel", "five"])
def test_a_simulation_counts_those_who_die_when_the_gm_plays_on(scenario, rules):
    if not isinstance(scenario, str):
        scenario = scenario | {"options": {}}
    result = rqnb.simulate(scenario, 25, rules=rules, seed=1)
    for row in result.rows():
        length, blows, dead = dead_after_playing_on(scenario, rules, row["fight"])
        assert (row["length"], row["blows"], row["deaths"]) == (length, blows, len(dead))
        assert all(row[f"{name} dead"] and row[f"{name} out"] for name in dead)


def hopeless():
    """A strikes B's chest for 10 of its 5 points. Under classic rules, that gets no CON roll."""
    script = {"intent": [attack()], "attack": [40], "location": [12], "damage": [9]}
    cast = [fighter("A", script=script, damage_bonus="1"), dummy()]
    return {"combatant": cast, "rules": "classic", "options": {"round_limit": 1}}


def test_the_winner_is_not_out_and_a_short_time_limit_saves_nobody():
    winner, loser = rqnb.simulate(hopeless(), 5, seed=1).combatants
    assert (winner["out"]["mean"], winner["dead"]["mean"]) == (0, 0)
    assert (loser["out"]["mean"], loser["dead"]["mean"], loser["bleeding"]["mean"]) == (1, 1, 1)


def test_a_forecast_of_a_finished_fight_counts_those_who_will_bleed_to_death():
    played = rqnb.Fight(hopeless(), seed=1)
    played.run()
    assert played["B"].hit_points == 2
    assert rqnb.forecast(played, 5, seed=1).any_dead["B"]["mean"] == 1


def test_tactics_in_python_are_not_asked_after_the_fight():
    def always_attacks(turn):
        return rqnb.Intent("attack") if turn.purpose == "intent" else None

    result = rqnb.simulate(hopeless(), 3, seed=1, tactics={"A": always_attacks})
    assert result.wins["A"] == 3


def test_advice_counts_a_death_after_the_last_blow():
    """A has 1 hit point, a wound that nothing stops, and nobody to fight but one who flees."""
    cast = fighter("A", first_aid=0), fighter("B", script={"intent": ["flee"]}, dex=9)
    played = fight(*cast, rules="classic", con_multiplier=0)
    played.gm("A", damage=11)
    played.gm("A", bleed=True, location="left arm")
    played.run_to("intent", "A")
    # Only a roll of 01 to 05 succeeds, whether it is First Aid or CON.
    assert all(option.dies > 0.6 for option in rqnb.advise(played, 600, seed=1).options)
