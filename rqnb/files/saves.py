"""Saved fights: every moment, and the user's place, as JSON. Reading one runs no rules or code."""

import gc
import json
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any, TypeVar

from pydantic import ValidationError

from rqnb.files.codec import difference, patched, read, written
from rqnb.files.forms import first_fault
from rqnb.files.nodes import (
    Answer,
    Cause,
    Click,
    Entries,
    Event,
    Game,
    Header,
    Node,
    Place,
    Step,
    Waiting,
)
from rqnb.files.text import SAVE_KIND, decode
from rqnb.model.agenda import Pending
from rqnb.model.character import ANSWERING, Character
from rqnb.model.dice import Key, dice
from rqnb.model.errors import InputError, quoted
from rqnb.model.intent import Intent
from rqnb.model.names import match
from rqnb.model.prompt import GO_ON, SET_UP, Prompt
from rqnb.model.snapshot import Snapshot
from rqnb.model.state import State
from rqnb.rules.rq3.in_force import in_force

FORMAT = 2
MOST_IN_A_SAVE = 50_000_000
STACKS = ("clicks", "undone")

GameFor = Callable[[Header, Header], Game]
"""Finds the rules for a game, given its header and that of the game being played."""


def _line(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), allow_nan=False)


def head_line(continues: tuple[str, int] | None = None) -> str:
    return _line(
        {"kind": SAVE_KIND, "format": FORMAT} | ({"continues": continues} if continues else {})
    )


class Ledger:
    """Numbers moments as they come, and writes each as a line only once."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self._numbers: dict[Node, int] = {}

    def add_all(self, place: Place, earlier: Place | None = None) -> None:
        """Since an `earlier` place, only the moments that lead to one he has stood at are new."""
        since = earlier and _shared(earlier.clicks, place.clicks) >= len(place.clicks) - 1
        if not since:
            for node in place.nodes():
                self._add(node)
        for node in (*place.left, place.at, place.at.line_end()):
            self._add(node)

    def _add(self, node: Node) -> None:
        fresh = []
        earlier: Node | None = node
        while earlier and earlier not in self._numbers:
            fresh.append(earlier)
            earlier = earlier.parent
        for one in reversed(fresh):
            if one.cause.waiting:
                self._add(one.cause.waiting.end)
                for left in one.cause.waiting.left:
                    self._add(left)
            # An interrupt may have left a line that has no number.
            self.lines[len(self._numbers) :] = [_line(record_of(one, self._numbers))]
            self._numbers[one] = len(self._numbers)

    def place_line(self, place: Place, earlier: Place | None = None, label: str = "") -> str:
        """Each stack of clicks is how many of the `earlier` one's stay, and then those added."""
        number = self._numbers.__getitem__
        record: dict[str, Any] = {"at": number(place.at), "end": number(place.at.line_end())}
        record["left"] = list(map(number, place.left))
        for name in STACKS:
            clicks = getattr(place, name)
            stay = _shared(getattr(earlier, name), clicks) if earlier else 0
            record[name] = [stay, *([number(one) for one in click] for click in clicks[stay:])]
        return _line(record | ({"label": label} if label else {}))

    def document(self, place: Place) -> str:
        self.add_all(place)
        nodes = ",\n".join(self.lines)
        return f'{head_line()[:-1]},"moments":[\n{nodes}\n],{self.place_line(place)[1:]}\n'


def _shared(old: tuple[Click, ...], new: tuple[Click, ...]) -> int:
    """How many at the bottom are the same."""
    count = min(len(old), len(new))
    while old[:count] != new[:count]:
        count -= 1
    return count


