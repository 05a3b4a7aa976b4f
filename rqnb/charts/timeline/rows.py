"""What a timeline shows: a row for each combatant, gathered from the history and the agenda."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

from rqnb.files.nodes import Event, Node
from rqnb.model.agenda import HazardTick, Pending, Reminder
from rqnb.model.names import opening
from rqnb.model.state import Combatant, State
from rqnb.model.terms import Term
from rqnb.play.text.phrases import sum_of
from rqnb.rules.rq3.hazards import healing_of
from rqnb.rules.rq3.in_force import in_force
from rqnb.rules.systems import Rules

LOOK_BACK = 24
"""How far before the left edge an action can have been cancelled and still be drawn."""

CLOCKS = ("bleed", "fatigue", "hazard")
TICKS = {
    **{name: name for name in ("wound", "heal", "bleed", "fatigue", "luck")},
    **{"harm": "hazard", "free outcome": "free blow"},
    **dict.fromkeys(("effect", "wear", "pushed", "delayed", "free action"), "effect"),
}
"""The events that get a small mark under the row, and which."""
FATES = {"coming": "", "shock": "in shock"}


class When(NamedTuple):
    time: int
    phase: str = "start"


def hp(points: int) -> str:
    return f"{points} hp".replace("-", "−")


class Bar(NamedTuple):
    """One action. `outcome` is "pending", "cancelled" or how it came out."""

    action: str
    terms: Sequence[Term]
    due: int
    outcome: str
    target: str
    about: Mapping[str, Any]
    turn: tuple[float, ...] = ()
    """Sorts the actions of one time into the order in which they came, or will."""

    @property
    def result(self) -> str:
        hurt = (
            f", {self.about['damage']} to the {self.about['location']}"
            if "damage" in self.about
            else ""
        )
        metres = f" {round(self.about['metres'], 1):g} m" if "metres" in self.about else ""
        return self.outcome + hurt + metres

    def captions(self, name: str) -> list[str]:
        """Longest first, with this name for its target. A word stands between any two numbers."""
        if self.action not in ("attack", "fire"):
            return [self._replace(target=target).what for target in (name, "")]
        if not (damage := self.about.get("damage")):
            return [f"→ {name}"]
        place = self.about["location"]
        return [f"→ {name}'s {place} for {damage}", f"→ {name} for {damage}", f"→ {name}"]

    @property
    def what(self) -> str:
        name = self.about["using"] if self.action == "cast" else self.action
        return f"{name} → {self.target}" if self.target else name

    def __str__(self) -> str:
        if "why" in self.about:
            place = (
                f"round {self.due}, {self.about['in_phase']} phase, {', '.join(self.about['why'])}"
            )
            return f"{self.what} ({place}): {self.result}"
        return f"{self.what} on {sum_of(self.terms)}: {self.result}"


class Tick(NamedTuple):
    """Something that befell him, or will. `words` are for its label: the long and the short."""

    when: When
    kind: str
    pending: bool
    text: str
    words: tuple[str, ...] = ()
    hit_points: int | None = None

    def __str__(self) -> str:
        more = [*self.words[:1], *([] if self.hit_points is None else [hp(self.hit_points)])]
        told = f"{self.kind} {'due ' * self.pending}{self.when.time}"
        return f"{told} ({': '.join(more)})" if more else told


class Absence(NamedTuple):
    """A time out of the fight. One that still lasts has no `end`, and a late entry no `reason`."""

    start: When
    end: When | None
    reason: str


@dataclass
class Row:
    id: str
    name: str
    side: str
    max_hit_points: int
    hit_points: list[tuple[When, int]] = field(default_factory=list)
    """What he had at first, and after each change."""
    bars: list[Bar] = field(default_factory=list)
    ticks: list[Tick] = field(default_factory=list)
    absences: list[Absence] = field(default_factory=list)

    def pick(self, bar: Bar) -> tuple[str | int, ...]:
        return "bar", self.id, bar.action, bar.due, bar.outcome

    def turns(self, when: When, status: str) -> None:
        """He enters the fight, or leaves it, or is out of it for another reason."""
        if self.absences and not self.absences[-1].end:
            self.absences[-1] = self.absences[-1]._replace(end=when)
        if status != "in":
            self.absences.append(Absence(when, None, FATES.get(status, status)))


def by_side(state: State) -> list[Combatant]:
    """The combatants with each side together."""
    sides = list(dict.fromkeys(who.side for who in state.combatants.values()))
    return sorted(state.combatants.values(), key=lambda who: sides.index(who.side))


def rows_of(node: Node, rules: Rules, since: int = 0) -> list[Row]:
    """A row for each combatant. It reads no further back than it must for what follows `since`."""
    state, recent = node.state, []
    earliest = since - (1 if rules.axis.phases else LOOK_BACK)
    for before in node.back():
        if before.events and before.events[-1]["time"] < earliest:
            break
        recent.append(before)
    rows = {}
    for who in by_side(state):
        row = rows[who.id] = Row(who.id, opening(state.label(who.id)), who.side, who.max_hit_points)
        then = before.state.combatants.get(who.id)
        row.hit_points.append((When(-1), then.hit_points if then else who.max_hit_points))
        row.turns(When(0), then.status if then else "coming")
    events = ((one, event) for one in reversed(recent) for event in one.events)
    for number, (one, event) in enumerate(events):
        if event["actor_id"] in rows:
            _note(rows[event["actor_id"]], event, number, one, state)
    _look_ahead(rows, node, rules)
    return list(rows.values())


def _note(row: Row, event: Event, number: int, node: Node, state: State) -> None:
    kind, when = event["kind"], When(event["time"], event.get("phase", "start"))
    if kind == "free blow" and node.game.rules.clock_only:
        kind = "free outcome"  # The table rolls it, so no outcome follows.
    if kind in ("outcome", "cancel"):
        row.bars.append(_past_bar(event, state)._replace(turn=(0, number)))
    elif kind in TICKS and (kind != "wound" or event["damage"]):
        points, words = event.get("hit_points"), _words(kind, event, state)
        row.ticks.append(Tick(when, TICKS[kind], False, event["text"], words, points))
        if points is not None:
            row.hit_points.append((when, points))
    elif kind == "enter":
        row.turns(when, "in")
    elif kind in ("out", "recover"):
        row.turns(when, event.get("reason", "left"))
    elif kind == "gm" and event.get("did") == "modifier":
        row.ticks.append(Tick(when, "effect", False, event["text"]))
    elif kind == "gm" and event.get("did") == "edit":
        points = node.state.combatants[row.id].hit_points
        if points != row.hit_points[-1][1]:
            row.ticks.append(Tick(when, "effect", False, event["text"], (), points))
            row.hit_points.append((when, points))


def _words(kind: str, event: Event, state: State) -> tuple[str, ...]:
    if kind == "wound":
        return f"{event['damage']} to {event['location']}", f"−{event['damage']}"
    if kind == "harm" and not event["location"]:
        return f"{event['damage']} from {event['name']}", f"−{event['damage']}"
    if kind == "heal":
        return f"healed {event['healed']}", f"+{event['healed']}"
    if kind == "free outcome":
        outcome = f" ({event['outcome']})" if "outcome" in event else ""
        return f"{event['why']} → {state.label(event['target_id'])}{outcome}", event["why"]
    return ()


def _look_ahead(rows: Mapping[str, Row], node: Node, rules: Rules) -> None:
    """Add the agenda. Once the fight is over, only bleeding and the like are still to come."""
    state, going = node.state, bool(node.prompt)
    this_step = islice(node.events_back(), node.step.events_told)
    done = {event["actor_id"] for event in this_step if event["kind"] == "outcome"}
    underway = [item for item in state.underway if item.is_action and item.owner not in done]
    for item in (*underway, *state.agenda):
        if not item.owner or not (going or item.kind in ("bleed", "hazard")):
            continue
        row, when = rows[item.owner], When(item.due, "end")
        if item.is_action:
            order = rules.order(state, state.combatants[item.owner], item)
            turn = 1 + (item not in underway), item.stage, item.rank, *order
            row.bars.append(_pending_bar(item, state, rules)._replace(turn=turn))
        elif item.kind in CLOCKS:
            what = item.details.get("location") or item.details.get("name")
            kind = (
                "heal" if isinstance(item.task, HazardTick) and healing_of(item.task) else item.kind
            )
            text = f"{kind}{f' ({what})' if what else ''} due on {sum_of(item.terms)}"
            row.ticks.append(Tick(when, kind, True, text))
        elif isinstance(item.task, Reminder):
            text = f"{item.kind} due on {sum_of(item.terms)}"
            row.ticks.append(Tick(when, "effect", True, text))


def _target(state: State, id: str | None, owner: str | None, action: str) -> str:
    return state.label(id) if id and id != owner and action != "load" else ""


def _past_bar(event: Event, state: State) -> Bar:
    target = _target(state, event.get("target_id"), event["actor_id"], event["action"])
    terms = [Term(*term) for term in event["terms"]]
    return Bar(
        event["action"], terms, event["due"], event.get("outcome", "cancelled"), target, event
    )


def _pending_bar(item: Pending, state: State, rules: Rules) -> Bar:
    target = _target(state, item.details.get("target"), item.owner, item.kind)
    about = item.details | in_force(rules).clock.place_words(state, item)
    return Bar(item.kind, item.terms, item.due, "pending", target, about)
