"""Saved fights: every moment, and the user's place, as JSON. Reading one runs no rules or code."""

import gc
import json
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from pydantic import ValidationError

from rqnb.files.codec import read
from rqnb.files.forms import first_fault
from rqnb.files.node_records import header_in, node_from, numbered, record_of
from rqnb.files.nodes import Click, Game, Header, Node, Place
from rqnb.files.text import decode
from rqnb.model.errors import InputError, quoted

FORMAT = 2
KIND = "rqnb fight"
MOST_IN_A_SAVE = 50_000_000
STACKS = ("clicks", "undone")

GameFor = Callable[[Header, Header], Game]
"""Finds the rules for a game, given its header and that of the game being played."""


def _line(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), allow_nan=False)


def head_line(continues: tuple[str, int] | None = None) -> str:
    return _line({"kind": KIND, "format": FORMAT} | ({"continues": continues} if continues else {}))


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
    if not isinstance(document, dict) or document.get("kind") != KIND:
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
