"""What has become of each combatant at a fight's end."""

from rqnb.model.state import State
from rqnb.rules.rq3.wounds import FELLED, LIMBS, is_maimed

FATES = ("dead", "out", "maimed", "bleeding")
ANY_DEAD = "any_dead"


def any_wound_flows(state: State) -> bool:
    """Return whether anyone is still losing blood."""
    return any(item.kind == "bleed" for item in state.agenda)


def fates_at_the_last_blow(state: State) -> list[tuple[str, str]]:
    """Return who is `out` and who is `bleeding` as the fight ends, each with his id."""
    # A fight that is taken up in its aftermath has been left by everyone.
    standing = ("in", "coming", "left") if state.playing_on else ("in", "coming")
    found = []
    for id, who in state.combatants.items():
        if who.status not in standing:
            found.append(("out", id))
        if "flowing" in who.bleeding.values():
            found.append(("bleeding", id))
    return found


def fates_in_the_end(state: State) -> list[tuple[str, str]]:
    """Return the fates after the aftermath, each with an id, or for `ANY_DEAD` a side."""
    found = []
    for id, who in state.combatants.items():
        if who.status in FELLED:
            found.append(("out", id))
        if who.status == "dead":
            found += [("dead", id), (ANY_DEAD, who.side)]
        for place in who.crippled:
            if who.body.locations[place].part in LIMBS and is_maimed(who, place):
                found.append(("maimed", id))
    return found
