"""The exact odds of a fight's next attack. Who strikes when is worked out apart from the blow."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from rqnb.analysis.exact import ExactTable, Path, TooLarge, explore, per_cent
from rqnb.analysis.exchange import NO_WOUND, Exchanges, Spread, totals
from rqnb.files.house_rules import RulesLike
from rqnb.files.scenario import ScenarioLike
from rqnb.model.dice import Key
from rqnb.model.errors import InputError
from rqnb.model.history import Answer, Step
from rqnb.model.state import Pending, State
from rqnb.play.fight import Fight
from rqnb.rules.combat import Rules
from rqnb.rules.systems import house_rule_of

MOST_WORK = 150_000
"""Steps tried, times combatants: about two seconds."""
MOST_EXCHANGES = 150
PARTS = ("attacker", "time", "level", "location", "damage")
NO_ATTACK = [Spread(Fraction(1), None, {NO_WOUND: 1})]
BOOKKEEPING = ("delay_rolls", "delay_rolled_at", "asked", "actions", "sheet", "planned")


@dataclass(frozen=True, repr=False)
class Odds:
    """Each part maps an outcome to its probability. "none" is no attack, or no wound."""

    attacker: dict[str, Fraction]
    time: dict[int | str, Fraction]
    level: dict[str, Fraction]
    location: dict[str, Fraction]
    damage: dict[int, Fraction]
    disables: Fraction

    def __repr__(self) -> str:
        lines = [
            f"{part + ':':<10}"
            + ", ".join(f"{outcome} {_both(p, part)}" for outcome, p in getattr(self, part).items())
            for part in PARTS
        ]
        return "\n".join([*lines, f"{'disables:':<10}{per_cent(self.disables)}"])

    def as_json(self) -> dict[str, Any]:
        parts = {part: {str(k): str(p) for k, p in getattr(self, part).items()} for part in PARTS}
        return parts | {"disables": str(self.disables)}


def _both(chance: Fraction, part: str) -> str:
    return (
        f"{chance} ({per_cent(chance)})"
        if part in ("attacker", "time")
        else f"({per_cent(chance)})"
    )


def odds(
    fight: Fight | ScenarioLike,
    *,
    rules: RulesLike = None,
    options: Mapping[str, object] | None = None,
) -> Odds:
    """From where a fight stands, or from a scenario's start. Scripts and tactics decide."""
    if isinstance(fight, Fight):
        if rules or options:
            raise InputError("a fight has its rules already. Give a scenario to try others.")
        fight._asking()
        step = fight._moment.step
    else:
        fight = Fight(fight, rules=rules, options=options, seed=0)
        step = fight._root.step
    if fight.rules.clock_only:
        raise InputError("in clock-only play the kit rolls no blows, so it has no odds for them.")
    search = _Search(fight.rules, fight._autoplayer.tactics)
    search.from_step(step)
    return search.summed()


class _Search:
    def __init__(self, rules: Rules, tactics: Any) -> None:
        self.rules, self.tactics = rules, tactics
        self.timing: dict[str, dict[Any, Fraction]] = {p: defaultdict(Fraction) for p in PARTS[:2]}
        self.blows: dict[str, tuple[State, Mapping[Key, Answer]]] = {}
        self.chances: dict[str | None, Fraction] = defaultdict(Fraction)

    def from_step(self, step: Step) -> None:
        budget = MOST_WORK // len(step.start.state.combatants)
        # With each state, how many cases there would be if all branched as its own line has.
        waiting = [(step.start.state, Fraction(1), step.answers, step.waiting, 1)]
        while waiting:
            state, chance, answers, changes, breadth = waiting.pop()
            if state.over or (blow := self._next_blow(state)):
                self._note(state, None if state.over else blow, chance, answers)
                continue

            def table_for(path: Path, state: State = state, answers: Any = answers) -> ExactTable:
                table = ExactTable(state.copy(), path, self.tactics)
                table.answers = answers
                return table

            def play(table: ExactTable, changes: Any = changes) -> State:
                self.rules.step(table)
                for change in changes:
                    self.rules.interject(table, change)
                return table.state

            cases = list(explore(table_for, play, budget))
            budget, breadth = budget - len(cases), breadth * len(cases)
            if budget <= 0 or breadth * len(state.combatants) * 2 > MOST_WORK:
                raise TooLarge
            waiting += [(after, chance * p, {}, (), breadth) for after, p in cases]

    def _next_blow(self, state: State) -> Pending | None:
        item, *tied = self.rules.first_in_line(state)
        if tied or item.kind not in ("attack", "fire"):
            return None
        return None if state.combatants[str(item.owner)].forfeits.get("attack") else item

    def _note(self, state: State, blow: Pending | None, chance: Fraction, answers: Any) -> None:
        self.timing["attacker"][state.label(str(blow.owner)) if blow else "none"] += chance
        self.timing["time"][blow.due if blow else "none"] += chance
        if not blow:
            self.chances[None] += chance
            return
        key = self._what_matters(state, blow)
        if key not in self.blows:
            if len(self.blows) >= MOST_EXCHANGES:
                raise TooLarge
            rest = [item for item in state.agenda if item is not blow]
            striking = replace(
                state, time=blow.due, stage=blow.stage, agenda=rest, underway=(blow,)
            )
            self.blows[key] = striking, answers
        self.chances[key] += chance

    def _what_matters(self, state: State, blow: Pending) -> str:
        """Equal for two blows only if they have the same odds."""
        pair = [state.combatants[id] for id in (str(blow.owner), blow.details["target"])]
        figures = [[v for k, v in vars(who).items() if k not in BOOKKEEPING] for who in pair]
        others = [who.status for who in state.combatants.values()]
        meant = sorted(item.kind for item in state.actions_of(pair[1]))
        timing = (
            (blow.due, blow.terms) if house_rule_of(self.rules) else blow.due == pair[0].lurking
        )
        return repr(
            (
                blow.details,
                figures,
                others,
                meant,
                sorted(state.threats_to(pair[1])),
                state.marks,
                timing,
            )
        )

    def summed(self) -> Odds:
        exchanges = Exchanges(self.rules, self.tactics)
        spreads = [
            Spread(chance * part, level, shares)
            for key, chance in self.chances.items()
            for part, level, shares in (exchanges.of(*self.blows[key]) if key else NO_ATTACK)
        ]
        parts = totals(spreads)
        places = {place or "none": chance for place, chance in parts["location"].items()}
        levels = sorted(parts["level"].items(), key=lambda pair: -1 if pair[0] is None else pair[0])
        return Odds(
            dict(sorted(self.timing["attacker"].items(), key=lambda pair: -pair[1])),
            dict(
                sorted(self.timing["time"].items(), key=lambda pair: (pair[0] == "none", pair[0]))
            ),
            {"none" if level is None else str(level): p for level, p in levels},
            dict(sorted(places.items(), key=lambda pair: (-pair[1], pair[0]))),
            dict(sorted(parts["damage"].items())),
            parts["disables"].get(True, Fraction(0)),
        )
