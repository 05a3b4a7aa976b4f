"""The live pictures of time: strike ranks, actions, clocks, and movement in a round."""

from itertools import pairwise
from typing import Any, NamedTuple

from rqnb.model.dice import dice
from rqnb.model.errors import listed
from rqnb.model.intent import Intent
from rqnb.model.terms import Term, total, working
from rqnb.play.fight import Fight
from rqnb.rules.newton import movement
from rqnb.rules.newton.phases import PhaseRounds
from rqnb.rules.rq3.riding import pace
from rqnb.rules.systems import Rules
from rqnb.teaching.exploring.topic import (
    FIGHTER,
    FOE,
    Band,
    Knob,
    PracticeTable,
    Settings,
    Topic,
    armed,
    bands_of,
    die_knobs,
    face_of,
    in_words,
    slider,
    sparring,
)

SCORES = range(3, 26)
WEAPONS = ("dagger", "broadsword", "bastard sword", "greatsword", "long spear", "pike")
BLOW = {"do": "attack", "weapon": "broadsword"}
INTENTS: dict[str, dict[str, Any]] = {
    "a blow": BLOW,
    "an aimed blow": {**BLOW, "aim": "head"},
    "a split in two": {**BLOW, "targets": [FOE, "Second"]},
    "a split in three": {**BLOW, "targets": [FOE, "Second", "Third"]},
    "a shot": {"do": "shoot"},
    "a 2-point spell": {"do": "cast", "spell": "protection", "points": 2},
    "fleeing": {"do": "flee"},
}
NAMES = {"attack": "blow", "fire": "shot", "load": "loaded", "cast": "spell", "flee": "away"}
RESOLVING = ("attack", "casting", "intent", "resolved")
"""Once one of these is asked for, the wind-up is over."""
LAST = 48
CLOCK_WORDS = {"fatigue": ("enters", "fatigue point"), "bleed": ("starts to bleed", "hit point")}
MOST_TICKS = 60
"""How many ticks of a clock are played, to see whether they keep in step."""
MOVERS: dict[str, dict[str, Any]] = {
    "a human": {},
    "a broo": {"creature": "broo"},
    "a rider": {"mount": "horse"},
}
FARTHEST = 60


class Bar(NamedTuple):
    """One action's wind-up, as the terms of its strike rank."""

    name: str
    terms: list[Term]
    """The first is the time that it counts from."""

    @property
    def due(self) -> int:
        """The strike rank on which the action falls."""
        return total(self.terms)


class Scale(NamedTuple):
    """A table that turns a characteristic into strike ranks, and his place in it."""

    name: str
    bands: list[Band]
    score: int


class Timing(NamedTuple):
    """The figures of an action's time: its bars, any tables, and a line on the fighter."""

    bars: list[Bar]
    scales: list[Scale]
    about: str

    @property
    def says(self) -> str:
        sums = [
            f"{bar.name.capitalize()} on {bar.due} = {working(bar.terms)}." for bar in self.bars
        ]
        return self.about + "\n" + ("\n".join(sums) or "It cannot be done in this round.")

    @property
    def details(self) -> list[str]:
        return [f"{one.name} SR, by {one.name}. {in_words(one.bands)}" for one in self.scales]


def _bars(fight: Fight, intent: dict[str, Any], settings: Settings) -> list[Bar]:
    """State the intent in a real fight, and return what is scheduled until the action falls."""
    fight.run_to("intent", FIGHTER)
    events = list(fight.answer(intent))
    faces = {"delay": settings.get("d3")}
    others = dict.fromkeys(("delay", "aim_delay", "split_delay"), settings.get("other_d3"))
    while (asked := fight.question) and asked.purpose not in RESOLVING:
        if asked.dice:
            wanted = faces.pop(asked.purpose, others.get(asked.purpose))
            events += fight.answer(face_of(dice(str(asked.dice)), wanted))
        else:
            events += fight.step()
    return [
        Bar(NAMES.get(one["action"]) or one["action"], [Term(*term) for term in one["terms"]])
        for one in events
        if one["kind"] == "schedule" and one["actor_id"] == fight[FIGHTER].id
    ]


