"""A fight to step through in any browser, with no Python: every step is drawn beforehand."""

from collections.abc import Iterator
from functools import cached_property
from html import escape
from typing import NamedTuple

from rqnb.charts.battle_map import Ground
from rqnb.charts.body import body_sketch
from rqnb.charts.cards import CARD_STYLE, card_classes, card_lines, event_lines, next_up
from rqnb.charts.story import by_side
from rqnb.charts.timeline import present
from rqnb.handouts.page import CREDIT, Handout, document, source
from rqnb.handouts.reel import Piece, Reel
from rqnb.handouts.tracing import CLOSES, OPENS, Tracer
from rqnb.handouts.unseen import gives_away, unseen_at, without
from rqnb.model.errors import InputError, quoted
from rqnb.model.history import Event, Moment, Place
from rqnb.model.state import Combatant
from rqnb.play.fight import Fight, fight_at, moment_of
from rqnb.play.games import rules_title, title_of
from rqnb.play.text.phrases import ending

WIDTHS = {"wide": 860, "narrow": 450}
"""The timeline is laid out twice, since the wide one could not be read on a phone."""
MAP = 380, 250
IN_A_NOTEBOOK = 120_000
"""About how many letters a notebook is given. A longer replay is cut short there."""
QUIET = ("enter", "starting luck", "intent", "schedule", "fatigue", "delay")
"""Events that earn no step of their own, and are told with the next that does."""


class Step(NamedTuple):
    moment: Moment
    events: list[Event]


def replay(fight: Fight) -> Handout:
    """The fight so far, to step through with its timeline, map, cards and log.

    It is for the players, so it shows nobody until he has entered.
    """
    if not isinstance(fight, Fight):
        raise InputError(
            f"{quoted(fight)} is not a fight. Give a Fight, or rqnb.open_fight(path) for a save."
        )
    if not (moment := moment_of(fight)).has_begun:
        raise InputError("there is nothing to replay until there are combatants on two sides.")
    return Replay(moment)


def steps_to(end: Moment) -> list[Step]:
    """One for the opening intents, and then one as each action or the like is settled."""
    steps: list[Step] = []
    events: list[Event] = []
    line = [moment for moment in end.back() if not moment.is_bare or moment is end][::-1]
    before = line[0]
    for moment in line:
        if not steps and events and not all(map(_is_quiet, moment.events)):
            steps.append(Step(before, events))
            events = []
        events, before = [*events, *moment.events], moment
        is_settled = not moment.step.events_told or not moment.question
        if is_settled and not all(map(_is_quiet, events)):
            steps.append(Step(moment, events))
            events = []
    return steps + [Step(end, events)] * bool(events or not steps)


def _for_players(steps: list[Step]) -> list[Step]:
    """Return the steps with no sign of those who have not entered."""
    shown: list[Step] = []
    for moment, events in steps:
        unseen = unseen_at(moment)
        told = [event for event in events if not gives_away(event, unseen, moment.state)]
        if told or not shown:
            shown.append(Step(without(unseen, moment), told))
    return shown


def _is_quiet(event: Event) -> bool:
    return event["kind"] in QUIET or event.get("outcome") == "hold"


class Replay(Handout):
    """It is drawn only when it is shown or saved, and later play does not change it."""

    height = 640

    def __init__(self, end: Moment) -> None:
        self._steps, self._title = _for_players(steps_to(end)), title_of(end.game)
        self._rules = rules_title(end.game.rules)
        count = len(self._steps)
        close = "The fight is not over." if end.question else ending(end.state.winner)
        super().__init__(
            f"Replay of {self._title} ({self._rules}): {count} step{'s' * (count > 1)}. {close}"
        )

    @cached_property
    def html(self) -> str:
        return self._page(None)

    def _for_notebook(self) -> str:
        return self._page(IN_A_NOTEBOOK)

    def _page(self, most: int | None) -> str:
        reel, tracer = Reel(), Tracer()
        log: list[str] = []
        whens, logged = [], 0
        for moment, events in self._steps:
            reel.add(dict(_tracks(moment, events, tracer, phone=not most)))
            log.append(f"<section>{''.join(event_lines(events))}</section>")
            whens.append(events[-1]["when"] if events else "The start")
            logged += len(log[-1])
            if most and reel.size + logged > most:
                break
        note = (
            f'<p id="cut">To keep the notebook small, this has the first {reel.steps} of '
            f"{len(self._steps)} steps. <code>save</code> writes them all.</p>"
        )
        body = source("replay.html").format(
            title=escape(self._title),
            rules=escape(self._rules),
            note=note * (reel.steps < len(self._steps)),
            log="".join(log),
            credit=CREDIT,
            patterns=tracer.patterns(),
            reel=reel.as_json(whens=whens),
        )
        style = CARD_STYLE + source("replay.css") + tracer.styles()
        return document(f"{self._title}: replay", style, body, source("replay.js"))


def _tracks(
    moment: Moment, events: list[Event], tracer: Tracer, phone: bool
) -> Iterator[tuple[str, list[Piece]]]:
    fight, state = fight_at(Place(moment)), moment.state
    for name in WIDTHS if phone else ["wide"]:
        yield name, list(tracer.pieces(present(fight, WIDTHS[name])._sketch, "Timeline"))
    if any(who.position for who in state.combatants.values()):
        yield "map", list(tracer.pieces(Ground(fight, None, *MAP).sketch, "Map"))
    coming = next_up(moment, fight.rules) if moment.question else escape(ending(state.winner))
    yield "next", [Piece(0, coming)]
    acted = {
        event["actor_id"] for event in events if event["kind"] == "outcome" and not _is_quiet(event)
    }
    for seat, who in enumerate(by_side(state)):
        yield f"card {seat}", _card(who, moment, who.id in acted, tracer)


def _card(who: Combatant, moment: Moment, acted: bool, tracer: Tracer) -> list[Piece]:
    lines, figure = card_lines(who, moment.state, moment.game.rules), body_sketch(who)
    return [
        Piece(OPENS - 1, f'<div class="{card_classes(who, acted)}">'),
        *tracer.pieces(figure, "Hit points by location"),
        Piece(CLOSES + 1, "<div>"),
        *(Piece(CLOSES + 2 + number, f"{line}<br>") for number, line in enumerate(lines)),
        Piece(CLOSES + 2 + len(lines), "</div></div>"),
    ]