@contextmanager
def _without_collecting() -> Iterator[None]:
    """A save holds no garbage, and searching it for some would take most of the time."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


def _text_of(data: bytes | str) -> str:
    """Decode a save. A power cut leaves zeros in place of what had not reached the disk."""
    if isinstance(data, bytes) and data.startswith(b'{"'):
        data = data.partition(b"\0")[0]
    return decode(data, MOST_IN_A_SAVE).lstrip()


def is_save(data: bytes) -> bool:
    """As against a scenario, which cannot start so."""
    return _text_of(data).startswith("{")


@_without_collecting()
def read_save(data: bytes | str, game_for: GameFor) -> Place:
    """From a save, or from an autosave's journal, whose last line may be torn."""
    text = _text_of(data)
    try:
        document, end = json.JSONDecoder().raw_decode(text)
    except (ValueError, RecursionError) as error:
        fault = (
            f" (line {error.lineno}: {error.msg})"
            if isinstance(error, json.JSONDecodeError)
            else ""
        )
        raise InputError(
            f"it is damaged, or is not a saved fight: it is not JSON{fault}."
        ) from None
    if not isinstance(document, dict) or document.get("kind") != SAVE_KIND:
        raise InputError("it is not a saved fight. Saves come from Save, or `rqnb run --save`.")
    format = str(document.get("format")).removesuffix(".0")
    if format not in ("1", str(FORMAT)):
        raise InputError(
            f"it is in format {quoted(document.get('format'))}, and this rqnb reads formats up to "
            f"{FORMAT}. A later format needs a newer rqnb."
        )
    with _damage_named():
        if "moments" not in document:
            if isinstance(data, bytes) and data.startswith(b'{"') and b"\0" in data.rstrip(b"\0"):
                warnings.warn("This autosave has a gap, and opens as it was there.", stacklevel=1)
            document |= _journal(text[end:])
        elif text[end:].strip():
            raise ValueError("there is more after its end")
        records = (_from_format_1(document) if format == "1" else document)["moments"]
        headers = _headers(records)
        present = numbered(document["at"], headers)
    games = {
        number: game_for(headers[number], present)
        for number, record in enumerate(records)
        if "game" in record
    }
    with _damage_named():
        return _place(document, games)


@contextmanager
def _damage_named() -> Iterator[None]:
    try:
        yield
    except ValidationError as errors:
        raise InputError(f"it is damaged: {first_fault(errors)}") from None
    except KeyError as error:
        raise InputError(f"it is damaged: {error} is missing or unknown.") from None
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        raise InputError(f"it is damaged: {str(error).rstrip('.')}.") from None


def _from_format_1(document: dict[str, Any]) -> dict[str, Any]:
    """It had one game, and who answered for whom held for the whole of it."""
    document["moments"][0] |= {"game": document["fight"], "answering": document["answering"]}
    return document


def _journal(text: str) -> dict[str, Any]:
    found: dict[str, Any] = {"moments": [], **{name: [0] for name in STACKS}}
    *lines, unended = text.split("\n")
    records = [json.loads(line) for line in lines if line.strip()]
    # A last line that has no end may have been cut short by a crash.
    with suppress(ValueError):
        records.append(json.loads(unended))
    for record in records:
        if "at" not in record:
            found["moments"].append(record)
            continue
        for name in STACKS:
            stay, *added = record.pop(name, [0])
            found[name][1 + stay :] = added
        found |= record
    return found


def _headers(records: list[dict[str, Any]]) -> list[Header]:
    """Of each moment's game."""
    headers: list[Header] = []
    for record in records:
        earlier = numbered(record["parent"], headers) if "parent" in record else None
        header = header_in(record["game"], earlier) if "game" in record else earlier
        if not header:
            raise ValueError(f"moment {len(headers)} has no parent")
        headers.append(header)
    return headers


def _place(document: dict[str, Any], games: dict[int, Game]) -> Place:
    nodes: list[Node] = []
    for number, record in enumerate(document["moments"]):
        nodes.append(node := node_from(record, nodes, games.get(number)))
        if node.parent:
            node.parent.children.append(node)
    at, *left = (numbered(one, nodes) for one in (document["at"], *document.get("left", ())))
    end = numbered(document.get("end", document["at"]), nodes)
    for node in (*left, end, at):
        node.make_latest()
    stacks = (read(list[tuple[int, int]], document.get(name, [0])[1:]) for name in STACKS)
    clicks, undone = (
        tuple(Click(numbered(a, nodes), numbered(b, nodes)) for a, b in stack) for stack in stacks
    )
    return Place(at, tuple(left), clicks, undone)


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
