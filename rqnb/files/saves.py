"""Saved fights: the whole tree of moments as JSON. Reading one runs no rules and no code."""

import gc
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from rqnb.files.codec import read, written
from rqnb.files.forms import first_fault
from rqnb.files.snapshots import difference, patched
from rqnb.files.text import decode
from rqnb.model.dice import Key
from rqnb.model.errors import InputError, quoted
from rqnb.model.history import Answer, Cause, Event, Header, Moment, Step
from rqnb.model.intent import Intent
from rqnb.model.question import Question
from rqnb.model.snapshot import Snapshot
from rqnb.model.state import State

FORMAT = 1
KIND = "rqnb fight"
MOST_IN_A_SAVE = 50_000_000
NOTHING = Snapshot(State())


@dataclass(frozen=True)
class Saved:
    header: Header
    moments: list[Moment]
    at: Moment
    answering: dict[str, str]


def _line(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), allow_nan=False)


class Ledger:
    """Numbers moments as they come, and writes each as a line only once."""

    def __init__(self, header: Header, root: Moment) -> None:
        self.root = root
        self.opening = _line({"kind": KIND, "format": FORMAT, "fight": written(header)})
        self.lines: list[str] = []
        self._numbers: dict[Moment, int] = {}

    def add_tree(self) -> None:
        waiting = [self.root]
        while waiting:
            self.add(moment := waiting.pop())
            waiting += reversed(moment.children)

    def add(self, moment: Moment) -> None:
        fresh = []
        for earlier in moment.back():
            if earlier in self._numbers:
                break
            fresh.append(earlier)
        for one in reversed(fresh):
            self.lines.append(_line(self._record(one)))
            self._numbers[one] = len(self._numbers)

    def place(self, moment: Moment, answering: dict[str, str]) -> str:
        return _line({"at": self._numbers[moment], "answering": answering})

    def document(self, moment: Moment, answering: dict[str, str]) -> str:
        self.add_tree()
        ends = self.opening[:-1], self.place(moment, answering)[1:]
        return '{},"moments":[\n{}\n],{}\n'.format(ends[0], ",\n".join(self.lines), ends[1])

    def _record(self, moment: Moment) -> dict[str, Any]:
        parent, (start, answers, told, waiting) = moment.parent, moment.step
        answer, change, until = moment.cause
        # A step's answers are the causes of the moments before it, so a count is enough.
        record = {
            "parent": self._numbers[parent] if parent else None,
            "answer": written(answer),
            "change": change,
            "until": until,
            "events": moment.events,
            "start": difference(parent.step.start if parent else NOTHING, start),
            "state": difference(start, moment.snapshot),
            "question": written(moment.question),
            "step": [len(answers), told, waiting],
        }
        return {key: value for key, value in record.items() if value not in (None, (), {})}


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


@_without_collecting()
def read_save(data: bytes | str) -> Saved:
    """From a save, or from an autosave's journal, whose last line may be torn."""
    text = decode(data, MOST_IN_A_SAVE).lstrip()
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
    if not isinstance(document, dict) or document.get("kind") != KIND:
        raise InputError("it is not a saved fight. Saves come from Save, or `rqnb run --save`.")
    if str(document.get("format")) != str(FORMAT):
        raise InputError(
            f"it is in format {quoted(document.get('format'))}, and this rqnb reads format "
            f"{FORMAT}. A later format needs a newer rqnb."
        )
    try:
        if "moments" not in document:
            document |= _journal(text[end:])
        elif text[end:].strip():
            raise ValueError("there is more after its end")
        return _saved(document)
    except ValidationError as errors:
        raise InputError(f"it is damaged: {first_fault(errors)}") from None
    except KeyError as error:
        raise InputError(f"it is damaged: {error} is missing or unknown.") from None
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        raise InputError(f"it is damaged: {str(error).rstrip('.')}.") from None


def _journal(text: str) -> dict[str, Any]:
    found: dict[str, Any] = {"moments": []}
    # Whatever follows the last line end was cut short by a crash.
    for line in filter(str.strip, text.split("\n")[:-1]):
        record = json.loads(line)
        if "at" in record:
            found |= record
        else:
            found["moments"].append(record)
    return found


def _index(number: object, among: list[Moment]) -> Moment:
    if not isinstance(number, int) or not 0 <= number < len(among):
        raise ValueError(f"there is no moment {quoted(number)}")
    return among[number]


def _saved(document: dict[str, Any]) -> Saved:
    header = read(Header, document["fight"])
    moments: list[Moment] = []
    for record in document["moments"]:
        parent = _index(record["parent"], moments) if moments else None
        moments.append(_moment(record, parent))
        if parent:
            parent.children.append(moments[-1])
    at = _index(document["at"], moments)
    at.make_latest()
    return Saved(header, moments, at, read(dict[str, str], document["answering"]))


def _moment(record: dict[str, Any], parent: Moment | None) -> Moment:
    answer = read(Answer | None, record.get("answer"))
    count, told, waiting = read(tuple[int, int, tuple[dict[str, Any], ...]], record["step"])
    answers: dict[Key, Answer] = parent.step.answers if parent and count else {}
    if answer:
        if not (parent and parent.question):
            raise ValueError("it has an answer to no question")
        if parent.question.menu:
            answer = answer._replace(value=read(Intent, answer.value))
        answers = answers | {parent.question.key: answer} if count else {}
    if len(answers) != count:
        raise ValueError("a step's answers do not add up")
    start = patched(parent.step.start if parent else NOTHING, record.get("start", {}))
    snapshot = patched(start, record.get("state", {}))
    question = read(Question | None, record.get("question"))
    if question and question.owner is not None and question.owner not in snapshot.state.combatants:
        raise ValueError("it asks someone who is not in the fight")
    events = tuple(map(_event, record.get("events", ())))
    change = read(dict[str, Any] | None, record.get("change"))
    cause = Cause(answer, change, read(int | None, record.get("until")))
    return Moment(parent, cause, events, snapshot, question, Step(start, answers, told, waiting))


_SPOKEN = {"time": int, "kind": str, "text": str, "when": str, "actor_id": str | None}
_DRAWN = {"action": str, "due": int, "terms": list}


def _event(event: Event) -> Event:
    drawn = _DRAWN if event["kind"] in ("outcome", "cancel") else {}
    for key, kind in (_SPOKEN | drawn).items():
        if not isinstance(event[key], kind):
            raise ValueError(f"an event's {key} cannot be {quoted(event[key])}")
    return event
