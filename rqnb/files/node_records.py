"""One moment as a record in a save, and the checks that keep a damaged one out of play."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from rqnb.files.codec import read, written
from rqnb.files.nodes import Answer, Cause, Entries, Event, Game, Header, Node, Step, Waiting
from rqnb.files.snapshots import difference, patched
from rqnb.model.agenda import Pending
from rqnb.model.character import ANSWERING, Character
from rqnb.model.dice import Key, dice
from rqnb.model.errors import quoted
from rqnb.model.intent import Intent
from rqnb.model.names import match
from rqnb.model.prompt import GO_ON, SET_UP, Prompt
from rqnb.model.snapshot import Snapshot
from rqnb.model.state import State
from rqnb.rules.rq3.in_force import in_force

T = TypeVar("T")
NOTHING = Snapshot(State())


def numbered(number: object, among: Sequence[T]) -> T:
    if not isinstance(number, int) or not 0 <= number < len(among):
        raise ValueError(f"there is no moment {quoted(number)}")
    return among[number]


def record_of(node: Node, numbers: dict[Node, int]) -> dict[str, Any]:
    parent, cause, (start, answers, told, changes) = node.parent, node.cause, node.step
    afresh = not parent or not _only_adds(parent.step.start.state, start.state)
    waiting = cause.waiting
    record = {
        "parent": numbers[parent] if parent else None,
        "game": cause.game and _header_record(cause.game, parent.game.header if parent else None),
        "answer": written(cause.answer),
        "change": cause.change,
        "until": cause.until,
        "ahead": cause.ahead,
        "answering": cause.answering,
        "advancement": cause.advancement,
        "waiting": waiting
        and [[numbers[one] for one in waiting.left], numbers[waiting.end], *waiting[2:]],
        "events": node.events or None,
        "afresh": True if parent and afresh else None,
        "start": difference(NOTHING if afresh or not parent else parent.step.start, start) or None,
        "state": difference(start, node.snapshot) or None,
        "question": written(node.prompt),
        # A step's answers are the causes of the moments before it, so a count is enough.
        "step": [len(answers), told, changes],
    }
    return {key: value for key, value in record.items() if value is not None}


def _only_adds(old: State, new: State) -> bool:
    return list(new.combatants)[: len(old.combatants)] == list(old.combatants)


def _header_record(game: Game, earlier: Header | None) -> dict[str, Any]:
    """A character who was in the game before is only his number there."""
    header = game.header
    in_python = (one for id, one in game.tactics.items() if id not in header.tactics)
    names = {getattr(one, "__name__", "a function") for one in in_python}
    header = replace(header, lost_tactics=tuple(sorted({*header.lost_tactics, *names})))
    record: dict[str, Any] = written(replace(header, scenario=replace(header.scenario, source="")))
    known = earlier.scenario.characters if earlier else ()
    for place, sheet in enumerate(header.scenario.characters):
        if sheet in known:
            record["scenario"]["characters"][place] = known.index(sheet)
    return record


def header_in(record: dict[str, Any], earlier: Header | None) -> Header:
    known = earlier.scenario.characters if earlier else ()
    cast = [
        known[one] if isinstance(one, int) else read(Character, one)
        for one in record["scenario"]["characters"]
    ]
    header: Header = read(Header, record | {"scenario": record["scenario"] | {"characters": []}})
    return replace(header, scenario=replace(header.scenario, characters=tuple(cast)))


def node_from(record: dict[str, Any], earlier: list[Node], game: Game | None) -> Node:
    parent = numbered(record["parent"], earlier) if "parent" in record else None
    cause = _cause(record, parent, earlier, game)
    count, told, changes = read(tuple[int, int, tuple[dict[str, Any], ...]], record["step"])
    answers: dict[Key, Answer] = parent.step.answers if parent and count else {}
    if cause.answer and count and parent and parent.prompt:
        answers = answers | {parent.prompt.key: cause.answer}
    if len(answers) != count:
        raise ValueError("a step's answers do not add up")
    base = parent.step.start if parent and not record.get("afresh") else NOTHING
    start = patched(base, record.get("start", {}))
    snapshot = patched(start, record.get("state", {}))
    prompt = read(Prompt | None, record.get("question"))
    if prompt:
        _check_prompt(prompt, snapshot.state)
    events = tuple(map(_event, record.get("events", ())))
    node = Node(parent, cause, events, snapshot, prompt, Step(start, answers, told, changes))
    for one in {start, snapshot} - {base}:
        _check_kinds((*one.changes.agenda, *one.changes.underway), node.game)
    return node


def _cause(
    record: dict[str, Any], parent: Node | None, earlier: list[Node], game: Game | None
) -> Cause:
    answer, waiting = read(Answer | None, record.get("answer")), None
    if answer:
        if not (parent and parent.prompt):
            raise ValueError("it has an answer to no question")
        if parent.prompt.menu:
            answer = answer._replace(value=read(Intent, answer.value))
    if "waiting" in record:
        left, end, kept, dropped = read(
            tuple[list[int], int, int, tuple[str, ...]], record["waiting"]
        )
        nodes = tuple(numbered(one, earlier) for one in left)
        waiting = Waiting(nodes, numbered(end, earlier), kept, dropped)
    answering = read(dict[str, str] | None, record.get("answering"))
    advancement = read(dict[str, Entries] | None, record.get("advancement"))
    for entries in (advancement or {}).values():
        for entry in entries:
            _check_entry(entry)
    return Cause(
        answer,
        read(dict[str, Any] | None, record.get("change")),
        read(int | None, record.get("until")),
        read(dict[str, int | str] | None, record.get("ahead")),
        answering and {id: match("answers", one, ANSWERING) for id, one in answering.items()},
        advancement,
        waiting,
        game,
    )


_ENTRY = {"learnt": dict[str, int], "ticks": list[str], "luck": int | None, "allowed": int}


def _check_entry(entry: dict[str, Any]) -> None:
    for key, value in entry.items():
        if key == "roll":
            read(tuple[str, int], (_event(value)["tick"], value["gain"]))
        else:
            read(_ENTRY[key], value)


def _check_prompt(prompt: Prompt, state: State) -> None:
    if prompt.purpose in (GO_ON, SET_UP) and not prompt.owner:
        return
    if prompt.owner not in state.combatants:
        raise ValueError("it asks someone who is not in the fight")
    if prompt.dice:
        dice(prompt.dice)
    elif not (prompt.choices or (prompt.menu and prompt.menu.offers)):
        raise ValueError(f"the question {quoted(prompt.text)} has no dice and no choices")


def _check_kinds(items: Iterable[Pending], game: Game) -> None:
    """A house rule may have kinds of its own."""
    for item in () if game.header.house_rule or game.header.shelf else items:
        if item.kind not in in_force(game.rules).handlers and item.kind != "bleed":
            raise ValueError(f"{quoted(item.kind)} is no kind of entry on the agenda")


_SPOKEN = {"time": int, "kind": str, "text": str, "when": str, "actor_id": str | None}
_DRAWN = {"action": str, "due": int, "terms": list}


def _event(event: Event) -> Event:
    drawn = _DRAWN if event["kind"] in ("outcome", "cancel") else {}
    for key, kind in (_SPOKEN | drawn).items():
        if not isinstance(event[key], kind):
            raise ValueError(f"an event's {key} cannot be {quoted(event[key])}")
    for key, terms in event.items():
        if key.endswith("terms") and isinstance(terms, list):
            for term in terms:
                match term:
                    case [str(), int() | float()]:
                        pass
                    case _:
                        raise ValueError(f"{quoted(term)} in an event's {key} is not a term")
    return event
