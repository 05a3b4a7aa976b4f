"""The autosave: a journal that only ever grows, so that a crash can tear no more than its end."""

import json
import os
import secrets
import time
from contextlib import suppress
from pathlib import Path

from rqnb.files.saves import Ledger
from rqnb.model.errors import listed
from rqnb.model.history import Moment

FOLDER = "autosaves"


class Journal:
    """One fight's journal, under a name that no other fight can have."""

    def __init__(self, folder: Path, ledger: Ledger) -> None:
        self.ledger = ledger
        self.path = folder / f"{time.strftime('%Y-%m-%d-%H%M%S')}-{secrets.token_hex(4)}.jsonl"
        self._lines = self._bytes = 0
        self._place = ""
        self.superseded = False
        """Whether the next journal will hold all that this one does."""

    def write(self, moment: Moment, answering: dict[str, str]) -> None:
        """Add what is new. After an OSError, the next call makes up for what was missed."""
        if not self._bytes or not self.path.exists():
            self._lines, self._bytes, self._place = 0, 0, ""
            self.ledger.add_tree()
            self.path.parent.mkdir(parents=True, exist_ok=True)
        self.ledger.add(moment)
        place = self.ledger.place(moment, answering)
        if place == self._place:
            return
        lines = [self.ledger.opening] * (not self._bytes) + self.ledger.lines[self._lines :]
        data = "".join(line + "\n" for line in (*lines, place)).encode()
        with self.path.open("ab") as file:
            # A write that failed may have left half a line.
            file.truncate(self._bytes)
            file.write(data)
        self._lines, self._bytes, self._place = (
            len(self.ledger.lines),
            self._bytes + len(data),
            place,
        )

    def discard(self) -> None:
        with suppress(OSError):
            self.path.unlink()


def recent_journals(folder: Path, most: int = 12) -> dict[Path, str]:
    """The latest journals, each with a line that says whose fight it was and when."""
    found = {}
    with suppress(OSError):
        for path in sorted(folder.glob("*.jsonl"), key=os.path.getmtime, reverse=True)[:most]:
            with suppress(OSError, ValueError, LookupError, TypeError), path.open("rb") as file:
                scenario = json.loads(file.readline(2_000_000))["fight"]["scenario"]
                names = [str(one["name"])[:20] for one in scenario["characters"]]
                cast = listed(names[:3] + [f"{len(names) - 3} more"] * (len(names) > 3))
                when = time.strftime("%d %b %H:%M", time.localtime(path.stat().st_mtime))
                found[path] = f"{when}: {str(scenario.get('title') or cast)[:70]}"
    return found
