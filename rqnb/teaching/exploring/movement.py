"""How far one can go under Newton's phases, and where a charge ends."""

from typing import Any, NamedTuple

from rqnb.model.intent import Intent
from rqnb.rules.newton import movement, riding
from rqnb.rules.newton.phases import PhaseRounds
from rqnb.rules.rq3.riding import pace
from rqnb.rules.systems import Rules
from rqnb.teaching.exploring.bench import Bench, sparring
from rqnb.teaching.exploring.topic import Knob, Settings, Topic, slider

MOVERS: dict[str, dict[str, Any]] = {
    "a human": {},
    "a broo": {"creature": "broo"},
    "a rider": {"mount": "horse"},
}
FARTHEST = 60


class Charge(NamedTuple):
    """All along one line, in metres, with the foe at 0."""

    pace: float
    move_rate: float
    rings: dict[str, float]
    start: float
    stop: float
    meets: bool
    takes_action: bool
    overrun_to: float | None

    @property
    def says(self) -> str:
        text = f"At {self.pace:g} m an SR, Move Rate is {self.move_rate:g}. "
        text += f"The charge goes {metres(self.stop - self.start)}, and "
        text += "stops next to the foe. " if self.meets else f"ends {metres(-self.stop)} from him. "
        text += "It takes an action." if self.takes_action else "It takes no action."
        if self.overrun_to is not None:
            text += f" In the Retreat phase he must ride on {metres(self.overrun_to - self.stop)}."
        return text

    @property
    def details(self) -> list[str]:
        return [", ".join(f"{name} {metres(radius)}" for name, radius in self.rings.items())]


def metres(length: float) -> str:
    return f"{round(length, 1):g} m"


def _knobs(rules: Rules) -> list[Knob]:
    return [
        Knob("mover", "Mover", tuple(MOVERS), "a human"),
        slider("metres", "Metres from the foe", 2, FARTHEST, 16),
    ]


def _charge(rules: Rules, settings: Settings) -> Charge:
    assert isinstance(rules, PhaseRounds)
    start = -settings["metres"]
    sheet = MOVERS[settings["mover"]] | {"position": [start, 0]}
    bench = Bench(rules, sparring(rules, sheet, {"position": [0, 0]}).state)
    who, overrun_to = bench.fighter, None
    rings = {
        "full move": rules.full_move(who),
        "free move": rules.free_move(who),
        "retreat": rules.retreat_move(who),
    }
    charge = Intent("charge", (bench.foe.id,))
    way = movement.route(rules, bench.state, who, charge, rings["full move"])
    if way.metres:
        movement.follow(bench.table, rules, who, "charge", way)
    if riding.must_overrun(rules, who):
        overrun_to = way.end[0] + riding.overrun(bench.table, rules, who)
    ending = way.end[0], bool(way.met), way.takes_action, overrun_to
    return Charge(pace(rules, who), rules.move_rate(who), rings, start, *ending)


MOVEMENT = Topic(_knobs, _charge, ("phases",))