def _blow_knobs(rules: Rules) -> list[Knob]:
    knobs = [
        Knob("dex", "DEX", SCORES, 13),
        Knob("siz", "SIZ", SCORES, 13),
        Knob("weapon", "Weapon", WEAPONS, "broadsword"),
        *die_knobs("d3", "{}", getattr(rules, "delay_die", "0"), 2),
    ]
    if rules.system == "roundless":
        knobs.append(slider("now", "Now", 0, 15, 0))
    return knobs


def _blow(rules: Rules, settings: Settings) -> Timing:
    dex, siz, weapon = settings["dex"], settings["siz"], settings["weapon"]
    sheet = {"dex": dex, "siz": siz, "enters": settings.get("now", 0), **armed(weapon, 60)}
    fight = sparring(rules, sheet)
    who = fight[FIGHTER]
    about = f"Melee SR is {who.melee_sr} = {who.dex_sr} (DEX SR) + {who.siz_sr} (SIZ SR)."
    scales = [
        Scale("DEX", bands_of(SCORES, rules.dex_sr), dex),
        Scale("SIZ", bands_of(SCORES, rules.siz_sr), siz),
    ]
    return Timing(_bars(fight, {"do": "attack", "weapon": weapon}, settings), scales, about)


def _action_knobs(rules: Rules) -> list[Knob]:
    can_aim = rules.may_aim()
    actions = tuple(name for name, intent in INTENTS.items() if can_aim or "aim" not in intent)
    dice_used = [getattr(rules, option) for option in ("delay_die", "aim_die", "split_die")]
    widest = max(dice_used, key=lambda die: dice(die).highest)
    return [
        Knob("action", "Action", actions, actions[0]),
        Knob("skill", "Skill", range(10, 601, 10), 80),
        *die_knobs("d3", "{}", dice_used[0], 2),
        *die_knobs("other_d3", "Any other {}", widest, 1),
        slider("metres", "Metres to the foe", 1, 20, 1),
    ]


def _action(rules: Rules, settings: Settings) -> Timing:
    intent, skill = INTENTS[settings["action"]], settings["skill"]
    weapons = [{"name": name, "attack": skill} for name in ("broadsword", "self bow")]
    sheet = {"weapons": weapons, "spells": {"protection": 2}, "position": [0, 0]}
    there = {"position": [settings["metres"], 0]}
    fight = sparring(rules, sheet, there, intent.get("targets", [FOE]))
    who = fight[FIGHTER]
    about = (
        f"He has DEX SR {who.dex_sr}, melee SR {who.melee_sr}, a sword of weapon SR "
        f"{who.weapons[0].sr} and a bow, and covers {who.sheet.move:g} m in an SR."
    )
    return Timing(_bars(fight, intent, settings), [], about)


class TickingClock(NamedTuple):
    """One clock: when it starts, when it falls, and the points lost each time."""

    kind: str
    start: int
    ticks: list[int]
    losses: list[int]

    @property
    def says(self) -> str:
        """The clock in a sentence. It ends in "and so on" only if the ticks keep in step."""
        begins, point = CLOCK_WORDS[self.kind]
        text = f"He {begins} on {self.start}, so"
        shown = sum(tick <= LAST for tick in self.ticks)
        gaps = {later - earlier for earlier, later in pairwise(self.ticks)}
        if len(self.ticks) == MOST_TICKS and len(gaps) == 1 and set(self.losses) == {1}:
            first = self.ticks[: min(3, shown + 1)]
            return f"{text} he loses a {point} on {listed([*first, 'so on'])}."
        each = [f"{lost} on {tick}" for lost, tick in zip(self.losses, self.ticks, strict=True)]
        return f"{text} up to SR {LAST} the {point}s that he loses are {listed(each[:shown])}."


