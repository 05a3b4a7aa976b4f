"""Growth with size: `python tests/benchmarks/scale.py`. Each line is ten times the one before."""

import gc
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from clicks import endless

import rqnb
from rqnb.model.dice import dice

SAMPLE = Path(__file__).parent.parent / "rosters" / "samples" / "rq3-book.txt"


def cost(work):
    """Seconds, best of five; then bytes at the peak, measured apart since that slows it."""
    spans = []
    for _ in range(5):
        gc.collect()
        start = time.perf_counter()
        work()
        spans.append(time.perf_counter() - start)
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return min(spans), peak


def tenfold(name, work_for):
    (t1, m1), (t10, m10) = cost(work_for(1)), cost(work_for(10))
    print(
        f"{name}: {t1 * 1000:.1f} ms, then {t10 / t1:.1f} times the time "
        f"and {m10 / m1:.1f} times the memory"
    )


def crowd(rules, until):
    def work_for(times):
        print(
            f"  {10 * times} combatants: {len(endless(10 * times, until, rules).answers)} answers"
        )
        return lambda: endless(10 * times, until, rules)

    return work_for


def saved(size, until):
    path = folder / f"{size}-{until}.json"
    endless(size, until).save(path, overwrite=True)
    print(f"  a save of {size} combatants at SR {until}: {path.stat().st_size / 1e6:.2f} MB")
    return lambda: rqnb.open_fight(path)


def autosaved(times):
    endless(10, 60 * times).save(folder / "long.json", overwrite=True)
    fight = rqnb.open_fight(folder / "long.json", autosave=folder)
    fight.step()
    return lambda: [fight.step() for _ in range(50)]


def paste(times):
    text = "\n\n".join([SAMPLE.read_text("utf-8")] * 10 * times)
    return lambda: rqnb.read_roster(text)


def expression(times):
    return lambda: dice.__wrapped__("+".join(["1D6"] * 100 * times)).roll(1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        tenfold("playing 10 combatants for 60 SR, or 600", lambda n: lambda: endless(10, 60 * n))
        for rules, until in {"roundless": 60, "classic": 60, "phases": 6}.items():
            tenfold(f"{rules} to {until}, with 10 combatants or 100", crowd(rules, until))
        tenfold("opening a save of 60 SR, or 600", lambda n: saved(10, 60 * n))
        tenfold("opening a save of 10 combatants, or 100", lambda n: saved(10 * n, 60))
        tenfold("50 answers with autosave, after 60 SR or 600", autosaved)
        tenfold("reading 10 stat blocks, or 100", paste)
        tenfold("an expression of 100 dice, or 1,000", expression)
