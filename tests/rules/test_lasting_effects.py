"""How strong a spell or mishap stays, and for how many blows."""

import pytest
from arena import attack, column, dummy, events, fight, fighter

import rqnb

SYSTEMS = ("roundless", "phases", "classic")


def protection(points):
    return {"do": "cast", "spell": "protection", "points": points}


def casting(*points, rules="roundless", **options):
    script = {"intent": [*map(protection, points), "wait"], "casting": [10] * len(points)}
    caster = fighter("A", script=script, spells=["protection 4"], pow=18)
    return fight(caster, dummy(), rules=rules, until=3 if rules == "phases" else 30, **options)


@pytest.mark.parametrize("rules", SYSTEMS)
@pytest.mark.parametrize(("points", "stays"), [((4, 1), 4), ((1, 4), 4), ((2, 2), 2)])
def test_the_stronger_casting_stays(rules, points, stays):
    played = casting(*points, rules=rules)
    assert played["A"].effects["protection"].traits == {"armour": stays}
    assert played["A"].magic_points == 18 - sum(points)


def test_an_equal_casting_renews_it_and_a_weaker_does_not():
    assert len(events(casting(2, 2), "effect")) == 2
    assert len(events(casting(2, 1), "effect")) == 1


# The caster's DEX SR is 3, and B strikes on 7. So under classic rules the two share a strike rank
# when the spell has 4 points, and B's DEX says who is first.
@pytest.mark.parametrize("rounds", [1, 3])
@pytest.mark.parametrize(
    ("rules", "points", "dex"),
    [("phases", 4, 10), ("classic", 2, 10), ("classic", 4, 10), ("classic", 4, 15)],
)
def test_a_spell_of_n_rounds_meets_n_blows(rules, points, dex, rounds):
    script = {"intent": [protection(points), "wait"], "casting": [10]}
    caster = fighter("A", script=script, spells=["protection 4"], armour=20)
    foe = fighter("B", script={"intent": [attack("A")], "attack": [40] * 6}, dex=dex)
    until = 6 if rules == "phases" else 60
    played = fight(caster, foe, rules=rules, until=until, spell_rounds=rounds)
    wounds = column(played, "wound", "damage_terms")
    assert len(wounds) == 6
    assert sum(["protection", -points] in terms for terms in wounds) == rounds


def test_a_short_fall_does_not_end_a_long_one():
    class Trips(rqnb.HouseRule):
        def after_blow(self, table, blow):
            table.knock_down(blow.defender, 1)

    cast = [fighter("A", script={"intent": [attack(), "wait"], "attack": [90]}), dummy()]
    played = rqnb.Fight({"combatant": cast}, house_rules=[Trips], seed=1)
    played.gm("B", prone=True)
    played.run(until=60)
    assert "knocked down" in played["B"].effects


def test_fatigue_never_rises_above_its_maximum():
    played = rqnb.Fight("duel", seed=1)
    fresh = played["Harst"].fatigue_points
    played.gm("Harst", fatigue=-5)
    played.gm("Harst", fatigue=50)
    assert played["Harst"].fatigue_points == fresh
    assert column(played, "fatigue", "change") == [-5, 5]
    with pytest.raises(rqnb.InputError, match="Harst is not tired"):
        played.gm("Harst", fatigue=1)