class Clocks(NamedTuple):
    """The figures of the fatigue and bleeding clocks, drawn as far as the strike rank `last`."""

    clocks: list[TickingClock]
    last: int

    @property
    def says(self) -> str:
        return "\n".join(clock.says for clock in self.clocks)

    @property
    def details(self) -> list[str]:
        return []


def _fatigue(practice: PracticeTable, start: int) -> TickingClock:
    ticks = [start]
    for _ in range(MOST_TICKS):
        practice.state.time = ticks[-1]
        ticks.append(total(practice.table.clock.wind(practice.table, "fatigue", practice.fighter)))
    return TickingClock("fatigue", start, ticks[1:], [1] * MOST_TICKS)


def _bleeding(practice: PracticeTable, start: int) -> TickingClock:
    """Play the ticks of a cut arm, with every roll to stop it failed."""
    table, state, who = practice.table, practice.state, practice.fighter
    practice.dice.face_for = lambda purpose, dice: dice.highest
    state.time, who.location_hp["left arm"] = start, -1
    table.start_bleeding(who, "left arm")
    clock = TickingClock("bleed", start, [], [])
    while len(clock.ticks) < MOST_TICKS and (pending := state.pending("bleed", who)):
        state.time, state.agenda = pending[0].due, []
        # It is the clock that is shown, and not how long he would last.
        who.hit_points = who.max_hit_points
        table.rules.on_bleed(table, who, pending[0])
        clock.ticks.append(state.time)
        clock.losses.append(who.max_hit_points - who.hit_points)
    return clock


def _clocks_knobs(rules: Rules) -> list[Knob]:
    return [slider("enters", "Enters on SR", 0, 12, 0), slider("cut", "Cut on SR", 0, 30, 7)]


def _clocks(rules: Rules, settings: Settings) -> Clocks:
    state = sparring(rules, {}).state
    fatigue = _fatigue(PracticeTable(rules, state), settings["enters"])
    return Clocks([fatigue, _bleeding(PracticeTable(rules, state), settings["cut"])], LAST)


class Charge(NamedTuple):
    """The figures of a charge, in metres along one line with the foe at 0."""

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
    """Format a length in metres, to one decimal place."""
    return f"{round(length, 1):g} m"


def _movement_knobs(rules: Rules) -> list[Knob]:
    return [
        Knob("mover", "Mover", tuple(MOVERS), "a human"),
        slider("metres", "Metres from the foe", 2, FARTHEST, 16),
    ]


def _charge(rules: Rules, settings: Settings) -> Charge:
    assert isinstance(rules, PhaseRounds)
    start = -settings["metres"]
    sheet = MOVERS[settings["mover"]] | {"position": [start, 0]}
    practice = PracticeTable(rules, sparring(rules, sheet, {"position": [0, 0]}).state)
    who, overrun_to = practice.fighter, None
    rings = {
        "full move": rules.full_move(who),
        "free move": rules.free_move(who),
        "retreat": rules.retreat_move(who),
    }
    charge = Intent("charge", (practice.foe.id,))
    way = movement.route(rules, practice.state, who, charge, rings["full move"])
    if way.metres:
        movement.follow(practice.table, rules, who, "charge", way)
    if movement.must_overrun(rules, who):
        overrun_to = way.end[0] + movement.overrun(practice.table, rules, who)
    speed, rate, meets = pace(rules, who), rules.move_rate(who), bool(way.met)
    return Charge(speed, rate, rings, start, way.end[0], meets, way.takes_action, overrun_to)


TOPICS = {
    "strike ranks": Topic(_blow_knobs, _blow, ("roundless", "classic")),
    "actions": Topic(_action_knobs, _action, ("roundless",)),
    "clocks": Topic(_clocks_knobs, _clocks, ("roundless",)),
    "movement": Topic(_movement_knobs, _charge, ("phases",)),
}
