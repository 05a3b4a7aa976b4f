"""Odds and simulation under a house rule: `python tests/benchmarks/lab.py [NAME...]`.

Each figure is a ratio within this run.
"""

import sys
import time
import tracemalloc
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

import icepool_exchange

import rqnb

RULED = {"house_rules": ["riposte"]}
RUN = {"seed": 1, "progress": False, **RULED}


def timed(work, clock=time.process_time):
    start = clock()
    result = work()
    return clock() - start, result


def in_turn(times, *works):
    """The best time and the result of each, taken in turn so that a busy spell slows all alike."""
    runs = [[timed(work) for work in works] for _ in range(times)]
    return [min(each, key=lambda run: run[0]) for each in zip(*runs, strict=True)]


def duels(fights=1500):
    ((seconds, _),) = in_turn(5, lambda: rqnb.simulate("duel", fights, jobs=1, **RUN))
    print(f"duels a second: {fights / seconds:.0f}")


def workers(fights=20_000):
    def run(jobs):
        return rqnb.simulate("duel", fights, jobs=jobs, **RUN).wins

    # The workers' processor time is not this process's, so this one goes by the wall clock.
    one, wins = timed(lambda: run(1), time.perf_counter)
    two, same = timed(lambda: run(2), time.perf_counter)
    assert wins == same
    print(f"two workers against one, {fights:,} duels: {one / two:.2f} times (target 1.6)")


def exchange():
    fight = rqnb.Fight(icepool_exchange.SCENARIO, **RULED)
    fight.run_to("attack")
    (ours, found), (theirs, expected) = in_turn(
        100, lambda: rqnb.odds(fight), icepool_exchange.location_and_damage
    )
    assert [found.location, found.damage] == expected
    print(
        f"one exchange: {ours * 1000:.1f} ms, icepool {theirs * 1000:.1f} ms, "
        f"ratio {ours / theirs:.2f}"
    )


def pairing(fights=12_000):
    paired = rqnb.compare("duel", {"bleed_every": 10}, fights, **RUN).records[0]
    variance = ((paired["high"] - paired["low"]) / 2 / 1.96) ** 2 * fights
    apart = sum(paired[side] * (1 - paired[side]) for side in ("base", "changed"))
    print(f"fights needed, paired against independent: 1/{apart / variance:.0f} (target 1/50)")


def memory():
    peaks = []
    for fights in (400, 400, 4000):
        tracemalloc.start()
        rqnb.simulate("duel", fights, jobs=1, **RUN)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    print(f"peak memory: {peaks[1] / 1e3:.0f} kB for 400 fights, {peaks[2] / 1e3:.0f} kB for 4,000")


if __name__ == "__main__":
    for name in sys.argv[1:] or ("duels", "workers", "exchange", "pairing", "memory"):
        globals()[name]()
