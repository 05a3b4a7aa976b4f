"""How few fights advice needs, and how much it is worth: `python tests/benchmarks/advice.py`."""

import sys
from collections import Counter
from functools import partial

import numpy as np

import rqnb
from rqnb.play.fight import node_of
from rqnb.studies import intervals
from rqnb.studies.advice import BUDGET, Advice, Race, Runner

STOCK, RACES = 3_000, 300
DUELS, FIGHTS_A_DECISION, FIGHTS_A_CHECK = 40, 2_000, 400


def positions():
    start = rqnb.Fight("duel", seed=1, house_rules=["riposte"])
    start.run_to("intent", "Harst")
    hurt = rqnb.Fight("duel", seed=1, house_rules=["all-out attack"])
    hurt.gm("Gorrag", damage=4, location="head")
    hurt.run_to("intent", "Harst")
    return {"the duel's start": start, "a hurt troll, with all-out attack": hurt}


def stock_of(fight):
    """Each option's result in many fights on the same dice. Its mean is taken as the truth."""
    runners = Advice(node_of(fight), 1, 1).race.runners
    return np.array([[runner.play(n)[0] for n in range(STOCK)] for runner in runners])


def raced(stock, budget, rng):
    drawn = rng.integers(STOCK, size=20 * BUDGET)

    def play(row, number):
        return bool(row[drawn[number]]), False

    race = Race([Runner(partial(play, row)) for row in stock], budget)
    for _ in race.running():
        pass
    return next(n for n, one in enumerate(race.runners) if one is race.leader), race.fights


def equal_share(truth, rate, rng):
    """The fights, on independent dice, that pick the best as often."""
    each = 4
    while each < 10**6:
        wins = rng.binomial(each, truth, (20_000, len(truth))) + rng.random((20_000, len(truth)))
        if np.mean(truth[wins.argmax(axis=1)] == truth.max()) >= rate:
            break
        each += max(1, each // 20)
    return each * len(truth)


def thrift():
    rng = np.random.default_rng(1)
    for name, fight in positions().items():
        truth = (stock := stock_of(fight)).mean(axis=1)
        print(f"{name}: {len(truth)} options, the best two {np.sort(truth)[:-3:-1].round(3)}")
        for budget in (600, BUDGET):
            picks, fights = zip(*(raced(stock, budget, rng) for _ in range(RACES)), strict=True)
            rate = min(np.mean(truth[list(picks)] == truth.max()), 1 - 1 / RACES)
            usual, mean = equal_share(truth, rate, rng), np.mean(fights)
            print(
                f"  at most {budget}: {rate:.1%} right in {mean:.0f} fights; "
                f"an equal share needs {usual}; ratio {mean / usual:.2f}"
            )


def gain_by(fight, text, seed):
    """What this answer adds to the chance of winning, against the usual one, on other dice."""
    advice = Advice(node_of(fight), seed, 1)
    chosen = [words for _, words in advice.answers].index(text)
    usual, other = advice.race.runners[0], advice.race.runners[chosen]
    return np.mean([other.play(n)[0] - usual.play(n)[0] for n in range(FIGHTS_A_CHECK)])


def worth():
    """A duel's gains add up, on average, to the difference in wins (Kakade and Langford, 2002).

    They vary far less than who wins, which would take thousands of advised duels to tell.
    """
    gains, wins, taken = np.zeros(DUELS), Counter(), Counter()
    for seed in range(DUELS):
        usual, advised = (rqnb.Fight("duel", seed=seed, house_rules=["riposte"]) for _ in range(2))
        usual.run()
        while question := advised.question:
            if question.owner != "c1" or not question.is_decision:
                advised.step()
                continue
            advice = rqnb.advise(
                advised, FIGHTS_A_DECISION, seed=len(advised.answers) + 1000 * seed
            )
            best = advice.options[0]
            if best.text != advice.answers[0][1]:
                gain = gain_by(advised, best.text, advice.seed + 10**6)
                gains[seed] += gain
                taken[best.text] += gain / DUELS
            advised.answer(best.answer)
        wins.update({"advised": advised.winner == "clan", "sensible": usual.winner == "clan"})
    low, high = intervals.of_mean(gains.sum(), gains @ gains, DUELS)
    print(f"Harst's wins in {DUELS} duels: {dict(wins)}")
    print(f"advice adds {gains.mean():+.1%} (95%: {low:+.1%} to {high:+.1%}), most of it by:")
    for text, gain in taken.most_common(6):
        print(f"  {gain:+.1%} {text}")


if __name__ == "__main__":
    for part in (thrift, worth):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
