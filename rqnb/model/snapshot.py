"""States as the history keeps them: only what changed, so that a crowd costs no more per answer."""

from bisect import insort
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from rqnb.model.state import Pending, State

LONGEST_RUN = 32
"""After this many changes a state is kept whole, so that any one is quick to rebuild."""


@dataclass(eq=False, slots=True, repr=False)
class Snapshot:
    """`changes` lists only the combatants who differ from `earlier`, and the entries added."""

    changes: State
    earlier: "Snapshot | None" = None
    gone: Sequence[Pending] = ()
    run: int = 0

    @property
    def state(self) -> State:
        """The whole of it, shared with other snapshots: never change it."""
        return _whole(self)

    def followed_by(self, changes: State, gone: Sequence[Pending]) -> "Snapshot":
        later = Snapshot(changes, self, gone, self.run + 1)
        return later if later.run < LONGEST_RUN else Snapshot(later.state)


@lru_cache(maxsize=3 * LONGEST_RUN)
def _whole(snapshot: Snapshot) -> State:
    if not snapshot.earlier:
        return snapshot.changes
    before, changes = _whole(snapshot.earlier), snapshot.changes
    agenda = before.agenda.copy()
    for item in snapshot.gone:
        agenda.remove(item)
    for item in changes.agenda:
        insort(agenda, item)
    return changes.holding(before.combatants | changes.combatants, agenda)


def agenda_changes(old: list[Pending], new: list[Pending]) -> tuple[list[Pending], list[Pending]]:
    """The entries gone and those added."""
    gone, added = [], []
    old, new = old.copy(), new.copy()
    while old != new:
        # Most of a long agenda is the same, and whole stretches compare faster than entries.
        for span in (48, 8, 1):
            while old[-span:] == new[-span:]:
                del old[-span:], new[-span:]
        if not new or (old and old[-1][:4] >= new[-1][:4]):
            gone.append(old.pop())
        else:
            added.append(new.pop())
    return gone[::-1], added[::-1]
