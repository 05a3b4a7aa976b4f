"""How many of these make it a fair fight?"""

from collections.abc import Generator

from rqnb.model.roster import MOST_COMBATANTS
from rqnb.play.autoplayer import members
from rqnb.play.start import starting_state
from rqnb.studies.batches import opening, play
from rqnb.studies.setups import Setup

TRIAL, MOST_TRIED, STEPS = 16, 32, 7


def numbers_to_try(base: Setup, whom: str, seed: int) -> Generator[None, None, list[int]]:
    """From one up to as many as mostly win, found by doubling. It pauses after each fight."""
    state = starting_state(base.scenario, base.rules)
    ids = members(whom, state)
    side, room = state.combatants[ids[0]].side, MOST_COMBATANTS - len(state.combatants) + len(ids)
    most = 2
    while most < MOST_TRIED:
        setup, wins = base.changed({f"{whom}.count": min(most, room)}), 0
        start = opening(setup)
        for number in range(TRIAL):
            wins += ("wins", side) in play(setup, start, seed, number)
            yield
        if wins >= TRIAL * 0.7:
            break
        most *= 2
    most = min(max(most, 3), room)
    # Half as many mostly lost, so the answer is seldom far below that.
    least = max(1, min(most // 2 - most // 8, most - STEPS + 1))
    return sorted({round(least + (most - least) * n / (STEPS - 1)) for n in range(STEPS)})
